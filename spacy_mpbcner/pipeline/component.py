"""The `mpbcner` component."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..core.entities import DEFAULT_SPANS_KEY, Entity, Record
from ..core.errors import MpbcnerError, warn
from ..core.labels import read_label_words
from ..core.overlaps import WRITABLE, overlap_kinds, resolve_overlaps
from ..corpus.docs import add_ents, example_entities, write_group
from . import graphs, storage, survey  # noqa: F401 (graphs registers the default source)
from .architectures import Answer, Request, check_upstream, shim_of
from .scorer import MAIN_SCORE, score_examples

_LEARNED, _TOK2VEC = "component.json", "tok2vec.msgpack"
_OVERLAPS = ("auto", "nested", "flat")


@Language.factory(
    "mpbcner",
    assigns=["doc.spans"],
    default_config={
        "spans_key": DEFAULT_SPANS_KEY,
        "threshold": 0.5,
        "overlaps": "auto",
        "set_ents": False,
        "model": {"@architectures": "mpbcner.MPBCNER.v1", "graph": {"@misc": "mpbcner.Words.v1"}},
    },
    default_score_weights={MAIN_SCORE: 1.0},
)
def make_mpbcner(
    nlp: Language,
    name: str,
    model: Model[Request, Answer],
    spans_key: str,
    threshold: float,
    overlaps: str,
    set_ents: bool,
) -> "Mpbcner":
    return Mpbcner(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        threshold=threshold,
        overlaps=overlaps,
        set_ents=set_ents,
    )


class Mpbcner(TrainablePipe):
    """Finds nested entities, and writes them to a span group.

    The four settings stay out of `self.cfg`, whose saved values would beat `spacy.load(config=)`.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model[Request, Answer],
        name: str,
        *,
        spans_key: str,
        threshold: float,
        overlaps: str,
        set_ents: bool,
    ) -> None:
        super().__init__(vocab, model, name)
        self.spans_key, self.threshold = spans_key, threshold
        self.overlaps, self.set_ents = overlaps, set_ents
        self._check_settings()
        self._label_words: dict[str, str] = {}
        self._overlaps_seen: set[str] = set()
        #: The characters that `initialize` saw, from which a run's length is planned.
        self.sample_size = 0

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._label_words)

    @property
    def label_data(self) -> dict[str, str]:
        return dict(self._label_words)

    def add_label(self, label: str) -> int:
        if label in self._label_words:
            return 0
        if shim_of(self.model).is_built:
            raise MpbcnerError(f"Cannot add {label!r} after initialize. Train a new model with it.")
        self._label_words |= read_label_words([label])
        return 1

    def predict(self, docs: Iterable[Doc]) -> list[list[Entity]]:
        """Each doc's entities. The docs are left as they are."""
        self._check_settings()
        docs = list(docs)
        check_upstream(self.model, docs)
        allowed = {"auto": self._overlaps_seen, "nested": WRITABLE, "flat": ()}[self.overlaps]
        answer = self.model.predict(Request(docs, self.threshold))
        return [resolve_overlaps(candidates, allowed) for candidates in answer.entities]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Sequence[Entity]]) -> None:
        for doc, entities in zip(docs, scores, strict=True):
            write_group(doc, self.spans_key, entities, scored=True)
            if self.set_ents:
                add_ents(doc, entities)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | list[str] | None = None,
    ) -> None:
        """`labels` maps labels to their words. The examples' other labels are added."""
        examples = list(get_examples())
        validate_examples(examples, "Mpbcner.initialize")
        records = [Record(eg.text, example_entities(eg, self.spans_key)) for eg in examples]
        self._choose_labels(records, read_label_words(labels or {}))
        self._overlaps_seen = set()
        self._note_overlaps(record.entities for record in records)
        self.sample_size = sum(len(record.text) for record in records)
        shim, docs = shim_of(self.model), [example.predicted for example in examples]
        survey.warn_of_unreachable(records, shim.head_settings.max_span)
        upstream_width = 0
        if self.model.has_ref("tok2vec"):
            tok2vec = self.model.get_ref("tok2vec").initialize(X=docs[:10])
            source = tok2vec.get_ref("listener") if tok2vec.has_ref("listener") else tok2vec
            upstream_width = source.get_dim("nO")
        if nlp is not None and shim.graph is not None and not shim.graph.reads_text_only:
            docs = self._annotated_upstream(nlp, docs)
        shim.build(docs, self._label_words, upstream_width)
        shim.calibrate(records)
        if nlp is not None and shim.graph is not None and shim.graph.requirements:
            # `spacy package` reads these from the meta.
            needed = {*nlp.meta.get("requirements", ()), *shim.graph.requirements}
            nlp.meta["requirements"] = sorted(needed)
        if vocabulary := shim.network.blueprint.vocabulary:
            survey.warn_of_unknown_characters(records, vocabulary)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        examples = list(examples)
        validate_examples(examples, "Mpbcner.update")
        gold = [example_entities(example, self.spans_key) for example in examples]
        self._note_overlaps(gold)
        set_dropout_rate(self.model, drop)
        docs = [example.predicted for example in examples]
        answer, backprop = self.model.begin_update(Request(docs, gold=gold))
        backprop(answer)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + answer.loss
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_examples(examples, self.spans_key)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.pack(self._to_files())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Mpbcner":
        return self._from_files(storage.unpack(bytes_data))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.write_folder(self._to_files(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Mpbcner":
        return self._from_files(storage.read_folder(Path(path)))

    def _to_files(self) -> storage.Files:
        learned = {"label_words": self._label_words, "overlaps": sorted(self._overlaps_seen)}
        files = {_LEARNED: json.dumps(learned).encode(), **shim_of(self.model).to_files()}
        if self.model.has_ref("tok2vec"):
            files[_TOK2VEC] = self.model.get_ref("tok2vec").to_bytes()
        return files

    def _from_files(self, files: storage.Files) -> "Mpbcner":
        learned = json.loads(files[_LEARNED])
        shim_of(self.model).from_files(files)
        if self.model.has_ref("tok2vec"):
            self.model.get_ref("tok2vec").from_bytes(files[_TOK2VEC])
        self._label_words, self._overlaps_seen = learned["label_words"], set(learned["overlaps"])
        self._intern_labels()
        return self

    def _annotated_upstream(self, nlp: Language, docs: list[Doc]) -> list[Doc]:
        """spaCy runs no component, and disables the frozen ones, while it initializes."""
        if all(doc.has_annotation("DEP") for doc in docs):
            return docs
        docs = [doc.copy() for doc in docs]
        for _, component in takewhile(lambda named: named[1] is not self, nlp.components):
            docs = [component(doc) for doc in docs]
        return docs

    def _choose_labels(self, records: Sequence[Record], given: dict[str, str]) -> None:
        seen = {entity.label for record in records for entity in record.entities}
        label_words = read_label_words(sorted(seen)) | self._label_words | given
        if not label_words:
            raise MpbcnerError(
                f"The training examples hold no entity in doc.spans[{self.spans_key!r}] or "
                "doc.ents. Check the file, and the component's spans_key."
            )
        if unseen := sorted(set(label_words) - seen):
            warn(f"No training example has the label {', '.join(unseen)}. Check the spelling.")
        self._label_words = dict(sorted(label_words.items()))
        self._intern_labels()

    def _intern_labels(self) -> None:
        # nlp.pipe's child processes send back only the hashes of spans' labels.
        for label in self._label_words:
            self.vocab.strings.add(label)

    def _note_overlaps(self, gold: Iterable[Sequence[Entity]]) -> None:
        for entities in gold:
            self._overlaps_seen |= overlap_kinds(entities) & WRITABLE

    def _check_settings(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise MpbcnerError(f"The threshold must be from 0 to 1, but is {self.threshold}.")
        if self.overlaps not in _OVERLAPS:
            raise MpbcnerError(
                f"overlaps must be one of {', '.join(_OVERLAPS)}, but is {self.overlaps!r}."
            )
