"""Part the figures of two columns that touch with no gap at all, as 12 and 340 do in 12340.

Other rows show between which columns a figure lies, and the writer's text objects or the columns'
edges show where to cut it. Neither is enough alone: Word also begins an object within a number.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from ..widths import is_wide
from .glyphs import Glyph
from .page import Strokes
from .seams import COLUMN_REACH, HAIR

_FIGURES = re.compile(r"[-(¥￥]?\d[-\d.,%()]*[\d%)](?:[万亿]?元|[万亿])?")
# Tried on the two sides of a cut, with \0 in its place.
_MAY_END = re.compile(r"(?<![.,])(?<!,\d)(?<!,\d\d)(?<!,\d{4})(?<=[\d%)])\0(?!0\d|\d{4},)[-(\d]")
_TWO_POINTS = re.compile(r"\.\d\d\0-?[\d,]+\.")
_SIDE = 20
_RIGHT = attrgetter("right")
_Row = list[Glyph]


class _Parting(NamedTuple):
    """Two cells that stand side by side."""

    right: float  # Where the second begins.
    first: _Row
    second: _Row


class _Cut(NamedTuple):
    row: int
    at: int
    sides: str


def part_touching(rows: list[_Row], strokes: Strokes) -> tuple[dict[int, set[int]], set[int]]:
    """Where to cut each row, and the rows that may be two figures and do not show where."""
    texts = ("".join([one.character for one in row]) for row in rows)
    figures = {at: text for at, text in enumerate(texts) if _FIGURES.fullmatch(text)}
    inside = [one.is_first for at in figures for one in rows[at][1:]]
    by_objects = 2 * sum(inside) < len(inside)  # Some writers make one of each character.
    partings = sorted(_partings(rows) if figures else (), key=_RIGHT)
    cuts: list[_Cut] = []
    doubtful, breaks = set[int](), defaultdict[float, list[_Cut]](list)
    for index, text in figures.items():
        row, size = rows[index], rows[index][0].size
        start, end = row[0].left + HAIR * size, row[-1].right - HAIR * size
        if len(walls := strokes.walls(row[0].middle)) > 2:
            if inner := [x for x in walls if start < x < end]:
                cuts += [one for one in _cuts(index, text) if _holds(row, one.at, inner)]
            continue
        first, last = (bisect_left(partings, x, key=_RIGHT) for x in (start, end))
        spanned = [
            one
            for one in partings[first:last]
            if one.first[-1].right > start and _is_near(one.second[0], row[0])
        ]
        if by_objects and all(one.second[0].is_first for one in spanned):
            # Each cell has its own object, so a figure that is all one object is one cell.
            for cut in _cuts(index, text, [at for at, one in enumerate(row) if one.is_first]):
                is_between = any(_lies_between(row, cut.at, one) for one in spanned)
                (cuts if is_between else breaks[round(row[cut.at].left, 1)]).append(cut)
            continue
        for cut in _cuts(index, text):
            if not (around := [one for one in spanned if _lies_between(row, cut.at, one)]):
                breaks[round(row[cut.at].left, 1)] += [] if by_objects else [cut]
            elif _is_at_edge(row, cut, around):
                cuts.append(cut)
            else:
                doubtful.add(index)
    for left, own in ((left, own) for left, own in breaks.items() if own[1:]):
        ragged = _count_ragged([rows[one.row] for one in own])
        words = [*_touching_words(rows, rows[own[0].row][0], left)] if by_objects else []
        if by_objects and (words or ragged):
            cuts += own + words
        elif len(own) > 2 and (
            all(one.at > 1 for one in own) if by_objects else ragged > len(own) / 2
        ):
            doubtful.update(one.row for one in own)
    by_row = defaultdict(set)
    for cut in cuts:
        by_row[cut.row].add(cut.at)
    return by_row, doubtful - by_row.keys()


def _partings(rows: list[_Row]) -> Iterator[_Parting]:
    """Not the two halves of 金　　额."""
    for first, second in pairwise(rows):
        last, glyph = first[-1], second[0]
        is_spread = len(first) == len(second) == 1 and is_wide(last.character)
        if glyph.left > last.left and abs(glyph.middle - last.middle) < last.size and not is_spread:
            yield _Parting(glyph.left, first, second)


def _cuts(row: int, text: str, places: Iterable[int] | None = None) -> Iterator[_Cut]:
    """Those that leave a figure on either side."""
    for at in range(len(text)) if places is None else places:
        before = text[max(at - _SIDE, 0) : at]
        if _MAY_END.match(sides := f"{before}\0{text[at : at + _SIDE]}", len(before)):
            yield _Cut(row, at, sides)


def _is_near(one: Glyph, other: Glyph) -> bool:
    return abs(one.middle - other.middle) < COLUMN_REACH * one.size


def _holds(row: _Row, at: int, xs: list[float]) -> bool:
    slack = HAIR * row[at].size
    return any(row[at - 1].right - slack < x < row[at].left + slack for x in xs)


def _lies_between(row: _Row, at: int, parting: _Parting) -> bool:
    slack = HAIR * row[at].size
    return (
        parting.first[-1].right - slack < row[at].left and row[at - 1].right < parting.right + slack
    )


def _is_at_edge(row: _Row, cut: _Cut, around: list[_Parting]) -> bool:
    """Whether cents end there, or cells of several widths end or begin there."""
    ends = {
        round(one.first[0].left) for one in around if _holds(row, cut.at, [one.first[-1].right])
    }
    starts = {round(one.second[-1].right) for one in around if _holds(row, cut.at, [one.right])}
    return len(ends) > 1 or len(starts) > 1 or bool(_TWO_POINTS.search(cut.sides))


def _count_ragged(rows: list[_Row]) -> int:
    """How many share no edge and no middle with the next, as the figures of one column would."""
    count = 0
    for row, below in pairwise(rows):
        left, right = below[0].left - row[0].left, below[-1].right - row[-1].right
        is_off = min(abs(left), abs(right), abs(left + right)) > 0.4 * row[0].size
        count += is_off and _is_near(row[0], below[0])
    return count


def _touching_words(rows: list[_Row], near: Glyph, left: float) -> Iterator[_Cut]:
    """Two headings that touch there, each in an object of its own."""
    for index, row in enumerate(rows):
        for at in range(2, len(row) - 1) if row[0].left < left and _is_near(row[0], near) else ():
            is_break = [one.is_first for one in row[at - 1 : at + 2]] == [False, True, False]
            if is_break and row[at].character.isalpha() and round(row[at].left, 1) == left:
                yield _Cut(index, at, "")
