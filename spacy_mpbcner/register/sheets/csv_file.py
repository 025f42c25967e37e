"""One mention a row, as CSV. A user's text never becomes a formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain

from .entries import MENTION_COLUMNS, Entry, SheetCell, SheetRow, mention_row
from .words import in_words

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_lines(entries: Iterable[Entry], lang: str) -> Iterator[str | bytes]:
    head: SheetRow = [in_words(lang, column) for column in MENTION_COLUMNS]
    rows = (mention_row(entry, one, lang) for entry in entries for one in entry.mentions)
    return rows_as_csv(head, rows)


def rows_as_csv(head: SheetRow, rows: Iterable[SheetRow]) -> Iterator[str | bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel reads the system's old encoding.
    for row in chain([head], rows):
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_defused, row))
        yield line.getvalue()


def _defused(cell: SheetCell) -> SheetCell:
    """CSV has no types, so an apostrophe is all that keeps such a cell text."""
    if isinstance(cell, Decimal):
        return float(cell) if cell % 1 else int(cell)
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
