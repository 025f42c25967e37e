"""Write the result: a workbook whose cells lead to their evidence, or a CSV file."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import cache, partial
from itertools import islice
from typing import Any
from unicodedata import east_asian_width

from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from ...core.errors import MpbcnerError, warn
from ...core.messages import Message
from ..sheets.csv_file import rows_as_csv
from ..sheets.entries import Entry, SheetRow
from ..sheets.words import in_words
from ..sheets.workbook import DOUBT_COLOUR, HEAD_COLOUR, ROWS_IN_A_SHEET, book_bytes, storable
from .column_formats import Shown
from .result import Line, Quote, Result, ResultCell

_LINKS_IN_A_SHEET, _LONGEST_TIP = 65_530, 255
_LINES_MEASURED, _NARROWEST, _WIDEST, _NOTE_WIDTH = 200, 8, 56, 64
_OWN_COLOUR, _FOUND_COLOUR = "#F2F2F2", "#B3261E"
_EVERY_CELL = {"valign": "top", "border": 1, "border_color": "#D0D0D0"}
_EVIDENCE_WIDTHS, _LINE_HEIGHT, _HIGHEST = (8, 20, 20, 32, 80, 20, 22), 16, 409
_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CONTEXT_AT = 4
_EMPTY = ResultCell(Shown(""))


def result_csv(result: Result, entries: Iterable[Entry]) -> Iterator[str | bytes]:
    def row(line: Line) -> SheetRow:
        shown = (one.shown for one in _cells(result, line))
        return [
            Decimal(text) if _PLAIN.fullmatch(text) and stored else text
            for text, stored, _ in shown
        ]

    with result.lines(entries) as lines:
        yield from rows_as_csv([*result.headings()], map(row, lines))


def result_bytes(result: Result, entries: Iterable[Entry]) -> Iterator[bytes]:
    with result.lines(entries) as lines:
        yield from table_bytes(result, lines)


def table_bytes(result: Result, lines: Iterable[Line]) -> Iterator[bytes]:
    """It goes through `lines` twice."""
    return book_bytes(lambda book: _ResultWriter(book, result).write(lines))


def _cells(result: Result, line: Line) -> list[ResultCell]:
    own = [line.cells.get(one.name, _EMPTY) for one in result.table.columns]
    return result.arranged(own, ResultCell(Shown(line.document)), ResultCell(Shown(line.note)))


class _ResultWriter:
    def __init__(self, book: Any, result: Result) -> None:
        self._result, self._lang = result, result.language
        self._format = partial(cache(lambda **own: book.add_format(own)), **_EVERY_CELL)
        self._table = book.add_worksheet(Message("sheet:table").words(self._lang))
        self._evidence = book.add_worksheet(Message("sheet:evidence").words(self._lang))
        self._links = self._quotes = 0

    def write(self, lines: Iterable[Line]) -> None:
        headings, number = self._result.headings(), 0
        first = [_cells(self._result, line) for line in islice(lines, _LINES_MEASURED)]
        widths = [
            _width([heading, *(cells[at].shown.text for cells in first)])
            for at, heading in enumerate(headings[:-1])
        ]
        self._begin(self._table, headings, [*widths, _NOTE_WIDTH])
        self._begin(self._evidence, self._evidence_headings(), _EVIDENCE_WIDTHS)
        for number, line in enumerate(lines, 1):
            if max(number, self._quotes) > ROWS_IN_A_SHEET - 4 * len(headings):
                raise MpbcnerError("sheet:too_many_rows", limit=ROWS_IN_A_SHEET)
            cells = _cells(self._result, line)
            _fit(self._table, number, [one.shown.text for one in cells], [*widths, _NOTE_WIDTH])
            # A spreadsheet takes what follows a # for a place in the file.
            if (way := self._result.link_to(line.document)) and "#" not in str(way):
                self._add_link(number, self._result.table.document_position, f"external:{way}")
            for at, cell in enumerate(cells):
                is_amber = bool(cell.reasons or (at == len(widths) and line.note))
                colour = DOUBT_COLOUR if is_amber else _OWN_COLOUR if line.is_own else None
                if cell.quote or cell.rivals:
                    self._explain(number, at, cell)
                    self._add_evidence(xl_rowcol_to_cell(number, at), line, headings[at], cell)
                self._write(number, at, cell.shown, {"bg_color": colour} if colour else {})
        self._table.autofilter(0, 0, number, len(widths))
        if self._links > _LINKS_IN_A_SHEET:
            warn("sheet:too_many_links", limit=_LINKS_IN_A_SHEET)

    def _evidence_headings(self) -> list[str]:
        own = Message("sheet:cell"), Message("sheet:column"), Message("sheet:filled_in")
        cell, column, filled = (one.words(self._lang) for one in own)
        words = ("document", "context", "place", "heading")
        document, *rest = (in_words(self._lang, one) for one in words)
        return [cell, document, column, filled, *rest]

    def _begin(self, page: Any, headings: list[str], widths: Iterable[int]) -> None:
        page.freeze_panes(1, 0)
        page.repeat_rows(0)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        look = self._format(bold=True, bg_color=HEAD_COLOUR, text_wrap=True)
        for at, (heading, width) in enumerate(zip(headings, widths, strict=True)):
            page.set_column(at, at, width)
            page.write_string(0, at, storable(heading), look)

    def _add_link(self, row: int, column: int, target: str, tip: str = "") -> None:
        """The cell is written afterwards, and keeps the link."""
        self._links += 1
        if self._links <= _LINKS_IN_A_SHEET:
            self._table.write_url(row, column, storable(target), None, " ", tip[:_LONGEST_TIP])

    def _explain(self, row: int, column: int, cell: ResultCell) -> None:
        if cell.reasons:
            rivals = (f"{self._as_rival(one)}\n{_in_short(one)}" for one in cell.rivals)
            parts = filter(None, (cell.reasons, cell.quote and _in_short(cell.quote), *rivals))
            size = {"width": 460, "height": 50 + 95 * (bool(cell.quote) + len(cell.rivals))}
            self._table.write_comment(row, column, storable("\n\n".join(parts)), size)
        if cell.quote:
            target = f"internal:{quote_sheetname(self._evidence.name)}!A{self._quotes + 2}"
            self._add_link(row, column, target, storable(cell.reasons or _in_short(cell.quote)))

    def _write(self, row: int, column: int, shown: Shown, look: dict[str, Any]) -> None:
        text, stored, code = shown
        if isinstance(stored, date):
            self._table.write_datetime(row, column, stored, self._format(num_format=code, **look))
        elif stored is not None:
            self._table.write_number(row, column, stored, self._format(num_format=code, **look))
        elif text:
            self._table.write_string(row, column, storable(text), self._format(text_wrap=1, **look))
        elif look:
            self._table.write_blank(row, column, None, self._format(**look))

    def _add_evidence(self, address: str, line: Line, column: str, cell: ResultCell) -> None:
        for quote in filter(None, (cell.quote, *cell.rivals)):
            self._quotes += 1
            is_rival, (before, own, after) = quote is not cell.quote, map(storable, quote.words)
            is_amber = cell.reasons and not is_rival
            look = self._format(text_wrap=1, **({"bg_color": DOUBT_COLOUR} if is_amber else {}))
            text = self._as_rival(quote) if is_rival else quote.text
            texts = (
                address,
                line.document,
                column,
                text,
                _in_context(quote),
                quote.place,
                quote.heading,
            )
            _fit(self._evidence, self._quotes, texts, _EVIDENCE_WIDTHS)
            for at, one in enumerate(texts):
                self._evidence.write_string(self._quotes, at, storable(one), look)
            found = self._format(bold=True, font_color=_FOUND_COLOUR)
            parts = f"{before}【", found, own or " ", f"】{after}"
            self._evidence.write_rich_string(self._quotes, _CONTEXT_AT, *parts, look)

    def _as_rival(self, quote: Quote) -> str:
        return Message("sheet:rival", text=quote.text).words(self._lang)


def _in_context(quote: Quote) -> str:
    return "{}【{}】{}".format(*quote.words)


def _in_short(quote: Quote) -> str:
    return "\n".join(filter(None, (quote.place, _in_context(quote))))


def _fit(page: Any, row: int, texts: Iterable[str], widths: Iterable[int]) -> None:
    """LibreOffice does not fit a row's height to its text by itself."""
    lines = max(
        sum(1 + _length(line) // (width - 1) for line in text.split("\n"))
        for text, width in zip(texts, widths, strict=True)
    )
    page.set_row(row, min(_LINE_HEIGHT * lines + 2, _HIGHEST))


def _length(text: str) -> int:
    return sum(1 + (east_asian_width(one) in "WF") for one in text)


def _width(texts: Iterable[str]) -> int:
    return min(max(max(map(_length, texts)) + 3, _NARROWEST), _WIDEST)
