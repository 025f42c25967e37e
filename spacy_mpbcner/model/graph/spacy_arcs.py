"""Dependency arcs from spaCy: from a parser of our own, or those that a doc already carries."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from ...core.errors import MpbcnerError
from ...core.local_paths import reveal
from ...core.messages import Message
from .parser import Parser, Word, parse_by_sentence

_MAX_SENTENCE = 1000
_CONFIG, _WEIGHTS = "parser.cfg", "parser.msgpack"
# The PyPI package of the same name is not spaCy's, so this must never say `pip install`.
_HOW_TO_GET = Message("model:get_a_parser")


def doc_words(doc: Doc) -> list[Word]:
    return [
        Word(
            token.idx,
            token.idx + len(token),
            token.tag_ or token.pos_,
            None if token.head.i == token.i else token.head.i,
            token.dep_,
        )
        for token in doc
    ]


class DocArcs(Parser):
    reads_text_only = False

    def parse(self, docs: Sequence[Doc]) -> list[list[Word]]:
        if not all(doc.has_annotation("DEP") for doc in docs):
            raise MpbcnerError("model:no_arcs")
        return [doc_words(doc) for doc in docs]


class SpacyParser(Parser):
    """It reads the text with its own tokenizer, so the pipeline's tokens do not matter."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._files: dict[str, bytes] = {}
        self._nlp: Language | None = None

    @property
    def requirements(self) -> list[str]:
        segmenter = self._loaded().config["nlp"]["tokenizer"].get("segmenter")
        return {"pkuseg": ["spacy-pkuseg"], "jieba": ["jieba"]}.get(segmenter, [])

    def initialize(self) -> None:
        try:
            nlp = spacy.load(reveal(self._name), exclude=["ner", "senter", "lemmatizer"])
        except (OSError, ImportError) as error:
            cause = str(error).partition("\n")[0]
            raise MpbcnerError(
                "model:cannot_load_parser", cause=cause, remedy=_HOW_TO_GET
            ) from None
        if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
            raise MpbcnerError("model:no_parser", name=self._name, remedy=_HOW_TO_GET)
        self._nlp = nlp
        self._files = {_CONFIG: nlp.config.to_bytes(), _WEIGHTS: nlp.to_bytes()}

    def parse(self, docs: Sequence[Doc]) -> list[list[Word]]:
        return parse_by_sentence(docs, _MAX_SENTENCE, self._parse)

    def to_files(self) -> dict[str, bytes]:
        return self._files

    def from_files(self, files: Mapping[str, bytes]) -> None:
        self._files, self._nlp = dict(files), None
        self._loaded()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_nlp": None}

    def _parse(self, sentences: list[str]) -> Iterator[list[Word]]:
        for text, doc in zip(sentences, self._loaded().pipe(sentences, batch_size=64), strict=True):
            if doc.text != text:
                raise MpbcnerError("model:text_changed", name=self._name, text=text[:60])
            yield doc_words(doc)

    def _loaded(self) -> Language:
        if self._nlp is None:
            if _CONFIG not in self._files:
                raise MpbcnerError("model:no_saved_parser")
            config = Config().from_bytes(self._files[_CONFIG], interpolate=False)
            try:
                nlp = spacy.util.load_model_from_config(config)
                self._nlp = nlp.from_bytes(self._files[_WEIGHTS])
            except ImportError as error:
                raise MpbcnerError("model:parser_lacks_package", error=error) from None
        return self._nlp
