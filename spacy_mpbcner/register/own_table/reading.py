"""Read the rows under a header, as people keep them: merged, with gaps, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...documents.readers.excel.formats import BUILT_IN, show_number
from ...documents.tables.heading_words import (
    NOTHING,
    SERIAL,
    find_holds,
    names_total,
    plain,
    read_figure,
)
from ...documents.text import FilledCell
from ..rows.user_table import UserColumn, UserRow, UserTable, answer_of
from .header import Grid, Header, find_document_heading, grid_of, read_header
from .typed_figures import split_figure

_DITTO = re.compile('同上|同前|〃|"|″|ditto', re.IGNORECASE)
_EXCEL_ERROR = re.compile(r"#?N/A|NaN|#[A-Z/0]+[!?]", re.IGNORECASE)
_EXPONENT = re.compile(r"-?\d(?:\.\d{1,15})?E[+-]\d\d", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"[2-6]\d{4}(?:\.\d+)?")  # From 1954 to 2091, as Excel counts days.
_PACKED_DAY = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)")


class _SheetLine(NamedTuple):
    """A cell that is merged down stands in each of its lines, and keeps its own `row`."""

    number: int
    cells: dict[int, FilledCell]


def read_table(sheets: dict[str, list[FilledCell]], notes: list[Message]) -> UserTable:
    """From the first sheet that has a column of documents. What is left out goes into `notes`."""
    grids = {name: grid for name, cells in sheets.items() if (grid := grid_of(cells))}
    if not grids:
        raise MpbcnerError("sheet:no_header")
    headings = {name: one for name, grid in grids.items() if (one := find_document_heading(grid))}
    name, *others = headings or [next(iter(grids))]
    grid, header = grids[name], read_header(grids[name], headings.get(name))
    if others and header.note is None:
        notes.append(Message("sheet:other_sheets", name=name, others=others))
    if not header.headings:
        raise MpbcnerError("sheet:no_header")
    lines = _without_totals([*_lines(grid, header)], header)
    if header.document is None and lines:
        raise MpbcnerError("sheet:no_document_column", headings=[*header.headings.values()])
    known = {*header.headings, header.document, header.note}
    if unheaded := sorted({column for line in lines for column in line.cells} - known):
        notes.append(Message("sheet:no_heading", columns=[*map(xl_col_to_name, unheaded)]))
    lines = _continued(lines, header, notes)
    columns = {
        at: UserColumn(heading, header.unit_of(heading) or _typed_unit(lines, at))
        for at, heading in header.headings.items()
    }
    rows = [_row(line, header, columns) for line in lines if _is_begun(line, header)]
    position = sum(column < (header.document or 0) for column in columns)
    return UserTable([*columns.values()], rows, header.document_heading, position)


def _lines(grid: Grid, header: Header) -> Iterator[_SheetLine]:
    reaching: dict[int, FilledCell] = {}
    for number in sorted(one for one in grid if one > header.last_row):
        cells = {at: one for at, one in reaching.items() if number < one.row + one.row_span}
        reaching = dict(sorted((cells | grid[number]).items()))
        if not _is_caption(reaching, header):
            yield _SheetLine(number, reaching)


def _is_caption(cells: dict[int, FilledCell], header: Header) -> bool:
    """A title between the rows, a footnote, a line for signatures, or the header again."""
    texts = [one.text for one in cells.values()]
    if header.document in cells and cells[header.document].text == header.document_heading:
        return True
    if len(texts) == 1 and any(one.column_span > 1 for one in cells.values()):
        return True
    return all(re.match(r"[^\W\d][^:：]{0,9}(?:：|:(?![\\/]))", one) for one in texts)


def _without_totals(lines: Sequence[_SheetLine], header: Header) -> list[_SheetLine]:
    kept: list[_SheetLine] = []
    sums: dict[int, Decimal] = {}
    for line in lines:
        own = {at: one.text for at, one in line.cells.items() if one.row == line.number}
        figures = {at: found[0] for at, text in own.items() if (found := read_figure(plain(text)))}
        words = [text for at, text in own.items() if at not in figures]
        is_bare_sum = len(kept) > 1 and not words and figures.items() <= sums.items()
        named = own.get(header.document) if header.document is not None else None
        if not (names_total(named) if named else is_bare_sum or any(map(names_total, words))):
            kept.append(line)
            sums |= {at: sums.get(at, 0) + figure for at, figure in figures.items()}
    return kept


def _continued(
    lines: Sequence[_SheetLine], header: Header, notes: list[Message]
) -> list[_SheetLine]:
    """A row that names no document is one more of the document above, as CSV saves merged cells.

    So are the columns that every such row leaves empty.
    """
    lines = [line for line in lines if header.document in line.cells or _is_begun(line, header)]
    unnamed = [line for line in lines if header.document not in line.cells]
    own_columns = {column for line in unnamed for column in line.cells} | {header.note}
    whole: list[_SheetLine] = []
    for number, cells in lines:
        above = whole[-1].cells if whole else {}
        if header.document not in cells:
            if not whole or whole[-1].number != number - 1:
                raise MpbcnerError("sheet:row_names_nothing", number=number + 1)
            cells = {at: one for at, one in above.items() if at not in own_columns} | cells
        dittos = [at for at in cells.keys() & above.keys() if _DITTO.fullmatch(cells[at].text)]
        whole.append(_SheetLine(number, cells | {at: above[at] for at in dittos}))
    if unnamed:
        notes.append(Message("sheet:rows_continue", count=len(unnamed), first=unnamed[0][0] + 1))
    return whole


def _is_begun(line: _SheetLine, header: Header) -> bool:
    """People number the rows, and list their files, before they fill anything in."""
    filled = header.headings.keys() & line.cells.keys()
    return not all(_is_serial(header.headings[at], line.cells[at].text) for at in filled)


def _is_serial(heading: str, text: str) -> bool:
    return UserColumn(heading).counts_rows and bool(SERIAL.fullmatch(text))


def _typed_unit(lines: Sequence[_SheetLine], column: int) -> str:
    """The unit that follows most of the column's figures."""
    figures = (split_figure(line.cells[column].text) for line in lines if column in line.cells)
    units = Counter(one.unit for one in figures if one)
    return next((unit for unit, count in units.items() if 2 * count > units.total()), "")


def _row(line: _SheetLine, header: Header, columns: dict[int, UserColumn]) -> UserRow:
    answers, typed = {}, {}
    for at, column in columns.items():
        if cell := line.cells.get(at):
            text = _as_figure(cell.text.removeprefix("'"))  # In CSV, that keeps a cell text.
            text = _as_date(text) if find_holds(column.name) == "date" else text
            if not (NOTHING.fullmatch(plain(text)) or _EXCEL_ERROR.fullmatch(text)):
                answers[column.name] = answer_of(text, column, xl_rowcol_to_cell(cell.row, at))
            # A sum that was merged over two rows must not be added up twice.
            is_sum = split_figure(text) and (column.unit or find_holds(column.name) != "label")
            if cell.row == line.number or not is_sum:
                typed[column.name] = text
    if all(_is_serial(name, one.text) for name, one in answers.items()):
        answers = {}
    document, note = (
        line.cells[at].text if at in line.cells else "" for at in (header.document, header.note)
    )
    return UserRow(document, answers, typed, line.number + 1, note)


def _as_figure(text: str) -> str:
    if _EXPONENT.fullmatch(text):
        return f"{Decimal(text):f}"
    return (
        usual if split_figure(usual := normalize("NFKC", text)) and text[-1].isdecimal() else text
    )


def _as_date(text: str) -> str:
    if _DAY_NUMBER.fullmatch(text):
        return show_number(float(text), BUILT_IN[14])
    return packed.expand(r"\1-\2-\3") if (packed := _PACKED_DAY.fullmatch(text)) else text
