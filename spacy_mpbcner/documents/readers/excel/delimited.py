"""Read a text with tabs or commas as Excel opens it: a CSV, or a web system's "xls"."""

import csv
import io
import re

from ....core.errors import MpbcnerError
from ...text import Table
from .sheet import Sheet, Style, WorkbookTally

_KEPT_AS_TEXT = re.compile(r'="(.*)"')


def read_delimited(text: str, name: str, *, is_sure: bool) -> Table:
    """Unless it `is_sure` to be a table, a text that does not look like one is refused."""
    # A line of prose has commas too, so they part cells only where most lines have them.
    lines = text[:100_000].splitlines()
    has_commas = 2 * sum("," in line for line in lines) > max(len(lines), 2)
    has_tabs = re.search(r'[^,"\s]\t+[^,"\s]|"\t"', text[:100_000])
    if not (is_sure or has_tabs or has_commas):
        raise MpbcnerError("files:unknown_kind")
    sheet = Sheet(name, False, WorkbookTally(with_hidden=False))
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t" if has_tabs else ",")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.add_text((row, column), [(_KEPT_AS_TEXT.sub(r"\1", cell.strip()), None)], Style())
    return sheet.table()
