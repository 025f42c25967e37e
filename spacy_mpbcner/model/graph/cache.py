"""Keep each text's words for the length of a training run, since parsers are slow."""

from collections.abc import Sequence

from spacy.tokens import Doc

from .parser import Parser, Word

# A model may go on to predict without end, and those texts look just like a development set.
_MAX_PREDICTED_CHARACTERS = 2_000_000


class Parses:
    def __init__(self, parser: Parser | None) -> None:
        self._parser = parser
        self._kept: dict[str, list[Word]] = {}
        self._room = 0

    def words(self, docs: Sequence[Doc], *, training: bool) -> list[list[Word]]:
        if self._parser is None:
            return [[] for _ in docs]
        if not self._parser.reads_text_only:
            return self._parser.parse(docs)
        if training and not self._kept:
            self._room = _MAX_PREDICTED_CHARACTERS
        texts = [doc.text for doc in docs]
        new = {text: doc for text, doc in zip(texts, docs, strict=True) if text not in self._kept}
        parsed = dict(zip(new, self._parser.parse(list(new.values())) if new else [], strict=True))
        if not training:
            self._room = max(0, self._room - sum(map(len, new)))
        if training or self._room:
            self._kept |= parsed
        return [parsed[text] if text in parsed else self._kept[text] for text in texts]

    def __reduce__(self) -> tuple[type["Parses"], tuple[Parser | None]]:
        """Training texts stay out of a pickled pipeline."""
        return Parses, (self._parser,)
