"""Find where two columns of figures all but touch, by a gap that runs down through the rows."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from .blanks import is_one_value
from .glyphs import Glyph

# In font sizes. A gap under a slit may be the writer's rounding, and one under a hair is.
_HAIR, SLIT, COLUMN_REACH = 0.03, 0.08, 12
_IN_FIGURE = re.compile(r"[\d.,]{2}")


class _Gap(NamedTuple):
    row: int
    at: int
    width: float
    height: float
    is_in_figure: bool


def find_seams(rows: list[list[Glyph]], starts: dict[float, list[float]]) -> dict[int, list[int]]:
    """Where to cut each row. `starts` has the heights at which a cell is known to begin at an x."""
    by_left: dict[float, list[_Gap]] = defaultdict(list)
    for row, glyphs in enumerate(rows):
        widths = [(two.left - one.right) / two.size for one, two in pairwise(glyphs)]
        for at, width in enumerate(widths, 1):
            if width < _HAIR or glyphs[at].spaced:
                continue
            last, glyph = glyphs[at - 1 : at + 1]
            # Letter spacing and rounding leave such gaps all along a figure.
            beside = [
                widths[n]
                for n in range(max(at - 4, 0), min(at + 3, len(widths)))
                if n != at - 1 and _IN_FIGURE.match(glyphs[n].character + glyphs[n + 1].character)
            ]
            excess = width - max([0, *beside])
            if excess > _HAIR and not is_one_value(last.character, glyph.character):
                is_in_figure = (last.character + glyph.character).isdigit()
                gap = _Gap(row, at, excess, glyph.middle, is_in_figure)
                by_left[round(glyph.left, 1)].append(gap)
    cuts: dict[int, list[int]] = defaultdict(list)
    for left, gaps in by_left.items():
        if not any(gap.is_in_figure for gap in gaps):
            continue
        reach = COLUMN_REACH * rows[gaps[0].row][gaps[0].at].size
        runs: list[list[_Gap]] = []
        for gap in sorted(gaps, key=lambda gap: gap.height):
            if not runs or gap.height - runs[-1][-1].height > reach:
                runs.append([])
            runs[-1].append(gap)
        for run in runs:
            top, bottom = run[0].height - reach, run[-1].height + reach
            known = sum(top < y < bottom for y in starts.get(left, ()))
            for gap in run if _is_seam(run, known) else ():
                cuts[gap.row].append(gap.at)
    return cuts


def _is_seam(run: list[_Gap], known_starts: int) -> bool:
    """The narrowest gaps need a row, such as the header, that parts there outside a figure."""
    inside = [gap.width for gap in run if gap.is_in_figure]
    others = len(run) - len(inside) + known_starts
    if not inside or len(inside) + others < 2:
        return False
    return min(inside) > SLIT or (others > 0 and len(inside) > 1)
