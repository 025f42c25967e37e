"""Write the register as an Excel workbook. A user's text stays text."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from ...core.errors import MpbcnerError, warn
from ...documents.own_outputs import REGISTER_MARK
from .contents import RegisterSheet, sheets_of
from .entries import Entry, IsoDate, SheetCell

ROWS_IN_A_SHEET = 1_048_575
_COLUMNS_IN_A_SHEET = 16_384
_LONGEST_CELL = 32_767
_FIRST_DATE = "1900-03"  # Excel has no earlier year, and believes in 29 February 1900.
_AMOUNT = "#,##0.00######"
DOUBT_COLOUR, HEAD_COLOUR = "#FFE9B3", "#DDE5F0"


def workbook_bytes(entries: Iterable[Entry], lang: str) -> Iterator[bytes]:
    def fill(book: Any) -> None:
        writer = _SheetWriter(book)
        for sheet in sheets:
            writer.add(sheet)

    with sheets_of(entries, lang) as sheets:
        yield from book_bytes(fill)


def book_bytes(fill: Callable[[Any], None]) -> Iterator[bytes]:
    """`fill` writes each sheet row by row, since no earlier row is kept in memory."""
    from xlsxwriter import Workbook

    with (
        tempfile.TemporaryFile() as file,
        tempfile.TemporaryDirectory() as scratch,  # xlsxwriter leaves its files when it fails.
    ):
        with Workbook(
            file, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
        ) as book:
            book.set_custom_property(REGISTER_MARK, True)
            fill(book)
        file.seek(0)
        yield from iter(lambda: file.read(io.DEFAULT_BUFFER_SIZE), b"")


def storable(text: str) -> str:
    """An id or a file's name can hold half of a surrogate pair."""
    return text.encode("utf-8", "backslashreplace").decode()


class _SheetWriter:
    def __init__(self, book: Any) -> None:
        self._book, self._cut = book, 0
        self._format = cache(lambda **properties: book.add_format(properties))

    def add(self, sheet: RegisterSheet) -> None:
        """Rows past Excel's limit go on in a new sheet."""
        if len(sheet.columns) > _COLUMNS_IN_A_SHEET:
            raise MpbcnerError(
                "register:too_many_columns", count=len(sheet.columns), limit=_COLUMNS_IN_A_SHEET
            )
        page, pages, number = self._begin(sheet, sheet.name), 1, 0
        for row in sheet.rows:
            if number == ROWS_IN_A_SHEET:
                page.autofilter(0, 0, number, len(row) - 1)
                pages, number = pages + 1, 0
                page = self._begin(sheet, f"{sheet.name} {pages}")
                warn("register:further_sheet", sheet=page.name)
            number += 1
            is_doubtful = sheet.check is not None and row[sheet.check]
            look = {"bg_color": DOUBT_COLOUR} if is_doubtful else {}
            for column, cell in enumerate(row):
                self._write(page, number, column, cell, look)
        page.autofilter(0, 0, number, len(sheet.columns) - 1)
        if self._cut:
            warn("register:cells_cut", sheet=sheet.name, count=self._cut)
        self._cut = 0

    def _begin(self, sheet: RegisterSheet, name: str) -> Any:
        page = self._book.add_worksheet(name)
        page.freeze_panes(1, 0)
        page.repeat_rows(0)
        page.set_landscape()
        for column, (title, width) in enumerate(sheet.columns):
            page.set_column(column, column, width)
            self._write(page, 0, column, title, {"bold": True, "bg_color": HEAD_COLOUR})
        return page

    def _write(
        self, page: Any, row: int, column: int, cell: SheetCell, look: dict[str, Any]
    ) -> None:
        if isinstance(cell, IsoDate) and cell >= _FIRST_DATE:
            day = date(*[*map(int, cell.split("-")), 1, 1][:3])
            shown = self._format(num_format="yyyy-mm-dd"[: len(cell)], **look)
            page.write_datetime(row, column, day, shown)
        elif isinstance(cell, Decimal):
            page.write_number(row, column, float(cell), self._format(num_format=_AMOUNT, **look))
        elif isinstance(cell, int | float):
            page.write_number(row, column, cell, self._format(**look))
        elif cell:
            cell = storable(cell)
            self._cut += len(cell) > _LONGEST_CELL
            page.write_string(row, column, cell, self._format(**look))
        elif look:
            page.write_blank(row, column, None, self._format(**look))
