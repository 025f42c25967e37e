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
    _merge_down(rows, stripes, page)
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


def _merge_down(rows: list[_Row], stripes: list[Stripe], page: Page) -> None:
    """Where rules part the rows, one that stops short shows it. Elsewhere, a cell's height does."""
    heights = [_heights([*row.values()]) for row in rows]
    middles = [
        min((one.lines[0].top + one.lines[-1].bottom) / 2 for one in row.values()) for row in rows
    ]
    rules = [page.strokes.level(*middles[index : index + 2]) for index in range(len(rows) - 1)]
    is_ruled = sum(map(bool, rules)) > max(2, 0.7 * len(rules))
    for number, row in enumerate(rows[:-1]):
        below = rows[number + 1]
        for column, stripe in enumerate(stripes):
            x, cell = (stripe.left + stripe.right) / 2, row.get(column)
            if cell and (cell.column != column or cell.end_row > number + 1):
                continue
            span = range(column, cell.end_column if cell else column + 1)
            lower = {below[one] for one in span if one in below}
            if is_ruled and rules[number]:
                is_merged = not any(box.left < x < box.right for box in rules[number])
            else:
                is_merged = bool(cell and not lower and _reaches(cell, rows, heights, number + 1))
            if (
                is_merged
                and cell
                and all(
                    (one.column, one.end_column) == (span.start, span.stop)
                    and wraps_in_cell(cell.lines[-1], one.lines[0])
                    for one in lower
                )
            ):
                cell.lines = cell.lines + [line for one in lower for line in one.lines]
                cell.end_row += 1
                below |= dict.fromkeys(span, cell)
    for number in range(len(rows) - 1, 0, -1) if is_ruled else ():
        for cell in {one for one in rows[number].values() if one.row == number}:
            span, x = range(cell.column, cell.end_column), cell.lines[0].centre
            is_open = rules[number - 1] and not any(
                one.left < x < one.right for one in rules[number - 1]
            )
            if is_open and rows[number - 1].keys().isdisjoint(span):
                cell.row -= 1
                rows[number - 1] |= dict.fromkeys(span, cell)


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
