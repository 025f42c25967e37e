"""Find the parts of a text in a later version of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from ...core.passages import PASSAGE_LENGTH, sentence_ends
from ...documents.inferring import trimmed

# Comparing characters takes quadratic time, so a longer rewritten stretch counts as all new.
_LONGEST_REWRITE = 3000
_MOST_GROWTH = 4 * PASSAGE_LENGTH


class _Shared(NamedTuple):
    start: int
    end: int
    #: How much later it stands in the new text.
    shift: int


class Alignment:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self._old_edges, self._new_edges = _edges(old), _edges(new)
        self._shared = [_Shared(0, len(old), 0)] if old == new else [*self._compare()]

    @property
    def likeness(self) -> float:
        """The share of the shorter text that is in both."""
        shared = sum(one.end - one.start for one in self._shared)
        return shared / max(1, min(len(self.old), len(self.new)))

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """Where these very characters are now."""
        parts = self._within(start, end)
        if sum(one.end - one.start for one in parts) < end - start:
            return None
        return (start + parts[0].shift, end + parts[0].shift) if _shift_alike(parts) else None

    def passage(self, start: int, end: int) -> tuple[int, int] | None:
        """What became of it, in whole sentences if it was, unless most of it is gone."""
        text, parts = self.old[start:end], self._within(start, end)
        if not self.span(start, end) and self.old.count(text) == self.new.count(text) == 1:
            parts = [_Shared(start, end, self.new.index(text) - start)]
        if 2 * sum(one.end - one.start for one in parts) < len(text):
            return None
        first, last = parts[0].start + parts[0].shift, parts[-1].end + parts[-1].shift
        before, after = _around(self._old_edges, start, end)
        opening, closing = _around(self._new_edges, first, last)
        first = first if self.old[before:start].strip() else opening
        last = last if self.old[end:after].strip() else closing
        return trimmed(self.new, first, last) if last - first <= len(text) + _MOST_GROWTH else None

    def _within(self, start: int, end: int) -> list[_Shared]:
        first = bisect_right(self._shared, start, key=lambda one: one.end)
        beyond = bisect_left(self._shared, end, key=lambda one: one.start)
        return [
            _Shared(max(start, one.start), min(end, one.end), one.shift)
            for one in self._shared[first:beyond]
        ]

    def _compare(self) -> Iterator[_Shared]:
        """Sentences first, and then the characters of those that differ."""
        old, new = self._old_edges, self._new_edges
        sentences = SequenceMatcher(
            None,
            [self.old[start:end] for start, end in pairwise(old)],
            [self.new[start:end] for start, end in pairwise(new)],
        )
        for change, i, j, k, m in sentences.get_opcodes():
            was, now = self.old[old[i] : old[j]], self.new[new[k] : new[m]]
            if change == "equal":
                yield _Shared(old[i], old[j], new[k] - old[i])
            elif max(len(was), len(now)) <= _LONGEST_REWRITE:
                for a, b, size in SequenceMatcher(None, was, now, False).get_matching_blocks()[:-1]:
                    yield _Shared(old[i] + a, old[i] + a + size, new[k] + b - old[i] - a)


def _edges(text: str) -> list[int]:
    return sorted({0, *sentence_ends(text), len(text)})


def _around(edges: list[int], start: int, end: int) -> tuple[int, int]:
    return edges[bisect_right(edges, start) - 1], edges[bisect_left(edges, end)]


def _shift_alike(parts: list[_Shared]) -> bool:
    return len({one.shift for one in parts}) == 1
