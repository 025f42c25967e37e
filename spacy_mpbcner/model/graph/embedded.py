"""The embedded parser: rjieba's words and classes, or in other languages tokens and shapes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...core.languages import CHINESE
from .parser import Parser, Word

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Jieba takes full-width digits and letters for punctuation. This keeps every offset.
_HALF_WIDTH = {
    code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code).isalnum() or code == 0xFF0E
}


def tag_words(text: str) -> list[Word]:
    import rjieba

    words = []
    start = 0
    for word, word_class in rjieba.tag(text.translate(_HALF_WIDTH)):
        words.append(Word(start, start + len(word), word_class))
        start += len(word)
    return words


def shape_tokens(doc: "Doc") -> list[Word]:
    """A class also says which sides have a space, since word pieces lose that."""
    text, words = doc.text, []
    for token in doc:
        if not token.is_space:
            start, end = token.idx, token.idx + len(token)
            before, after = (text[max(at, 0) : at + 1].strip() for at in (start - 1, end))
            word_class = f"{'+' if before else ''}{_shape(token.text)}{'+' if after else ''}"
            words.append(Word(start, end, word_class))
    return words


def _shape(word: str) -> str:
    if not any(map(str.isalpha, word)):
        return "number" if any(map(str.isdigit, word)) else "symbol"
    if any(map(str.isdigit, word)):
        return "code"
    if word.isupper():
        return "upper"
    return "title" if word.istitle() else "lower" if word == word.lower() else "mixed"


class Words(Parser):
    def parse(self, docs: Sequence["Doc"]) -> list[list[Word]]:
        return [tag_words(doc.text) if doc.lang_ == CHINESE else shape_tokens(doc) for doc in docs]
