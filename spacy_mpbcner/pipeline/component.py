"""The `mpbcner` component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, set_dropout_rate

from ..core.entities import Entity, Record
from ..core.mending import find_habits
from ..core.overlaps import NESTED_ACROSS_LABELS
from ..core.positions import Positions, find_positions
from ..corpus.doc_blocks import given_blocks
from ..corpus.docs import add_ents, add_to_group
from ..model.engine.preparing import Text
from ..model.engine.survey import warn_of_limits
from ..model.graph.cache import Parses
from . import parsers, storage  # noqa: F401 (parsers registers the default one)
from .architectures import Request
from .building import build_network
from .doc_findings import figures_of
from .scorer import MAIN_SCORE
from .span_pipe import SpanPipe
from .steps.pointer_step import PointerStep
from .steps.step import Findings

_TOK2VEC_FILE, _PARSER_PREFIX = "tok2vec.msgpack", "graph-"
_MODEL = {"@architectures": "mpbcner.MPBCNER.v1", "graph": {"@misc": "mpbcner.Words.v1"}}


class Mpbcner(SpanPipe, PointerStep):
    """Finds nested entities, and writes them to a span group."""

    _parses: Parses | None = None

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        spans_key: str,
        threshold: float,
        overlaps: str,
        set_ents: bool,
    ) -> None:
        super().__init__(
            nlp,
            name,
            model,
            spans_key=spans_key,
            threshold=threshold,
            overlaps=overlaps,
            set_ents=set_ents,
        )

    @property
    def label_data(self) -> dict[str, str]:
        return dict(self._label_words)

    def predict(self, docs: Iterable[Doc]) -> list[list[Entity]]:
        """Each doc's entities. The docs are left as they are."""
        self._check_settings()
        docs = list(docs)
        found = self.model.predict(Request(docs, self._prepare(docs), self.threshold))
        return [self._resolve(candidates) for candidates in found]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Sequence[Entity]]) -> None:
        for doc, entities in zip(docs, scores, strict=True):
            add_to_group(doc, self.spans_key, entities)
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
        examples, sample = self._start(get_examples, labels)
        docs, parser = [example.predicted for example in examples], self.holder.parser
        width = 0
        if self.model.has_ref("tok2vec"):
            tok2vec = self.model.get_ref("tok2vec").initialize(X=docs[:10])
            upstream = tok2vec.get_ref("listener") if tok2vec.has_ref("listener") else tok2vec
            width = upstream.get_dim("nO")
        if parser is not None:
            parser.initialize()
            if nlp is not None and not parser.reads_text_only:
                docs = self._annotated_upstream(nlp, docs)
            if nlp is not None and parser.requirements:
                require_packages(nlp, parser.requirements)
        parses, lang = self._words(docs, training=True), self.vocab.lang
        build_network(self.holder, self.label_data, sample, parses, lang=lang, upstream_width=width)
        if sample:
            warn_of_limits(self.holder.blueprint, sample, self._prepare(docs, sample))
        else:
            self._overlaps_seen = {NESTED_ACROSS_LABELS}

    def finish_training(self) -> None:
        super().finish_training()
        self._parses = None

    def _learn(self, examples: list[Example], gold: list[Record], drop: float) -> float:
        set_dropout_rate(self.model, drop)
        docs = [example.predicted for example in examples]
        loss, backprop = self.model.begin_update(Request(docs, self._prepare(docs, gold)))
        backprop(loss)
        return loss

    def _learn_about(self, added: list[str], gold: list[Record]) -> dict[str, Any]:
        own = {label: habits for label, habits in find_habits(gold).items() if label in added}
        return {"habits": self.holder.blueprint.habits | own}

    def _words(self, docs: Sequence[Doc], *, training: bool) -> list[Any]:
        self._parses = self._parses or Parses(self.holder.parser)
        return self._parses.words(docs, training=training)

    def _prepare(self, docs: Sequence[Doc], gold: Sequence[Record] | None = None) -> list[Text]:
        blueprint, texts, first_token = self.holder.blueprint, [], 0
        parses = self._words(docs, training=gold is not None)
        records = gold or [Record(doc.text, blocks=given_blocks(doc)) for doc in docs]
        for doc, record, words in zip(docs, records, parses, strict=True):
            upstream = None
            if blueprint.vocabulary is None:
                positions = _tokens(doc) if blueprint.whole_words else find_positions(record.text)
                tokens = np.searchsorted([token.idx for token in doc], positions.starts, "right")
                upstream = positions, tokens - 1 + first_token
                first_token += len(doc)
            texts.append(self._prepared(Findings(record, figures_of(doc)), words, upstream))
        return texts

    def _to_files(self) -> dict[str, bytes]:
        files = super()._to_files()
        if self.holder.parser and self.holder.is_built:
            files |= {_PARSER_PREFIX + n: one for n, one in self.holder.parser.to_files().items()}
        if self.model.has_ref("tok2vec"):
            files[_TOK2VEC_FILE] = self.model.get_ref("tok2vec").to_bytes()
        return files

    def _from_files(self, files: storage.Files) -> dict[str, Any]:
        learned = super()._from_files(files)
        if self.holder.parser and self.holder.is_built:
            own = [name for name in files if name.startswith(_PARSER_PREFIX)]
            self.holder.parser.from_files({n.removeprefix(_PARSER_PREFIX): files[n] for n in own})
        if self.model.has_ref("tok2vec"):
            self.model.get_ref("tok2vec").from_bytes(files[_TOK2VEC_FILE])
        return learned

    def _annotated_upstream(self, nlp: Language, docs: list[Doc]) -> list[Doc]:
        """spaCy runs no component, and disables the frozen ones, while it initializes."""
        if all(doc.has_annotation("DEP") for doc in docs):
            return docs
        docs = [doc.copy() for doc in docs]
        for _, component in takewhile(lambda named: named[1] is not self, nlp.components):
            docs = [component(doc) for doc in docs]
        return docs


Language.factory(
    Mpbcner.factory,
    assigns=["doc.spans"],
    default_config=Mpbcner.defaults | {"model": _MODEL},
    default_score_weights={MAIN_SCORE: 1.0},
    func=Mpbcner,
)


def require_packages(nlp: Language, requirements: Iterable[str]) -> None:
    """`spacy package` reads them from the meta."""
    nlp.meta["requirements"] = sorted({*nlp.meta.get("requirements", ()), *requirements})


def _tokens(doc: Doc) -> Positions:
    tokens = [token for token in doc if not token.is_space]
    return Positions([token.idx for token in tokens], [token.idx + len(token) for token in tokens])
