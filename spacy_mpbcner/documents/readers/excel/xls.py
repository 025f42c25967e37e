"""Read a workbook in the old binary format, with xlrd, which tells of formats and hidden rows."""

import io
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import olefile
import xlrd
from xlrd.formatting import std_format_strings

from ....core.errors import MpbcnerError
from ....core.messages import Message
from ...text import Content
from ..colours import WHITE
from ..runs import Look
from .formats import BUILT_IN, EPOCH, EPOCH_1904
from .sheet import TRUTH, Address, Font, Sheet, Style, WorkbookTally

_SCRIPTS = {1: Look.RAISED, 2: Look.LOWERED}
_SOLID, _CENTRED_ACROSS = 1, 6
_FORMULA, _BEGIN, _WORKSHEET = 0x0006, 0x0809, b"\x10\0"
_NO_RESULTS = (bytes(8), b"\3\0\0\0\0\0\xff\xff")  # 0, and an empty text.


def read_old_workbook(content: bytes, notes: list[Message], with_hidden: bool) -> Iterator[Content]:
    stream = _workbook_stream(content)
    try:
        book = xlrd.open_workbook(
            file_contents=stream,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
        )
    except xlrd.XLRDError as error:
        raise MpbcnerError("files:password") if "encrypted" in str(error) else error from None
    tally, fonts = WorkbookTally(with_hidden), [_font(book, font) for font in book.font_list]
    styles = [_style(book, one, fonts) for one in book.xf_list]
    uncalculated = _uncalculated(stream)
    for index in range(book.nsheets):
        source = book.sheet_by_index(index)
        sheet = Sheet(source.name, bool(source.visibility), tally)
        _fill(sheet, source, styles, fonts, uncalculated.get(index, set()))
        book.unload_sheet(index)
        yield sheet.table()
    notes += tally.notes()


def _workbook_stream(content: bytes) -> bytes:
    """xlrd refuses a wrapping that is written loosely, and never leaves one that is damaged."""
    with olefile.OleFileIO(io.BytesIO(content)) as wrapping:
        name = "Workbook" if wrapping.exists("Workbook") else "Book"
        stream = wrapping.openstream(name).read()
        if not stream or len(stream) < wrapping.get_size(name):
            raise ValueError(Message("office:sheets_cut_off"))
    return stream


def _uncalculated(stream: bytes) -> dict[int, set[Address]]:
    """By worksheet. xlrd does not tell a formula from a value.

    A program that cannot calculate leaves every formula with no result, and says so nowhere.
    """
    found: dict[int, set[Address]] = {}
    at, index = 0, -1
    while at + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, at)
        if kind == _BEGIN:
            index += stream[at + 6 : at + 8] == _WORKSHEET
        elif kind == _FORMULA:
            if stream[at + 10 : at + 18] not in _NO_RESULTS:
                return {}
            found.setdefault(index, set()).add(struct.unpack_from("<HH", stream, at + 4))
        at += 4 + length
    return found


def _fill(
    sheet: Sheet, source: Any, styles: list[Style], fonts: list[Font], uncalculated: set[Address]
) -> None:
    sheet.hidden_rows = {n for n, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {
        n for n, column in source.colinfo_map.items() if column.hidden or not column.width
    }
    sheet.merges = [(range(*one[:2]), range(*one[2:])) for one in source.merged_cells]
    epoch = EPOCH_1904 if source.book.datemode else EPOCH
    for row in range(source.nrows):
        for column, value in enumerate(source.row_values(row)):
            cell = row, column
            kind, index = source.cell_type(*cell), source.cell_xf_index(*cell)
            style = styles[index] if index < len(styles) else Style()
            sheet.add_style(cell, style)
            if cell in uncalculated:
                sheet.add_uncalculated(cell)
            if value == "" or cell in uncalculated:
                continue
            if kind == xlrd.XL_CELL_TEXT:
                changes = [(0, None), *source.rich_text_runlist_map.get(cell, ()), (None, None)]
                runs = [
                    (value[start:end], None if font is None else fonts[font])
                    for (start, font), (end, _) in pairwise(changes)
                ]
                sheet.add_text(cell, runs, style)
            elif kind == xlrd.XL_CELL_BOOLEAN:
                sheet.add_value(cell, TRUTH[bool(value)], style)
            elif kind == xlrd.XL_CELL_ERROR:
                sheet.add_value(cell, xlrd.error_text_from_code.get(value, "#N/A"), style)
            else:
                sheet.add_number(cell, value, style, epoch)


def _font(book: Any, font: Any) -> Font:
    look = Look.STRUCK if font.struck_out else _SCRIPTS.get(font.escapement, Look.PLAIN)
    return Font(font.name, look, _colour(book, font.colour_index))


def _style(book: Any, style: Any, fonts: list[Font]) -> Style:
    key, back = style.format_key, style.background
    code = book.format_map[key].format_str if key in book.format_map else ""
    if not code or code == std_format_strings.get(key):  # xlrd's are those of American Excel.
        code = BUILT_IN.get(key, "")
    fill = _colour(book, back.pattern_colour_index) if back.fill_pattern == _SOLID else ""
    font = fonts[style.font_index] if style.font_index < len(fonts) else Font()
    spreads = style.alignment.hor_align == _CENTRED_ACROSS
    return Style(code, font, (fill or "pattern") if back.fill_pattern else WHITE, spreads)


def _colour(book: Any, index: int) -> str:
    return bytes(book.colour_map.get(index) or ()).hex().upper()
