"""One entity a row, as CSV. A user's text never becomes a formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain

from ....core.entities import Record
from ...sink import Sink
from .findings import findings_of
from .sheets import MENTION_COLUMNS, Cell, mention_cells, say

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(records: Iterable[Record], sink: Sink) -> Iterator[str | bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel reads the system's old encoding.
    lang = sink.options.headers
    head: list[Cell] = [say(lang, column) for column in MENTION_COLUMNS]
    rows = (
        mention_cells(record, one, sink.count, lang)
        for record in records
        for one in findings_of(record)
    )
    for row in chain([head], rows):
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_defused, row))
        yield line.getvalue()


def _defused(cell: Cell) -> Cell:
    """CSV has no types, so an apostrophe is all that keeps such a cell text."""
    if isinstance(cell, Decimal):
        return float(cell) if cell % 1 else int(cell)
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
