"""Tell which lines of a table make a row, where no border says so."""

from collections.abc import Mapping
from itertools import chain, groupby, pairwise
from math import inf

from .page import Page, TextLine, box_around
from .wrapping import is_figure, wraps_in_cell

#: Each line's first column, and the first that it does not cover.
Columns = Mapping[TextLine, tuple[int, int]]

_MOST_LEVELS = 80  # Of one row.
_ALIGNED, _SHORTEST_WRAP = 0.4, 3.5  # In font sizes.
# What speaks against a row. Its empty cells together cost at most 1.
_UNWRAPPED, _ASKEW, _UNRULED = 1.0, 1.5, 3.0


def rows_by_drawing(lines: list[TextLine], columns: Columns) -> list[list[TextLine]] | None:
    """Most programs draw a table cell by cell. It shows where they go up for the next cell."""
    if not any(b.bottom < a.middle and columns[b] > columns[a] for a, b in pairwise(lines)):
        return None
    rows: list[list[list[TextLine]]] = []
    for span, run in groupby(lines, columns.__getitem__):
        cell = [*run]
        if any(_are_two_figures(*pair) for pair in pairwise(cell)):
            return None  # It is drawn column by column.
        is_beside = rows and span[0] >= columns[rows[-1][-1][0]][1]
        if is_beside and cell[0].top < max(own[-1].bottom for own in rows[-1]):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [[*chain(*row)] for own in rows for row in _without_label(own)]


def _without_label(row: list[list[TextLine]]) -> list[list[list[TextLine]]]:
    """A row that has only its first cell is drawn just as more of the next row's would be."""
    first, *others = row
    beside = box_around(chain(*others)) if others else None
    for count in range(1, len(first)):
        if beside and (
            first[count - 1].bottom > beside.top
            or abs(first[0].top + first[-1].bottom - beside.top - beside.bottom) < first[0].size
        ):
            break
        if not _goes_on(first[count - 1], first[count]) or (
            beside
            and abs(first[count].top - beside.top) < _ALIGNED * first[0].size
            and not first[count + 1 :]
            and first[-1].bottom < beside.bottom - first[0].size
        ):
            return [[first[:count]], *_without_label([first[count:], *others])]
    return [row]


def rows_by_height(
    levels: list[list[TextLine]], columns: Columns, page: Page
) -> list[list[TextLine]]:
    """The cuts between levels that give the fullest rows, of cells that wrap and line up."""
    ruled = [False, *(_is_ruled(above, below, page) for above, below in pairwise(levels))]
    # With rules between most rows, lines that none parts are one row.
    unruled = _UNRULED * (sum(ruled) > max(2, sum(any(map(is_figure, one)) for one in levels) / 2))
    width = len({first for first, _ in columns.values()})
    best: list[tuple[float, int]] = [(0, 0)]  # For each number of levels: a cost, and a last cut.
    for end in range(1, len(levels) + 1):
        cells: dict[tuple[int, int], list[TextLine]] = {}
        options, joining = [], 0.0
        for start in range(end - 1, max(end - _MOST_LEVELS, 0) - 1, -1):
            for line in reversed(levels[start]):
                joining += _cost_of_adding(line, cells, columns[line], page.ocr)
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


def _cost_of_adding(
    line: TextLine,
    cells: dict[tuple[int, int], list[TextLine]],
    span: tuple[int, int],
    is_ocr: bool,
) -> float:
    """Each cell's lines are listed from the bottom up."""
    if span not in cells:
        crosses = any(span[0] < end and first < span[1] for first, end in cells)
        cells[span] = [line]
        return inf if crosses else 0
    after = cells[span][-1]
    cells[span].append(line)
    if after.middle - line.middle < line.size / 2:
        return 0
    if is_figure(line) and is_figure(after) and not wraps_in_cell(line, after):
        return inf
    return 0 if _goes_on(line, after) else _UNWRAPPED


def _goes_on(last: TextLine, after: TextLine) -> bool:
    """The longest line of a column is as long as there is room, wrapped or not."""
    if after.middle - last.middle > 2 * last.size or after.text.endswith(("：", ":")):
        return False
    is_wide_enough = last.right - last.left > _SHORTEST_WRAP * last.size
    return after.text[0] in "(（" or (is_wide_enough and wraps_in_cell(last, after))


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
