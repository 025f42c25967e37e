"""Where each cell of a Word table stands in its grid."""

from collections.abc import Iterator
from itertools import accumulate

from ...text import Cell, Content, Table
from ..office import Element, attribute
from .paragraph_runs import find
from .styles import is_on, value_at

# In twentieths of a point. A border that was dragged a little leaves a column too thin to see.
_THINNEST_COLUMN = 150


class WordGrid:
    def __init__(self, table: Element) -> None:
        self.rows = [row for row in find(table, {"tr"}) if row.find("{*}trPr/{*}del") is None]
        self._widths = [attribute(one, "w") for one in table.iterfind("{*}tblGrid/{*}gridCol")]
        self._cells: list[Cell] = []
        self._above: dict[int, int] = {}  # By column, the cell that a merge downwards adds to.

    def open_cells(self, number: int) -> Iterator[tuple[int, Element, list[Content]]]:
        """The row's cells that no other covers: each one's count from 1, and a list to fill."""
        row, cells, above = self.rows[number], self._cells, self._above
        is_header, self._above = is_on(row.find("{*}trPr/{*}tblHeader")), {}
        column = _count(row, "{*}trPr/{*}gridBefore", 0)
        for ordinal, cell in enumerate(find(row, {"tc"}), 1):
            width = _count(cell, "{*}tcPr/{*}gridSpan", 1)
            if _continues(cell, "vMerge") and column in above:
                index = self._above[column] = above[column]
                cells[index] = cells[index]._replace(row_span=number + 1 - cells[index].row)
            elif _continues(cell, "hMerge") and ordinal > 1:
                if cells and cells[-1].row == number:
                    cells[-1] = cells[-1]._replace(column_span=cells[-1].column_span + width)
            elif cell.find("{*}tcPr/{*}cellDel") is None:
                content: list[Content] = []
                self._above[column] = len(cells)
                cells.append(Cell(content, number, column, 1, width, is_header))
                yield ordinal, cell, content
            column += width

    def table(self) -> Table:
        """Without the columns that are too thin to see, unless a cell's text stands in one."""
        are_wide = (not one.isdecimal() or int(one) >= _THINNEST_COLUMN for one in self._widths)
        lines, cells = (
            [*accumulate(are_wide, initial=0)],
            [cell for cell in self._cells if cell.content],
        )
        if any(cell.column + cell.column_span >= len(lines) for cell in cells):
            return Table(cells)
        edges = [(lines[cell.column], lines[cell.column + cell.column_span]) for cell in cells]
        if any(left == right for left, right in edges):
            return Table(cells)
        return Table(
            [
                cell._replace(column=left, column_span=right - left)
                for cell, (left, right) in zip(cells, edges, strict=True)
            ]
        )


def _continues(cell: Element, merge: str) -> bool:
    """Whether the cell is merged into an earlier one, which hides what it holds."""
    mark = cell.find("{*}tcPr/{*}" + merge)
    return mark is not None and attribute(mark, "val") != "restart"


def _count(parent: Element, path: str, least: int) -> int:
    value = value_at(parent, path)
    return max(int(value), least) if value.isdecimal() else least
