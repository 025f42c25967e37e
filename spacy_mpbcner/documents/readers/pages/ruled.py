"""Find the tables whose cells have borders. tablers makes cells of a page's strokes."""

from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise, product
from statistics import median

from .grids import Grid, PrintedCell, in_reading_order
from .page import Box, Page, TextLine, box_around, level_rows
from .row_lines import rows_by_height
from .wrapping import is_figure, wraps_in_cell

_MOST_CROSSINGS = 50_000  # More make a drawing, and would take seconds.
_SNAP, _WIDEST_PADDING = 0.3, 1.0  # In font sizes.


def find_ruled(page: Page) -> list[Grid]:
    """Gives each line between borders its room. A table in a cell is that cell's."""
    if not page.lines or len(page.strokes.boxes) < 3:
        return []
    em = median(line.size for line in page.lines)
    grids: list[Grid] = []
    free = page.lines
    for boxes in sorted(_cell_boxes(page, _SNAP * em), key=lambda own: box_around(own).area):
        frame = _Frame(boxes)
        inside = [line for line in free if frame.take(line.centre, line.middle, line)]
        if not inside:
            continue
        frame.give_room(em)
        if frame.is_table():
            grids = [
                one for one in grids if not frame.take(one.box.left + em, one.box.top + em, one)
            ]
            grids.append(frame.as_grid(page))
        taken = set(inside)
        free = [line for line in free if line not in taken]
    return grids


def _cell_boxes(page: Page, snap: float) -> list[list[Box]]:
    level, upright = set(), set()
    for left, top, right, bottom in page.strokes.boxes:
        if right - left > bottom - top:
            level.add((left, (top + bottom) / 2, right, (top + bottom) / 2))
        else:
            upright.add(((left + right) / 2, top, (left + right) / 2, bottom))
    crossings = len({one[1] // snap for one in level}) * len({one[0] // snap for one in upright})
    if not 0 < crossings <= _MOST_CROSSINGS:
        return []
    import tablers  # It loads a pdfium of its own.

    for end, outermost in (1, min), (3, max):  # A page's end leaves a table open.
        y = outermost(one[end] for one in upright)
        xs = [one[0] for one in upright if abs(one[end] - y) < snap]
        level.add((min(xs), y, max(xs), y))
    tolerances = {
        f"{step}_{axis}_tolerance": snap
        for step, axis in product(("snap", "join", "intersection"), "xy")
    }
    found = tablers.find_tables(
        extract_text=False,
        horizontal_strategy="explicit",
        vertical_strategy="explicit",
        explicit_h_edges=[tablers.Edge("h", *one) for one in sorted(level)],
        explicit_v_edges=[tablers.Edge("v", *one) for one in sorted(upright)],
        include_single_cell=True,
        **tolerances,
    )
    return [[Box(*cell.bbox) for cell in table.cells] for table in found]


class _Frame:
    """Cells that hang together, and what stands in them."""

    def __init__(self, boxes: list[Box]) -> None:
        self._xs = xs = sorted({x for box in boxes for x in (box.left, box.right)})
        self._ys = ys = sorted({y for box in boxes for y in (box.top, box.bottom)})
        self._at: dict[tuple[int, int], PrintedCell] = {}
        self._cells = []
        for box in sorted(boxes, key=lambda box: box.area):
            row, end_row = bisect_left(ys, box.top), bisect_left(ys, box.bottom)
            column, end_column = bisect_left(xs, box.left), bisect_left(xs, box.right)
            cell = PrintedCell([], row, column, end_row, end_column)
            for position in product(range(row, end_row), range(column, end_column)):
                if self._at.setdefault(position, cell) is not cell:  # It is shaped like an L.
                    cell.end_row, cell.end_column = row + 1, column + 1
            self._cells.append(cell)
        self._cells.sort(key=lambda cell: (cell.row, cell.column))

    def take(self, x: float, y: float, content: TextLine | Grid) -> bool:
        cell = self._at.get((bisect_right(self._ys, y) - 1, bisect_right(self._xs, x) - 1))
        if cell and isinstance(content, Grid):
            cell.inner.append(content)
        elif cell and isinstance(content, TextLine):
            cell.lines.append(content)
        return cell is not None

    def give_room(self, em: float) -> None:
        walls = [
            (line, self._xs[cell.column], self._xs[cell.end_column])
            for cell in self._cells
            for line in cell.lines
        ]
        gaps = sorted(min(line.left - left, right - line.right) for line, left, right in walls)
        padding = min(max(gaps[len(gaps) // 10], 0), _WIDEST_PADDING * em)
        for line, left, right in walls:
            line.room = left + padding, right - padding
        for cell in self._cells:
            cell.lines = in_reading_order(cell.lines)

    def is_table(self) -> bool:
        """Not a box round text, nor a table with borders between only some of its columns."""
        filled = [cell.lines for cell in self._cells if cell.lines]
        crowded = sum(
            is_figure(last) and is_figure(line) and line.left > last.right
            for lines in filled
            for last, line in pairwise(lines)
        )
        return len(self._xs) > 2 and crowded < max(len(filled) / 5, 2)

    def as_grid(self, page: Page) -> Grid:
        """A band of the grid is several rows where they have no border between them."""
        bands: list[list[PrintedCell]] = [[] for _ in self._ys[1:]]
        for cell in self._cells:
            bands[cell.row].append(cell)
        parted = [_parted(band, page) for band in bands]
        firsts = [0, *accumulate(max(len(rows), 1) for rows in parted)]
        cells = []
        for band, rows, first in zip(bands, parted, firsts, strict=False):
            for cell in band:
                if rows and cell.end_row == cell.row + 1:
                    for number, row in enumerate(rows, first):
                        own = [line for line in cell.lines if line in row]
                        cells.append(
                            PrintedCell(own, number, cell.column, number + 1, cell.end_column)
                        )
                else:
                    cell.row, cell.end_row = first, firsts[cell.end_row]
                    cells.append(cell)
        cells.sort(key=lambda cell: (cell.row, cell.column))
        return Grid(cells, self._xs, Box(self._xs[0], self._ys[0], self._xs[-1], self._ys[-1]))


def _parted(band: list[PrintedCell], page: Page) -> list[set[TextLine]]:
    own = [cell for cell in band if cell.end_row == cell.row + 1]
    lists = [
        cell
        for cell in own
        if any(b.top > a.middle and not wraps_in_cell(a, b) for a, b in pairwise(cell.lines))
    ]
    figures = [len(cell.lines) for cell in lists if all(map(is_figure, cell.lines))]
    if not figures or (len(lists) < 2 and max(figures) < 3) or any(cell.inner for cell in own):
        return []
    columns = {line: (cell.column, cell.end_column) for cell in own for line in cell.lines}
    return [set(row) for row in rows_by_height(level_rows(columns, 0.3), columns, page)]
