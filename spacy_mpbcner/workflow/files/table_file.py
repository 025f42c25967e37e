"""Open the user's table, and the documents that its rows name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ...core.entities import Record
from ...core.errors import MpbcnerError, warn
from ...core.messages import Message
from ...corpus.source import ReadOptions
from ...documents import read_sheet_cells
from ...project.as_corpus import read_input
from ...register.own_table.reading import read_table
from ...register.rows.pairing_documents import RowFinder, answered
from ...register.rows.user_table import Answers, UserTable


def read_user_table(path: str | Path) -> UserTable:
    """A workbook, or a CSV file. Rows that a filter hides are read too."""
    notes: list[Message] = []
    sheets = read_sheet_cells(Path(path), notes, with_hidden=True)
    try:
        table = read_table(sheets, notes)
    except MpbcnerError as error:
        raise MpbcnerError("core:at", place=path, cause=error) from None
    for note in notes:
        warn("core:at", place=path, cause=note)
    return table


def read_whole(path: str | Path, options: ReadOptions) -> Iterator[Record]:
    """A text file is one document, as it is in a folder, and not a text on each line."""
    is_text = Path(path).suffix.lower() == ".txt" and not options.format
    return read_input(path, replace(options, format="documents") if is_text else options)


def read_answered(
    table: UserTable, paths: Iterable[str | Path], options: ReadOptions | None = None
) -> list[tuple[Record, list[Answers]]]:
    """Of a folder, only the files that the rows name are read."""
    finder = RowFinder(table)
    options = replace(options or ReadOptions(), labelled=False, is_wanted=finder.may_be_named)
    found = answered(table, (one for path in paths for one in read_whole(path, options)), finder)
    if unknown := finder.unknown():
        if not (options.skip_bad and found):
            raise MpbcnerError(unknown)
        warn(unknown)
    return found
