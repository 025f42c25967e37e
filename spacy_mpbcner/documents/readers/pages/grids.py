"""A table as it is printed, and how its parts on several pages make one."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise
from operator import attrgetter

from ...text import CELL_BREAK, Cell, Content, Table
from ..widths import is_wide
from .page import Box, TextLine, level_rows
from .paragraphs import as_paragraph
from .wrapping import ENDED, is_figure, is_prose, wraps_in_cell

_ROW = attrgetter("row")
_DEEPEST_HEADER = 6


@dataclass(slots=True, eq=False)
class PrintedCell:
    """`end_row` and `end_column` are the first that it does not cover."""

    lines: list[TextLine]
    row: int
    column: int
    end_row: int
    end_column: int
    inner: list["Grid"] = field(default_factory=list)

    @property
    def wording(self) -> str:
        return "".join("".join(line.text for line in self.lines).split())


@dataclass(eq=False)
class Grid:
    cells: list[PrintedCell]  # Row by row, empty ones too. Each has its lines in reading order.
    edges: list[float]  # Of its columns, from left to right.
    box: Box

    @property
    def height(self) -> int:
        return max(cell.end_row for cell in self.cells)

    def lines(self) -> list[TextLine]:
        inner = (line for cell in self.cells for grid in cell.inner for line in grid.lines())
        return [*(line for cell in self.cells for line in cell.lines), *inner]


def in_reading_order(lines: list[TextLine]) -> list[TextLine]:
    return [*chain.from_iterable(level_rows(lines))] if lines[1:] else lines


class LongTable:
    """A grid, and those that go on with it on later pages."""

    def __init__(self, first: Grid) -> None:
        self._cells, self._edges, self._height = first.cells, first.edges, first.height
        self._foot = self._at_foot(first.cells)

    def extend(self, grid: Grid, em: float) -> bool:
        """Says whether `grid`, at the head of the next page, is more of this table."""
        numbers = self._columns_of(grid, em)
        if numbers is None:
            return False
        rows = _rows(grid.cells)
        repeated = self._repeated(rows)
        cells = [cell for cell in grid.cells if cell.row >= repeated]
        top = [cell for cell in cells if cell.row == repeated]
        facing = [(self._foot.get(numbers[cell.column]), cell) for cell in top]
        if not repeated and _is_another_header(facing):
            return False
        for cell in cells:
            cell.column, cell.end_column = numbers[cell.column], numbers[cell.end_column]
        pairs = [(one, cell) for one, cell in facing if one and one.end_column == cell.end_column]
        is_cut = len(pairs) == len(facing) and _is_cut_row(pairs)
        shift = self._height - repeated - is_cut
        joined = {cell: above for above, cell in pairs if is_cut or _is_cut_span(above, cell)}
        for cell in cells:
            cell.row, cell.end_row = cell.row + shift, cell.end_row + shift
            if above := joined.get(cell):
                above.lines, above.end_row = above.lines + cell.lines, cell.end_row
                above.inner += cell.inner
            else:
                self._cells.append(cell)
        if cells:
            self._height = max(cell.end_row for cell in cells)
            self._foot = self._at_foot(joined.get(cell, cell) for cell in cells)
        return True

    def _at_foot(self, cells: Iterable[PrintedCell]) -> dict[int, PrintedCell]:
        return {cell.column: cell for cell in cells if cell.end_row == self._height}

    def _columns_of(self, grid: Grid, em: float) -> list[int] | None:
        """Which of this table's edges each of the grid's is. Facing pages have other margins."""
        moved = [edge - grid.edges[0] + self._edges[0] for edge in grid.edges]
        if len(moved) > len(self._edges) and (own := _found_in(moved, self._edges, em)):
            if own[-1] != len(moved) - 1:
                return None
            for cell in self._cells:  # Its rows so far were merged across some of the edges.
                cell.column, cell.end_column = own[cell.column], own[cell.end_column]
            self._edges, self._foot = moved, self._at_foot(self._foot.values())
        numbers = _found_in(self._edges, moved, em)
        return numbers if numbers and numbers[-1] == len(self._edges) - 1 else None

    def _repeated(self, rows: list[list[PrintedCell]]) -> int:
        """How many of the rows are the header again. A row of figures may only look the same."""
        head = _rows(self._cells[: _DEEPEST_HEADER * len(self._edges)])
        count = 0
        for ours, theirs in zip(head, rows, strict=False):
            words = [[one.wording for one in row if one.lines] for row in (ours, theirs)]
            if words[0] != words[1] or (count and any(map(_holds_figure, theirs))):
                break
            count = theirs[0].row + 1
        return count

    def as_table(self) -> Table:
        return Table(
            [
                Cell(
                    content, one.row, one.column, one.end_row - one.row, one.end_column - one.column
                )
                for one in self._cells
                if (content := _content(one))
            ]
        )


def _rows(cells: list[PrintedCell]) -> list[list[PrintedCell]]:
    return [[*row] for _, row in groupby(cells, _ROW)]


def _found_in(edges: list[float], wanted: list[float], em: float) -> list[int] | None:
    numbers = [bisect_left(edges, edge - em / 2) for edge in wanted]
    pairs = zip(numbers, wanted, strict=True)
    is_found = all(at < len(edges) and edges[at] < edge + em / 2 for at, edge in pairs)
    return numbers if is_found and len(set(numbers)) == len(numbers) else None


def _holds_figure(cell: PrintedCell) -> bool:
    return bool(cell.lines) and all(map(is_figure, cell.lines))


def _is_another_header(facing: list[tuple[PrintedCell | None, PrintedCell]]) -> bool:
    """Whether it is a full row of words under figures."""
    return (
        all(cell.lines and not _holds_figure(cell) for _, cell in facing)
        and sum(bool(one and _holds_figure(one)) for one, _ in facing) > len(facing) / 3
        and len(facing) > 1
    )


def _is_cut_row(pairs: list[tuple[PrintedCell, PrintedCell]]) -> bool:
    """Whether the lower cells are the rest of the upper ones."""
    ends = [(one.lines[-1], cell.lines[0]) for one, cell in pairs if one.lines and cell.lines]
    if not ends or any(cell.end_row - cell.row > 1 for _, cell in pairs if cell.lines):
        return False
    unwrapped = [a for a, b in ends if ENDED.search(a.text) or not wraps_in_cell(a, b)]
    if unwrapped:
        # The page may end between two paragraphs of a cell. The row's name does not come again.
        is_text = all(is_prose(last) or ENDED.search(last.text) for last in unwrapped)
        return is_text and bool(pairs[0][0].lines) and not pairs[0][1].lines
    # A full row of short cells may only happen to be as wide as its columns.
    return len(ends) < sum(bool(one.lines or cell.lines) for one, cell in pairs) or all(
        is_prose(last) for last, _ in ends
    )


def _is_cut_span(above: PrintedCell, below: PrintedCell) -> bool:
    """Whether they are one cell that is merged down over the page's end."""
    is_merged = above.end_row - above.row > 1 or below.end_row - below.row > 1
    if not (above.lines and below.lines):
        return is_merged and bool(above.lines or below.lines)
    last = above.lines[-1]
    is_full = above.end_row - above.row > 1 and is_prose(last) and not ENDED.search(last.text)
    return is_full and wraps_in_cell(last, below.lines[0])


def _content(cell: PrintedCell) -> list[Content]:
    if not cell.inner:
        return _paragraphs(cell.lines)
    content: list[Content] = []
    lines = cell.lines
    for grid in sorted(cell.inner, key=lambda grid: grid.box.top):
        count = sum(line.middle < grid.box.top for line in lines)
        content += [*_paragraphs(lines[:count]), LongTable(grid).as_table()]
        lines = lines[count:]
    return content + _paragraphs(lines)


def _paragraphs(lines: list[TextLine]) -> list[Content]:
    if not lines:
        return []
    runs, apart = [[lines[0]]], {}
    for last, line in pairwise(lines):
        if line.left > last.left and abs(line.middle - last.middle) < last.size / 2:
            is_spread = is_wide(last.text[-1]) and is_wide(line.text[0])
            apart[line] = " " if is_spread or len(last.text) < 3 > len(line.text) else CELL_BREAK
        elif not wraps_in_cell(last, line):
            runs.append([])
        runs[-1].append(line)
    return [as_paragraph(run, apart) for run in runs]
