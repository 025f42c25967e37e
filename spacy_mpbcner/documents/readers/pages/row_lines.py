"""Tell which lines of a table make a row, where no border says so."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, pairwise
from math import inf
from statistics import median_low

from .page import Page, TextLine, box_around
from .wrapping import ENDED, MARKER, is_figure, is_long, wraps_in_cell

#: Each line's first column, and the first that it does not cover.
Columns = Mapping[TextLine, tuple[int, int]]

_CODE_END = re.compile(r"[-\dA-Za-z.,/]$")
_MOST_LEVELS = 80  # Of one row.
_ALIGNED, _SHORTEST_WRAP = 0.4, 3.5  # In font sizes.
_SHORTEST_LOOSE_WRAP = 7  # Where its lines are as far apart as rows are.
_TIGHT = 0.9  # Of the pitch of rows.
# What speaks against a row. Its empty cells together cost at most 1.
_UNWRAPPED, _ASKEW, _UNRULED = 1.0, 1.5, 3.0


def rows_by_drawing(lines: list[TextLine], columns: Columns) -> list[list[TextLine]] | None:
    """Most programs draw a table cell by cell. It shows where they go up for the next cell."""
    if not any(b.bottom < a.middle and columns[b] > columns[a] for a, b in pairwise(lines)):
        return None
    rows: list[list[list[TextLine]]] = []
    for cell in _cells_as_drawn(lines, columns):
        span = columns[cell[0]]
        if any(_are_two_figures(*pair) for pair in pairwise(cell)):
            return None  # It is drawn column by column.
        is_beside = rows and span[0] >= columns[rows[-1][-1][0]][1]
        if is_beside and cell[0].top < max(own[-1].bottom for own in rows[-1]):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [[*chain(*row)] for own in rows for row in _parted(own)]


def _cells_as_drawn(lines: list[TextLine], columns: Columns) -> list[list[TextLine]]:
    cells = [[lines[0]]]
    for last, line in pairwise(lines):
        (first, end), (own_first, own_end) = columns[last], columns[line]
        # The last line of a cell that spans columns may not.
        is_rest = first <= own_first and own_end <= end and is_long(last) and _goes_on(last, line)
        if not (columns[last] == columns[line] or is_rest) or line.bottom < last.middle:
            cells.append([])
        cells[-1].append(line)
    return cells


def _parted(row: list[list[TextLine]]) -> list[list[list[TextLine]]]:
    """A row's last cell and the next row's first are drawn as one, if they share a column."""
    for at, cell in enumerate(row):
        if cell[1:] and (row[at + 1 :] or not at) and (count := _lines_above(cell, row[at + 1 :])):
            return [[*row[:at], cell[:count]], *_parted([cell[count:], *row[at + 1 :]])]
    return [row]


def _lines_above(cell: list[TextLine], later: list[list[TextLine]]) -> int:
    """How many of its lines stand in the row above the later cells."""
    _, top, _, bottom = box_around(chain(*later)) if later else (0, inf, 0, inf)
    pitch = min((b.middle - a.middle for own in later for a, b in pairwise(own)), default=inf)
    for count, (last, after) in enumerate(pairwise(cell), 1):
        is_centred = abs(cell[0].top + cell[-1].bottom - top - bottom) < _ALIGNED * last.size
        if last.bottom > top or (
            is_centred and not (MARKER.match(last.text) or last.text[-1] in "：:")
        ):
            break
        is_at_top = (
            abs(after.top - top) < _ALIGNED * last.size and cell[-1].bottom < bottom - last.size
        )
        if is_at_top or after.middle - last.middle > pitch / _TIGHT or not _goes_on(last, after):
            return count
    return 0


def rows_by_height(
    levels: list[list[TextLine]], columns: Columns, page: Page
) -> list[list[TextLine]]:
    """The cuts between levels that give the fullest rows, of cells that wrap and line up."""
    ruled = [False, *(_is_ruled(above, below, page) for above, below in pairwise(levels))]
    # With rules between most rows, lines that none parts are one row.
    unruled = _UNRULED * (sum(ruled) > max(2, sum(any(map(is_figure, one)) for one in levels) / 2))
    width = len({first for first, _ in columns.values()})
    joins = _costs_of_joining(levels, columns)
    best: list[tuple[float, int]] = [(0, 0)]  # For each number of levels: a cost, and a last cut.
    for end in range(1, len(levels) + 1):
        cells: dict[tuple[int, int], list[TextLine]] = {}
        options: list[tuple[float, int]] = []
        joining = 0.0
        for start in range(end - 1, max(end - _MOST_LEVELS, 0) - 1, -1):
            for line in reversed(levels[start]):
                first, stop = span = columns[line]
                if span in cells:
                    joining += joins[line]
                elif any(first < other[1] and other[0] < stop for other in cells):
                    joining = inf
                cells.setdefault(span, []).append(line)
            if joining == inf and options:
                break
            cost = joining + 1 - len(cells) / width + _ASKEW * _askew([*cells.values()])
            options.append((best[start][0] + min(cost, 99) + unruled * (not ruled[start]), start))
            if ruled[start]:
                break
        best.append(min(options))
    rows, end = [], len(levels)
    while end:
        start = best[end][1]
        rows.append([*chain(*levels[start:end])])
        end = start
    return rows[::-1]


def _is_ruled(above: list[TextLine], below: list[TextLine], page: Page) -> bool:
    found = page.strokes.level(above[0].middle, below[0].middle)
    return any(
        box.left < line.centre < box.right and box.width > line.right - line.left + line.size / 2
        for box in found
        for line in (*above, *below)
    )


def _costs_of_joining(levels: list[list[TextLine]], columns: Columns) -> dict[TextLine, float]:
    """What speaks against each line being in one cell with the next of its column."""
    stacks = defaultdict(list)
    for line in chain(*levels):
        stacks[columns[line]].append(line)
    pairs = {(a, b): b.middle - a.middle for own in stacks.values() for a, b in pairwise(own)}
    apart = {pair for pair in pairs if _are_two_figures(*pair)}
    unwrapped = [pairs[a, b] for a, b in pairs if b.top > a.middle and not _goes_on(a, b)]
    row_pitch = min([*map(pairs.__getitem__, apart), median_low(unwrapped or [inf])])
    is_padded = any(b.top > a.middle and pairs[a, b] < _TIGHT * row_pitch for a, b in pairs)
    costs = {}
    for (last, after), pitch in pairs.items():
        is_tight = pitch < _TIGHT * row_pitch
        is_wide_enough = last.right - last.left > _SHORTEST_LOOSE_WRAP * last.size
        if (last, after) in apart:
            costs[last] = inf
        elif after.top < last.middle:
            costs[last] = 0
        elif _is_under_words(last, after):
            costs[last] = _UNWRAPPED
        elif _goes_on(last, after):
            costs[last] = (
                0
                if is_tight or (is_wide_enough and not is_padded) or after.text[0] in "(（"
                else _UNWRAPPED
            )
        else:
            costs[last] = 0.2 if is_tight and pitch < 1.7 * last.size else _UNWRAPPED
    return costs


def _goes_on(last: TextLine, after: TextLine) -> bool:
    """The longest line of a column is as long as there is room, wrapped or not."""
    if (
        after.middle - last.middle > 2 * last.size
        or after.text[-1] in "：:"
        or ENDED.search(last.text)
    ):
        return False
    if _is_under_words(last, after):
        return False
    left, right = last.room or (0, 0)
    is_wide_enough = last.right - last.left > max(_SHORTEST_WRAP * last.size, 0.6 * (right - left))
    return (after.text[0] in "(（" and not MARKER.match(after.text)) or (
        is_wide_enough and wraps_in_cell(last, after)
    )


def _is_under_words(last: TextLine, after: TextLine) -> bool:
    """As a figure is under its heading. The rest of a code or a number is not."""
    return is_figure(after) and not _CODE_END.search(last.text)


def _are_two_figures(last: TextLine, after: TextLine) -> bool:
    is_below = after.top > last.middle
    return is_below and is_figure(last) and is_figure(after) and not wraps_in_cell(last, after)


def _askew(cells: list[list[TextLine]]) -> float:
    """How far the cells are from sharing their top, middle or bottom: 0, a little, or 1."""
    spans = [(cell[-1].middle, cell[0].middle) for cell in cells]
    top, bottom = min(one[0] for one in spans), max(one[1] for one in spans)
    reach = _ALIGNED * cells[0][0].size
    fits = [
        (start - top < reach, abs(start + end - top - bottom) < 2 * reach, bottom - end < reach)
        for start, end in spans
    ]
    if not any(one[0] and one[2] for one in fits):
        return 1  # The tallest cell of a row gives it its height.
    return 0 if any(map(all, zip(*fits, strict=True))) else 0.2 if all(map(any, fits)) else 1
