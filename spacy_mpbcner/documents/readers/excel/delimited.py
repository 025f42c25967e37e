"""Read delimited text as Excel opens it: a CSV, or a web system's "xls"."""

import csv
import io
import re

from ....core.errors import MpbcnerError
from ...text import Table
from .sheet import Sheet, Style, WorkbookTally

# Banks put a tab beside a comma, to keep an account's number as text.
_DELIMITERS = {
    "\t": re.compile(r'[^,"\s]\t+[^,"\s]|"\t"'),
    ";": re.compile(";"),
    ",": re.compile(","),
}
_KEPT_AS_TEXT = re.compile(r'="(.*)"')


def read_delimited(text: str, name: str, *, is_sure: bool) -> Table:
    """Unless it `is_sure` to be a table, a text that does not look like one is refused."""
    # A line of prose has commas too, so they part cells only where most lines have them.
    lines = text[:100_000].splitlines()
    counts = {one: sum(map(bool, map(seen.search, lines))) for one, seen in _DELIMITERS.items()}
    delimiter = max(counts, key=counts.__getitem__)
    if not (is_sure or counts["\t"] or 2 * counts[delimiter] > max(len(lines), 2)):
        raise MpbcnerError("files:unknown_kind")
    sheet = Sheet(name, False, WorkbookTally(with_hidden=False))
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.add_text((row, column), [(_KEPT_AS_TEXT.sub(r"\1", cell.strip()), None)], Style())
    return sheet.table()
