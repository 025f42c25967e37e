"""The table as a workbook: the rows of the user's spreadsheet in its order, and then the rest."""

from collections.abc import Iterator

from ...core.entities import Record
from ...core.messages import Message
from ...corpus.formats.texts.office_files import reasons_of
from ...register.mentions import Mention
from ...register.own_table.result import (
    AS_TEXT,
    Line,
    Quote,
    Result,
    ResultCell,
    doubting_earlier_lines,
    doubts_of,
    quote_of,
)
from ...register.own_table.writing import table_bytes
from ..store import rows as store
from ..store.database import Database, transaction
from ..store.documents import load_document
from ..store.versions import require_settled
from .cells import RowCell, reasons_in
from .columns import Column, Columns, load_columns
from .spreadsheet import MOST_NAMED, NOT_CHECKED, waiting_rows
from .work import Work, current_work, load_work


def table_workbook(db: Database, lang: str) -> tuple[bytes, list[Message]]:
    """With what to tell of the doubts that only the whole table shows."""
    require_settled(db)
    table, lines = load_columns(db).table, table_lines(db, lang)
    result = Result(table, {one.name: one.name for one in table.columns}, lang)
    doubted = [*doubting_earlier_lines(lines, result)]
    names = [new.document for old, new in zip(lines, doubted, strict=True) if new.note != old.note]
    note = Message("project:rows_repeated", count=len(names), names=names[:MOST_NAMED])
    return b"".join(table_bytes(result, doubted)), [note] if names else []


def table_lines(db: Database, lang: str) -> list[Line]:
    """A document that is gone leaves, but for the rows that the user's spreadsheet has for it."""
    with transaction(db, writes=False):
        columns, numbered = load_columns(db), list[tuple[int, Line]]()
        for one in store.list_documents(db):
            work, record = current_work(db, one.id, columns), load_document(db, one.id)
            notes = [] if work.state(columns) in store.CHECKED else [NOT_CHECKED]
            if work.is_revised:
                notes.append(Message("project:rows_revised"))
            if not work.sought >= columns.ids:
                notes.append(Message("project:rows_unread"))
            elif notes and record.text and not any(own.is_filled for own in work.cells(columns)):
                notes.append(Message("sheet:nothing_found"))
            notes += reasons_of(record)
            numbered += _lines(work.listed_as or one.name, work, record, notes, columns, lang)
        notes = [Message("project:rows_unplaced")]
        for number, _ in store.worked_documents(db, gone=True):
            if (own := load_work(db, number)) and own.listed_as:
                numbered += _lines(
                    own.listed_as, own, load_document(db, number), notes, columns, lang
                )
        for own in waiting_rows(db):
            numbered += _lines(own.listed_as, own, Record(""), notes, columns, lang)
    return [line for _, line in sorted(numbered, key=lambda one: (not one[0], one[0]))]


def _lines(
    name: str, work: Work, record: Record, notes: list[Message], columns: Columns, lang: str
) -> Iterator[tuple[int, Line]]:
    """Every row has the notes, since people sort and filter."""
    for row in work.rows:
        cells = {
            column.name: _cell(row.cells[column.id], column, columns, record.text, lang)
            for column in columns.shown
            if column.id in row.cells
        }
        own = [*(one.words(lang, on_page=True) for one in notes), *doubts_of(cells, lang)]
        note = "\n".join(dict.fromkeys([*own, *row.note.splitlines()]))
        yield row.number, Line(name, cells, note, is_own=row.number > 0)


def _cell(cell: RowCell, column: Column, columns: Columns, text: str, lang: str) -> ResultCell:
    like = columns.formats[column.id]

    def quote(mention: Mention) -> Quote:
        return quote_of(mention, like.of_mention(mention), text, lang)

    shown, doubts = cell.shown(column, like), cell.doubts
    # Right or not, a sum leaves it out.
    if cell.mention and cell.is_left_out(column, shown):
        doubts += (AS_TEXT,)
    rivals = tuple(map(quote, cell.rivals)) if doubts else ()
    return ResultCell(
        shown, quote(cell.source) if cell.source else None, reasons_in(lang, doubts), rivals
    )
