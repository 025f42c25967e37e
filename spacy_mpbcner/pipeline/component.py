"""The `mpbcner` component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, set_dropout_rate

from ..core.entities import DEFAULT_SPANS_KEY, Entity, Record
from ..core.errors import warn
from ..core.labels import default_words, read_label_words
from ..corpus.docs import add_ents, write_group
from . import graphs, storage, survey  # noqa: F401 (graphs registers the default source)
from .architectures import Answer, Request, check_upstream, shim_of
from .scorer import MAIN_SCORE
from .shim import NetworkShim
from .span_pipe import SpanPipe

_TOK2VEC = "tok2vec.msgpack"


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


class Mpbcner(SpanPipe):
    """Finds nested entities, and writes them to a span group."""

    def __init__(
        self, vocab: Vocab, model: Model[Request, Answer], name: str, **settings: Any
    ) -> None:
        super().__init__(vocab, model, name, **settings)
        self._label_words: dict[str, str] = {}

    @property
    def shim(self) -> NetworkShim:
        return shim_of(self.model)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._label_words)

    @property
    def label_data(self) -> dict[str, str]:
        return dict(self._label_words)

    def predict(self, docs: Iterable[Doc]) -> list[list[Entity]]:
        """Each doc's entities. The docs are left as they are."""
        self._check_settings()
        docs = list(docs)
        check_upstream(self.model, docs)
        answer = self.model.predict(Request(docs, self.threshold))
        return [self._resolve(candidates) for candidates in answer.entities]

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
        examples, records = self._take_sample(get_examples)
        self._choose_labels(records, read_label_words(labels or {}))
        shim, docs = self.shim, [example.predicted for example in examples]
        upstream_width = 0
        if self.model.has_ref("tok2vec"):
            tok2vec = self.model.get_ref("tok2vec").initialize(X=docs[:10])
            source = tok2vec.get_ref("listener") if tok2vec.has_ref("listener") else tok2vec
            upstream_width = source.get_dim("nO")
        if nlp is not None and shim.graph is not None and not shim.graph.reads_text_only:
            docs = self._annotated_upstream(nlp, docs)
        shim.build(docs, records, self._label_words, upstream_width, self.vocab.lang)
        if nlp is not None and shim.graph is not None and shim.graph.requirements:
            # `spacy package` reads these from the meta.
            needed = {*nlp.meta.get("requirements", ()), *shim.graph.requirements}
            nlp.meta["requirements"] = sorted(needed)
        survey.warn_of_limits(records, shim.read(docs), shim.network)

    def _add_label(self, label: str) -> None:
        self._set_labels(self._label_words | read_label_words([label]))

    def _learn(self, examples: list[Example], gold: list[Record], drop: float) -> float:
        set_dropout_rate(self.model, drop)
        docs = [example.predicted for example in examples]
        answer, backprop = self.model.begin_update(Request(docs, gold=gold))
        backprop(answer)
        return answer.loss

    def _learned(self) -> dict[str, Any]:
        return {"label_words": self._label_words} | super()._learned()

    def _restore(self, learned: dict[str, Any]) -> None:
        super()._restore(learned)
        self._label_words = learned["label_words"]

    def _to_files(self) -> storage.Files:
        files = dict(super()._to_files())
        if self.model.has_ref("tok2vec"):
            files[_TOK2VEC] = self.model.get_ref("tok2vec").to_bytes()
        return files

    def _from_files(self, files: storage.Files) -> None:
        super()._from_files(files)
        if self.model.has_ref("tok2vec"):
            self.model.get_ref("tok2vec").from_bytes(files[_TOK2VEC])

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
            raise self._no_entities()
        if unseen := sorted(set(label_words) - seen):
            warn(f"No training example has the label {', '.join(unseen)}. Check the spelling.")
        self._set_labels(label_words)

    def _set_labels(self, label_words: dict[str, str]) -> None:
        self._label_words = {
            label: words or default_words(label, self.vocab.lang)
            for label, words in sorted(label_words.items())
        }
        self._intern_labels()
