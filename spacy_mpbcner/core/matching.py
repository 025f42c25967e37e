"""Find many names at once, however a document spaces or wraps them.

spaCy's matchers go by tokens, and so would miss a name over a wrapped line.
"""

import re
from collections.abc import Iterable, Iterator

from .positions import splits_word
from .spelling import BREAK, Folded

_IN_FIGURES = r"(?<=\d)(?=[.．]\d|,\d{3})|(?<=\d[.．])(?=\d)|(?<=\d,)(?=\d{3})"
# Names end in numerals and words begin with them (张三一直), so the two edges differ.
_BAD_START = re.compile(rf"{_IN_FIGURES}|(?<=[十百千万亿])(?=[\d一二三四五六七八九])")
_BAD_END = re.compile(rf"{_IN_FIGURES}|(?<=\d)(?=[万亿])")


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether the span cuts no number and no Latin word."""
    cuts_word = splits_word(text, start) or splits_word(text, end)
    return not (cuts_word or _BAD_START.match(text, start) or _BAD_END.match(text, end))


class Matcher:
    """Holds names that `fold` has been through. Their number hardly changes a search's time."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = {key for key in keys if key and BREAK not in key}
        lengths: dict[str, set[int]] = {}
        for key in self._keys:
            lengths.setdefault(key[:2], set()).add(len(key))
        self._lengths = {
            head: sorted(own | lengths.get(head[0], set()), reverse=True)
            for head, own in lengths.items()
        }

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and key of every whole occurrence: leftmost first, and then longest."""
        folded = Folded(text)
        plain, lengths = folded.text, self._lengths
        for at, character in enumerate(plain if lengths else ""):
            for length in lengths.get(plain[at : at + 2]) or lengths.get(character) or ():
                key = plain[at : at + length]
                if key in self._keys and len(key) == length:
                    start, end = folded.start(at), folded.end(at + length)
                    if is_whole(text, start, end):
                        yield start, end, key
