"""Find where two cells all but touch, by a narrow gap that runs down through the rows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .blanks import is_one_value
from .glyphs import Glyph

# In font sizes. A gap under a slit may be the writer's rounding, and one under a hair is.
HAIR, _SLIT, COLUMN_REACH = 0.03, 0.08, 12
_IN_FIGURE = re.compile(r"[\d.,]{2}")
_IN_PROSE = frozenset("，。")


class _SeamGap(NamedTuple):
    row: int
    at: int
    width: float
    height: float
    is_in_figure: bool


def find_seams(rows: list[list[Glyph]], *, is_ocr: bool) -> dict[int, set[int]]:
    """Where to cut each row."""
    starts: dict[float, list[float]] = defaultdict(
        list
    )  # The heights at which a cell begins there.
    for before, after in pairwise(rows):
        last, first = before[-1], after[0]
        if first.left > last.right and abs(first.middle - last.middle) < first.size:
            starts[round(first.left, 1)].append(first.middle)
    by_left: dict[float, list[_SeamGap]] = defaultdict(list)
    for row, glyphs in enumerate(rows):
        if _IN_PROSE.isdisjoint([one.character for one in glyphs]):
            for gap in _gaps(row, glyphs):
                by_left[round(glyphs[gap.at].left, 1)].append(gap)
    cuts: dict[int, set[int]] = defaultdict(set)
    for left, gaps in by_left.items():
        reach, known = COLUMN_REACH * rows[gaps[0].row][gaps[0].at].size, starts[left]
        seams = [
            gap
            for gap in gaps
            if gap.width > _SLIT and any(abs(y - gap.height) < reach for y in known)
        ]
        if not is_ocr and any(gap.is_in_figure for gap in gaps):
            beyond = (_beyond_spacing(gap, rows[gap.row]) for gap in gaps)
            for run in _runs([gap for gap in beyond if gap.width > HAIR], reach):
                top, bottom = run[0].height - reach, run[-1].height + reach
                seams += run if _is_seam(run, sum(top < y < bottom for y in known)) else []
        for gap in seams:
            cuts[gap.row].add(gap.at)
    return cuts


def _gaps(row: int, glyphs: list[Glyph]) -> Iterator[_SeamGap]:
    for at, (last, glyph) in enumerate(pairwise(glyphs), 1):
        width = (glyph.left - last.right) / glyph.size
        if width > HAIR and not (glyph.spaced or is_one_value(last.character, glyph.character)):
            yield _SeamGap(
                row, at, width, glyph.middle, (last.character + glyph.character).isdigit()
            )


def _beyond_spacing(gap: _SeamGap, glyphs: list[Glyph]) -> _SeamGap:
    """Letter spacing and rounding leave such gaps all along a figure."""
    beside = [
        (glyph.left - last.right) / glyph.size
        for last, glyph in pairwise(glyphs[max(gap.at - 4, 0) : gap.at + 4])
        if glyph is not glyphs[gap.at] and _IN_FIGURE.match(last.character + glyph.character)
    ]
    return gap._replace(width=gap.width - max([0, *beside]))


def _runs(gaps: list[_SeamGap], reach: float) -> list[list[_SeamGap]]:
    runs: list[list[_SeamGap]] = []
    for gap in sorted(gaps, key=lambda gap: gap.height):
        if not runs or gap.height - runs[-1][-1].height > reach:
            runs.append([])
        runs[-1].append(gap)
    return runs


def _is_seam(run: list[_SeamGap], known_starts: int) -> bool:
    """The narrowest gaps need a row, such as the header, that parts there outside a figure."""
    inside = [gap.width for gap in run if gap.is_in_figure]
    others = len(run) - len(inside) + known_starts
    if not inside or len(inside) + others < 2:
        return False
    return min(inside) > _SLIT or (others > 0 and len(inside) > 1)
