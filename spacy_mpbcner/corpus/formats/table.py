"""Texts in one column of a CSV or TSV file. The other columns pass through."""

import csv
from collections.abc import Iterator

from ...core.entities import Record
from ..source import MAX_LINE_LENGTH, FileSource, RecordError

SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ",\t;"


def read(source: FileSource) -> Iterator[Record]:
    # The module's own limit on a cell is below our limit on a text.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    if not source.head:
        return
    column = source.options.column or "text"
    header: list[str] = []
    try:
        delimiter = _find_delimiter(source.head, column)
        for row in csv.reader(source.raw_lines(), delimiter=delimiter, strict=True):
            if not header and _holds(row, column):
                header = _name_columns(row, column)
            elif not header:
                source.note("rows above the header skipped", any(row))
            elif any(map(str.strip, row)) or len(row) == len(header) == 1:
                # Most tools write TSV without quoting, so a stray quote can swallow rows.
                joined = delimiter == "\t" and any("\n" in cell for cell in row)
                source.note("rows with a quoted cell over several lines", joined)
                yield _parse(row, header, column)
            else:
                source.note("rows with nothing in any cell skipped", len(row) > 1)
    except csv.Error as error:
        raise RecordError(f"the CSV is broken ({error}). Check the quotes up to here.") from None


def _holds(row: list[str], column: str) -> bool:
    return column.strip().casefold() in (cell.strip().casefold() for cell in row)


def _find_delimiter(head: list[str], column: str) -> str:
    first_rows = []
    for line in head:
        rows = {mark: next(csv.reader([line], delimiter=mark)) for mark in _DELIMITERS}
        for delimiter, row in rows.items():
            if _holds(row, column):
                return delimiter
        first_rows.append(max(rows.values(), key=len))
    widest = max(first_rows[:5], key=len)
    names = ", ".join(widest)[:300]
    raise RecordError(f"no column is named {column!r}. Give --column with one of: {names}.")


def _name_columns(row: list[str], column: str) -> list[str]:
    names = [column if _holds([cell], column) else cell.strip() for cell in row]
    if names.count(column) > 1:
        raise RecordError(f"two columns are named {column!r}. Rename one.")
    return [
        name if name and name not in names[:index] else f"{name or 'column'} {index + 1}"
        for index, name in enumerate(names)
    ]


def _parse(row: list[str], header: list[str], column: str) -> Record:
    if any(row[len(header) :]):
        raise RecordError(
            f"the row has {len(row)} cells, and the header {len(header)}. Put quotes around a "
            "text that holds the delimiter."
        )
    cells = dict(zip(header, row + [""] * (len(header) - len(row)), strict=False))
    return Record(cells.pop(column), [], cells)
