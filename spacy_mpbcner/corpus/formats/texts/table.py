"""Texts in one column of a CSV or TSV file. The other columns pass through."""

import csv
from collections.abc import Iterator, Sequence

from ....core.blocks import Block
from ....core.entities import Record
from ....documents.inferring import infer_blocks
from ....documents.places import with_places
from ...source import FileSource, RecordError
from ..dialects import read_rows
from ..json_values import JsonObject, decode
from ..tools.label_studio import ANNOTATION_ID

SUFFIXES = (".csv", ".tsv")
DELIMITERS = ",\t;"


def is_label_studio(head: Sequence[str]) -> bool:
    return any(ANNOTATION_ID in line and "annotator" in line for line in head[:5])


def has_texts(source: FileSource) -> bool:
    return _find_delimiter(source.head[:5], source.options.column or "text") is not None


def read(source: FileSource) -> Iterator[Record]:
    column = source.options.column or "text"
    if is_label_studio(source.head):
        rows = (_with_regions(cells) for _, cells in _rows(source, ANNOTATION_ID))
        yield from read_rows(rows, source)
        return
    source.is_plain = True
    for number, cells in _rows(source, column) if source.head else ():
        is_guess = len(cells) > 1 and source.options.format is None
        source.note_spans("texts:rows_as_plain", is_guess)
        at, text = (number, [*cells].index(column)), cells.pop(column)
        yield Record(
            text, [], cells, blocks=_in_cell(text, source.sheet, *at) if source.sheet else ()
        )


def broken(error: csv.Error) -> RecordError:
    return RecordError("texts:broken_csv", error=error)


def _in_cell(text: str, sheet: str, row: int, column: int) -> list[Block]:
    from xlsxwriter.utility import xl_rowcol_to_cell

    cell = xl_rowcol_to_cell(row, column)
    return with_places(infer_blocks(text), [(0, {"sheet": sheet, "cell": cell})])


def _with_regions(cells: dict[str, str]) -> JsonObject:
    """Label Studio writes its regions as JSON in a cell, which is empty if there are none."""
    regions = {key: cell.strip() for key, cell in cells.items() if cell.strip().startswith('[{"')}
    return cells | {key: decode(cell, 0)[0] for key, cell in regions.items()}


def _rows(source: FileSource, column: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows below the header, which is the first to hold `column`, with their indices."""
    header: list[str] = []
    try:
        if (delimiter := _find_delimiter(source.head, column)) is None:
            rows = (_cells(line, mark) for line in source.head[:5] for mark in DELIMITERS)
            widest = max(rows, key=len)
            names = ", ".join(widest)[:300]
            raise RecordError("texts:no_such_column", column=repr(column), names=names)
        reader = csv.reader(source.raw_lines(), delimiter=delimiter, strict=True)
        for number, row in enumerate(reader):
            if not header and _holds(row, column):
                header = _name_columns(row, column)
            elif not header:
                source.note("texts:rows_above_header", any(row))
            elif any(map(str.strip, row)) or len(row) == len(header) == 1:
                # Most tools write TSV without quoting, so a stray quote can swallow rows.
                joined = delimiter == "\t" and any("\n" in cell for cell in row)
                source.note("texts:quoted_lines", joined)
                yield number, _name_cells(row, header)
            else:
                source.note("texts:empty_rows", len(row) > 1)
    except csv.Error as error:
        raise broken(error) from None


def _holds(row: list[str], column: str) -> bool:
    return column.strip().casefold() in (cell.strip().casefold() for cell in row)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter))


def _find_delimiter(head: Sequence[str], column: str) -> str | None:
    fitting = (mark for line in head for mark in DELIMITERS if _holds(_cells(line, mark), column))
    return next(fitting, None)


def _name_columns(row: list[str], column: str) -> list[str]:
    names = [column if _holds([cell], column) else cell.strip() for cell in row]
    if names.count(column) > 1:
        raise RecordError("texts:column_twice", column=repr(column))
    return [
        name if name and name not in names[:index] else f"{name or 'column'} {index + 1}"
        for index, name in enumerate(names)
    ]


def _name_cells(row: list[str], header: list[str]) -> dict[str, str]:
    if any(row[len(header) :]):
        raise RecordError("texts:row_too_long", cells=len(row), header=len(header))
    return dict(zip(header, row + [""] * (len(header) - len(row)), strict=False))
