"""Read a workbook in the old binary format, with xlrd, which tells of formats and hidden rows."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import olefile
import xlrd
from xlrd.formatting import std_format_strings

from ...core.errors import MpbcnerError
from ..runs import Look
from ..text import Block
from .formats import BUILT_IN, EPOCH, EPOCH_1904, show_number
from .sheet import PASSWORD, TRUTH, WHITE, Font, Reading, Sheet, Style

_SCRIPTS = {1: Look.RAISED, 2: Look.LOWERED}
_SOLID = 1


def read_old_workbook(content: bytes, notes: list[str], with_hidden: bool) -> Iterator[Block]:
    try:
        book = xlrd.open_workbook(
            file_contents=_workbook_stream(content),
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
        )
    except xlrd.XLRDError as error:
        raise MpbcnerError(PASSWORD) if "encrypted" in str(error) else error from None
    reading, fonts = Reading(with_hidden), [_font(book, font) for font in book.font_list]
    styles = [_style(book, one, fonts) for one in book.xf_list]
    for index in range(book.nsheets):
        source = book.sheet_by_index(index)
        sheet = Sheet(source.name, bool(source.visibility), reading)
        _fill(sheet, source, styles, fonts)
        book.unload_sheet(index)
        yield from sheet.blocks()
    notes += reading.notes()


def _workbook_stream(content: bytes) -> bytes:
    """xlrd refuses a wrapping that is written loosely, and never leaves one that is damaged."""
    with olefile.OleFileIO(io.BytesIO(content)) as wrapping:
        name = "Workbook" if wrapping.exists("Workbook") else "Book"
        stream = wrapping.openstream(name).read()
        if not stream or len(stream) < wrapping.get_size(name):
            raise ValueError("its sheets are cut off")
    return stream


def _fill(sheet: Sheet, source: Any, styles: list[Style], fonts: list[Font]) -> None:
    sheet.hidden_rows = {n for n, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {
        n for n, column in source.colinfo_map.items() if column.hidden or not column.width
    }
    sheet.merges = [(range(*one[:2]), range(*one[2:])) for one in source.merged_cells]
    epoch = EPOCH_1904 if source.book.datemode else EPOCH
    for row in range(source.nrows):
        for column, value in enumerate(source.row_values(row)):
            if value == "":
                continue
            cell = row, column
            kind, index = source.cell_type(*cell), source.cell_xf_index(*cell)
            style = styles[index] if index < len(styles) else Style()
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
            elif (shown := show_number(value, style.code, epoch)) or value:
                sheet.add_value(cell, shown, style)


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
    return Style(code, font, (fill or "pattern") if back.fill_pattern else WHITE)


def _colour(book: Any, index: int) -> str:
    return bytes(book.colour_map.get(index) or ()).hex().upper()
