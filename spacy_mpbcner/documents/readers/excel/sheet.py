"""A sheet's cells, and which of them it shows."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from ....core.blocks import Place
from ....core.meaning import Caveat
from ....core.messages import Message
from ... import limits
from ...text import Cell, Paragraph, Table
from ..colours import WHITE, is_red, look_alike
from ..counting import LeftOut
from ..runs import UNSEEN, Look, Run, caveat_of, has_unseen, join_runs
from ..symbols import in_font
from .formats import EPOCH, show_number, show_text, show_whole, stored_figure, turns_red

TRUTH = ("FALSE", "TRUE")
COLUMNS = 16_384

Address = tuple[int, int]  # Its row and column, from 0.


class Font(NamedTuple):
    name: str = ""
    look: Look = Look.PLAIN
    colour: str = ""

    def run(self, text: str) -> Run:
        return Run(in_font(text, self.name), self.look, is_red(self.colour))


class Style(NamedTuple):
    code: str = ""  # The number format.
    font: Font = Font()
    fill: str = WHITE
    spreads: bool = False  # It is centred across the empty cells to its right that say so too.

    def swallows(self, font: Font) -> bool:
        return look_alike(font.colour, self.fill) and "[" not in self.code  # As in [Red].


@dataclass
class WorkbookTally:
    """What the sheets of one workbook share."""

    with_hidden: bool  # Whether hidden rows, columns, sheets and digits are read.
    left_out: LeftOut = field(default_factory=LeftOut)
    cells: int = 0
    uncalculated: list[str] = field(default_factory=list)

    def notes(self) -> list[Message]:
        notes = self.left_out.notes(Message("office:show_in_excel"))
        if cells := self.uncalculated:
            notes.append(Message("office:uncalculated", count=len(cells), first=cells[0]))
        return notes


class Sheet:
    """Holds the filled cells until the file has said what is merged, which it does last."""

    def __init__(self, name: str, is_hidden: bool, tally: WorkbookTally) -> None:
        self.name, self._tally = name, tally
        self.is_hidden = is_hidden and not tally.with_hidden
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.merges: list[tuple[range, range]] = []
        self.has_other_fills = False  # Such as a table's style, which no cell tells of.
        self._rows: dict[int, dict[int, str]] = {}
        self._spreading: set[Address] = set()
        self._cut: set[Address] = set()
        self._blending: set[Address] = set()
        self._red: set[Address] = set()
        self._stored: dict[Address, str] = {}

    def add_text(
        self, cell: Address, runs: Sequence[tuple[str, Font | None]], style: Style
    ) -> None:
        """A run with no font of its own has the cell's."""
        own = [(font or style.font).run(text) for text, font in runs]
        text = join_runs(own)
        shown = text and show_text(text, style.code)
        blends_in = all(style.swallows(font or style.font) for part, font in runs if part)
        self._add(cell, shown, has_unseen(own) or bool(text and not shown), blends_in)
        if caveat_of(own):
            self._red.add(cell)

    def add_number(
        self, cell: Address, number: float, style: Style, epoch: datetime = EPOCH
    ) -> None:
        show = show_whole if self._tally.with_hidden else show_number
        if (shown := show(number, style.code, epoch)) or number:
            self.add_value(cell, shown, style)
        if stored := stored_figure(number, style.code, shown):
            self._stored[cell] = stored
        if is_red(style.font.colour) or turns_red(style.code):
            self._red.add(cell)

    def add_value(self, cell: Address, shown: str, style: Style) -> None:
        """With nothing `shown`, its format hides it."""
        is_cut = not shown or style.font.look in UNSEEN
        self._add(cell, "" if is_cut else shown, is_cut, style.swallows(style.font))

    def add_style(self, cell: Address, style: Style) -> None:
        """Of any cell, also an empty one."""
        if style.spreads:
            self._spreading.add(cell)

    def add_uncalculated(self, cell: Address) -> None:
        if not self.hides(cell):
            self._tally.uncalculated.append(f"{self.name}!{xl_rowcol_to_cell(*cell)}")

    def _add(self, cell: Address, text: str, is_cut: bool, blends_in: bool) -> None:
        if text or is_cut:
            self._tally.cells += 1
            limits.refuse_past(limits.CELLS, self._tally.cells, "files:filled_cells")
            self._rows.setdefault(cell[0], {})[cell[1]] = text
            if is_cut:
                self._cut.add(cell)
            if blends_in and text.strip():
                self._blending.add(cell)

    def hides(self, cell: Address) -> bool:
        in_hidden = cell[0] in self.hidden_rows or cell[1] in self.hidden_columns
        return self.is_hidden or (in_hidden and not self._tally.with_hidden)

    def table(self) -> Table:
        in_view = self._merge()
        blending = set() if self.has_other_fills else self._blending
        spans = {
            (down.start, across.start): (len(down), len(across)) for down, across in self.merges
        }
        # A merge may take in a whole row or column, far past anything that is filled.
        height = 1 + max(self._rows, default=0)
        width = 1 + max(map(max, self._rows.values()), default=0)
        cells = []
        for row in sorted(self._rows):
            for column, text in sorted((filled := self._rows.pop(row)).items()):
                cell = row, column
                place: Place = {"sheet": self.name, "cell": xl_rowcol_to_cell(*cell)}
                is_unseen = (self.hides(cell) and cell not in in_view) or cell in blending
                if is_unseen or cell in self._cut:
                    self._tally.left_out.add(place)
                if text and not is_unseen:
                    down, across = spans.get(cell) or (1, self._spread(cell, filled))
                    own = max(min(down, height - row), 1), max(min(across, width - column), 1)
                    caveat: Caveat | None = "red" if cell in self._red else None
                    line = Paragraph(text, place, caveat=caveat, stored=self._stored.get(cell, ""))
                    cells.append(Cell([line], *cell, *own))
        return Table(cells)

    def _spread(self, cell: Address, filled: Container[int]) -> int:
        (row, column), count = cell, 1
        if cell in self._spreading:
            while (row, column + count) in self._spreading and column + count not in filled:
                count += 1
        return count

    def _merge(self) -> set[Address]:
        """Empty the cells under a merged one. It shows for as long as any part of it does."""
        numbers, in_view, steps = sorted(self._rows), set(), 0
        for rows, columns in self.merges:
            first = rows.start, columns.start
            shown = self._rows.get(rows.start, {}).get(columns.start)
            for row in numbers[bisect_left(numbers, rows.start) : bisect_left(numbers, rows.stop)]:
                cells = self._rows[row]
                fewer = columns if len(columns) < len(cells) else [*cells]
                steps += len(fewer)
                for column in fewer:
                    if column in columns and column in cells and (row, column) != first:
                        if cells[column] != shown:
                            self._cut.add((row, column))
                        cells[column] = ""
            if shown and self.hides(first) and not self.is_hidden:
                steps += min(len(rows), len(self.hidden_rows)) + len(columns)
                if not (
                    self.hidden_rows.issuperset(rows) or self.hidden_columns.issuperset(columns)
                ):
                    in_view.add(first)
            limits.refuse_past(limits.TABLE_CELLS, steps, "files:merged_cells")
        return in_view
