"""Offsets that count something other than code points."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ..source import RecordError, Source

_ASTRAL = "[\U00010000-\U0010ffff]"


class Counting(NamedTuple):
    """With `utf16`, an emoji counts as two. With `folds_crlf`, CRLF counts as one."""

    name: str
    utf16: bool = False
    folds_crlf: bool = False
    first: int = 0


CODE_POINTS = Counting("code points")
UTF16 = Counting("UTF-16 units", utf16=True)
_OTHERS = (
    CODE_POINTS,
    UTF16,
    Counting("CRLF as one character", folds_crlf=True),
    Counting("UTF-16 units, and CRLF as one", utf16=True, folds_crlf=True),
    Counting("from 1, as after a byte-order mark", first=1),
)


class Ruler:
    """Converts between one text's code points and another way of counting."""

    def __init__(self, text: str, counting: Counting) -> None:
        self._first = counting.first
        patterns = [_ASTRAL] * counting.utf16 + ["\r(?=\n)"] * counting.folds_crlf
        matches = list(re.finditer("|".join(patterns), text)) if patterns else []
        # Where each odd character stands in both counts, and how far they have drifted after it.
        self._ours, self._theirs, self._drifts = [], [], [0]
        for match in matches:
            self._ours.append(match.start())
            self._theirs.append(match.start() + self._drifts[-1])
            self._drifts.append(self._drifts[-1] + (-1 if match[0] == "\r" else 1))

    def to_theirs(self, offset: int) -> int:
        return offset + self._drifts[bisect_left(self._ours, offset)] + self._first

    def to_ours(self, offset: int) -> int | None:
        """None for an offset that cuts an emoji in two."""
        theirs = offset - self._first
        ours = theirs - self._drifts[bisect_left(self._theirs, theirs)]
        return ours if self.to_theirs(ours) == offset else None


class Claim(NamedTuple):
    """A span as a tool gives it. `text` is None where the tool does not say."""

    start: int
    end: int
    text: str | None
    #: Where the span stands, if that is not where the record does.
    place: str | None = None


def locate(
    text: str, claims: Sequence[Claim], usual: Counting, source: Source
) -> list[tuple[int, int]]:
    """Code point offsets, by the first way of counting that puts every span on its own text."""
    first_misfit = None
    for counting in dict.fromkeys((usual, *_OTHERS)):
        ruler, places = Ruler(text, counting), []
        for claim in claims:
            start, end = ruler.to_ours(claim.start), ruler.to_ours(claim.end)
            if start is None or end is None or not _fits(text[start:end], claim.text):
                first_misfit = first_misfit or claim
                break
            places.append((start, end))
        else:
            if counting != usual:
                source.note(f"records whose spans' texts show that offsets count {counting.name}")
            return places
        if any(claim.text is None for claim in claims):
            break
    assert first_misfit is not None
    source.place = first_misfit.place or source.place
    if first_misfit.text is None:
        raise RecordError(
            f"the span {first_misfit.start}:{first_misfit.end} cuts an emoji in two, if it counts "
            f"{usual.name}. Check how the tool counts."
        )
    raise misplaced(text, first_misfit)


def misplaced(text: str, claim: Claim) -> RecordError:
    return RecordError(
        f"the span {claim.start}:{claim.end} says {claim.text!r:.80}, but the text there is "
        f"{text[claim.start : claim.end]!r:.80}. Correct the offsets, or undo the edit to the text."
    )


def follows_emoji(text: str, offsets: Sequence[int]) -> int:
    """How many of the offsets would differ in UTF-16."""
    first = re.search(_ASTRAL, text)
    return sum(offset > first.start() for offset in offsets) if first else 0


def _fits(found: str, claimed: str | None) -> bool:
    # Editors add and trim spaces at the ends of lines, where brat keeps a span's text.
    if claimed is None or found.rstrip(" ") == claimed.rstrip(" "):
        return True
    # Tools write a line break inside a span as a space, or as a backslash and an n.
    lines = re.split(r"\r?\n", found)
    return any(mark.join(lines) == claimed for mark in ("\n", " ", "\\n", "\r\\n"))
