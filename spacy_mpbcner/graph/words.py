"""The embedded source: words with their classes, from rjieba."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .source import GraphSource, Word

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


class JiebaWords(GraphSource):
    def parse(self, docs: Sequence["Doc"]) -> list[list[Word]]:
        return [tag_words(doc.text) for doc in docs]
