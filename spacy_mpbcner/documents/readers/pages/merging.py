"""Put the cells of a table without borders in its grid, merged over the gaps that they span."""

import re
from collections import defaultdict
from itertools import pairwise, product

from .column_gaps import Stripe
from .grids import PrintedCell, in_reading_order
from .page import Page, TextLine, box_around
from .row_lines import Columns
from .wrapping import is_figure, wraps_in_cell

_ALIGNED = 0.4  # In font sizes.
_DEEPEST_HEADER = 4
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/.年].*)?")

_Row = dict[int, PrintedCell]  # The cell at each column that has one.


def place_cells(
    lines_by_row: list[list[TextLine]], columns: Columns, stripes: list[Stripe], page: Page
) -> list[PrintedCell]:
    rows = [_row_of(lines, columns) for lines in lines_by_row]
    for index in range(len(rows) - 2, 0, -1):
        if _stands_between(*rows[index - 1 : index + 2]):
            rows[index - 1] |= rows.pop(index)
    for number, row in enumerate(rows):
        for cell in row.values():
            cell.row, cell.end_row = number, number + 1
    for row, below in pairwise(rows[: _DEEPEST_HEADER + 1]):
        if not all(map(_may_head, (*row.values(), *below.values()))):
            break
        _merge_across(row, below, stripes)
    _merge_down(rows, page)
    for number, column in product(range(len(rows)), range(len(stripes))):
        rows[number].setdefault(column, PrintedCell([], number, column, number + 1, column + 1))
    cells = {cell for row in rows for cell in row.values()}
    return sorted(cells, key=lambda cell: (cell.row, cell.column))


def _row_of(lines: list[TextLine], columns: Columns) -> _Row:
    by_span = defaultdict(list)
    for line in lines:
        by_span[columns[line]].append(line)
    row: _Row = {}
    for (first, end), own in sorted(by_span.items()):
        cell = row.get(first) or PrintedCell([], 0, first, 1, end)
        cell.lines, cell.end_column = in_reading_order(cell.lines + own), max(cell.end_column, end)
        row |= dict.fromkeys(range(first, end), cell)
    return row


def _may_head(cell: PrintedCell) -> bool:
    return not is_figure(cell.lines[0]) or _YEAR.fullmatch(cell.wording) is not None


def _heights(cells: list[PrintedCell]) -> tuple[float, float]:
    return min(one.lines[0].top for one in cells), max(one.lines[-1].bottom for one in cells)


def _stands_between(above: _Row, row: _Row, below: _Row) -> bool:
    """Whether it is no row, but cells that are centred on the two around it."""
    if not row.keys().isdisjoint({*above, *below}):
        return False
    gap = _heights([*below.values()])[0] - _heights([*above.values()])[1]
    return gap < 2.2 * next(iter(row.values())).lines[0].size


def _merge_across(row: _Row, below: _Row, stripes: list[Stripe]) -> None:
    """A heading takes in the columns beside it that have only a lower heading."""

    def reach(column: int, step: int) -> range:
        end = column
        while end + step in below and end + step not in row:
            end += step
        return range(column, end + step, step)

    for cell in dict.fromkeys(row[column] for column in sorted(row)):
        box, em = box_around(cell.lines), cell.lines[0].size
        if cell.column not in below or not cell.column:
            continue
        ends = reach(cell.end_column - 1, 1)
        under = below[cell.column].lines[0]
        if abs(box.left - under.left) < 0.1 * em and abs(box.right - under.right) > 0.1 * em:
            first, last = cell.column, ends[-1]
        else:
            first, last = min(
                product(reach(cell.column, -1), ends),
                key=lambda span: (
                    abs(stripes[span[0]].left + stripes[span[1]].right - box.left - box.right)
                    - em * (span[1] - span[0])
                ),
            )
        cell.column, cell.end_column = first, last + 1
        row |= dict.fromkeys(range(first, last + 1), cell)


def _merge_down(rows: list[_Row], page: Page) -> None:
    """Where rules part the rows, one that stops short shows it. Elsewhere, a cell's height does."""
    heights = [_heights([*row.values()]) for row in rows]
    middles = [min(sum(_heights([one])) / 2 for one in row.values()) for row in rows]
    rules = [page.strokes.level(*pair) for pair in pairwise(middles)]
    if sum(map(bool, rules)) <= max(2, 0.7 * len(rules)):
        rules = [[] for _ in rules]  # Such a rule may only underline a sum.

    def is_open(cell: PrintedCell, under: int) -> bool:
        return not any(box.left < cell.lines[0].centre < box.right for box in rules[under])

    for number, (row, below) in enumerate(pairwise(rows)):
        for cell in dict.fromkeys(row.values()):
            span = range(cell.column, cell.end_column)
            lower = {below[column] for column in span if column in below}
            if rules[number]:
                is_merged = is_open(cell, number) and all(_is_rest(cell, one) for one in lower)
            else:
                is_merged = not lower and _reaches(cell, rows, heights, number + 1)
            if is_merged:
                cell.lines = cell.lines + [line for one in lower for line in one.lines]
                cell.end_row += 1
                below |= dict.fromkeys(span, cell)
    for number in reversed(range(len(rules))):
        for cell in dict.fromkeys(rows[number + 1].values()) if rules[number] else ():
            span = range(cell.column, cell.end_column)
            if is_open(cell, number) and rows[number].keys().isdisjoint(span):
                cell.row -= 1
                rows[number] |= dict.fromkeys(span, cell)


def _is_rest(cell: PrintedCell, lower: PrintedCell) -> bool:
    is_under = (cell.column, cell.end_column) == (lower.column, lower.end_column)
    return is_under and wraps_in_cell(cell.lines[-1], lower.lines[0])


def _reaches(
    cell: PrintedCell, rows: list[_Row], heights: list[tuple[float, float]], number: int
) -> bool:
    """Whether the cell runs into that row, or is centred on it and those above."""
    top, bottom = cell.lines[0].top, cell.lines[-1].bottom
    others = [one for one in rows[cell.row].values() if one is not cell]
    start = min(top, _heights(others)[0]) if others else top
    reach = 2 * _ALIGNED * cell.lines[0].size
    middle = sum(heights[number]) / 2
    return (
        bottom > middle
        or top + bottom > start + min(heights[number][1], middle + 1.5 * reach) - reach
    )
