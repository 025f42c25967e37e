"""Open a table of rules."""

import csv
from collections.abc import Iterator
from pathlib import Path

from ...core.errors import warn
from ...core.messages import Message
from ...corpus.formats.texts.table import DELIMITERS, broken
from ...corpus.source import ReadOptions, open_source
from ...documents import is_document, read_sheets
from ...register.marking.rule_set import RuleSet
from ...register.marking.rule_table import RuleRow, is_header, read_rules


def read_rule_file(path: Path) -> RuleSet:
    """A workbook, or a CSV file."""
    if is_document(path):
        return read_rules(_sheet_rows(path), path.name)
    with open_source(path, ReadOptions()) as source:
        rows = ((mark, line.split(mark)) for line in source.head for mark in DELIMITERS)
        mark = next((mark for mark, cells in rows if is_header(cells)), ",")
        reader = csv.reader(source.raw_lines(), delimiter=mark, skipinitialspace=True, strict=True)
        try:
            return read_rules(
                ((Message("corpus:row", number=n), row) for n, row in enumerate(reader, 1)),
                path.name,
            )
        except csv.Error as error:
            raise broken(error) from None


def _sheet_rows(path: Path) -> Iterator[RuleRow]:
    """Of every sheet that has the header."""
    notes: list[Message] = []
    sheets = read_sheets(path, notes, with_hidden=True)
    for note in notes:
        warn("core:at", place=path, cause=note)
    for name, rows in sheets.items():
        first = next((n for n, cells in enumerate(rows) if is_header(cells)), None)
        if first is None:
            warn("corpus:rule_sheet_skipped", path=path, name=name)
            continue
        sheet = Message("corpus:sheet", name=name)
        for n in range(first, len(rows)):
            row = Message("corpus:row", number=n + 1)
            yield (
                Message("core:within", outer=sheet, inner=row) if len(sheets) > 1 else row,
                rows[n],
            )
