"""What the page shows of the table, as JSON data."""

from collections import Counter
from decimal import Decimal
from typing import Any, Literal

from ...core.entities import Record
from ...core.messages import Message
from ...corpus.formats.texts.office_files import reasons_of
from ...register.mentions import Mention
from ...register.own_table.result import quote_of
from ...register.values.figures import Figures
from ..store import rows as store
from ..store.database import Database, read_note, transaction
from ..store.documents import load_document
from .cells import RowCell, places_of, reasons_in
from .columns import Column, Columns, load_columns
from .editing import is_behind
from .work import BY_MODEL, TableRow, Work, current_work, load_work

Shelf = Literal["all", "unchecked", "amber", "checked"]

_PAGE, _ROWS_IN_BRIEF, _MOST_PLACES = 40, 20, 50


def table_overview(db: Database, lang: str) -> dict[str, Any] | None:
    """None until there are columns."""

    def words(stored: object) -> str:
        return Message.from_json(stored).words(lang, on_page=True)

    if not (columns := load_columns(db)).shown:
        return None
    listed, model = store.list_documents(db), read_note(db, "row_model", {})
    gone = [(name, load_work(db, n)) for n, name in store.worked_documents(db, gone=True)]
    return {
        "columns": [one._asdict() for one in columns.shown],
        "version": columns.version,
        "changes": read_note(db, "row_changes"),
        "total": len(listed),
        "states": {"checked": 0}
        | Counter("checked" if one.state in store.CHECKED else one.state for one in listed),
        "amber": sum(one.amber for one in listed),
        "doubted": sum(one.amber > 0 for one in listed),
        "unplaced": read_note(db, "waiting_names"),
        "gone": [{"name": name, "is_kept": bool(own and own.listed_as)} for name, own in gone],
        "model": model
        | {"problem": model.get("problem") and words(model["problem"])}
        | {key: [*map(words, model.get(key, ()))] for key in ("troubles", "expectations")},
    }


def _is_on(shelf: Shelf, one: store.Listed) -> bool:
    is_checked = one.state in store.CHECKED
    return {
        "all": True,
        "unchecked": not is_checked,
        "amber": one.amber > 0,
        "checked": is_checked,
    }[shelf]


def next_document(db: Database, shelf: Shelf, after: int | None, step: int = 1) -> int | None:
    """Round the table, and so at last the same one again. Past the shelf, any that is unchecked."""
    listed = store.list_documents(db)[::step]
    at = next((at for at, one in enumerate(listed, 1) if one.id == after), 0)
    shelves: list[Shelf] = [shelf, "unchecked"]
    found = (one.id for own in shelves for one in listed[at:] + listed[:at] if _is_on(own, one))
    return next(found, None)


def table_page(
    db: Database, shelf: Shelf, opened: int | None, version: int, skip: int | None
) -> dict[str, Any]:
    """The open document stays on any shelf. With no `skip`, the page is the one that has it."""
    with transaction(db, writes=False):
        columns = load_columns(db)
        listed = [one for one in store.list_documents(db) if one.id == opened or _is_on(shelf, one)]
        if skip is None:
            skip = next((at for at, one in enumerate(listed) if one.id == opened), 0)
        skip = min(skip, max(len(listed) - 1, 0)) // _PAGE * _PAGE
        shown = []
        for one in listed[skip : skip + _PAGE]:
            work = current_work(db, one.id, columns)
            rows = [_row_json(row, columns) for row in work.rows[:_ROWS_IN_BRIEF]]
            more = len(work.rows) - len(rows)
            shown.append(_about(one.id, one.name, work, columns) | {"rows": rows, "more": more})
        is_overtaken = opened is not None and is_behind(db, opened, version)
    about = {"total": len(listed), "skip": skip, "page": _PAGE, "is_overtaken": is_overtaken}
    return about | {"documents": shown}


def opened_rows(db: Database, document: int, lang: str) -> dict[str, Any]:
    """Its latest version, with each cell's evidence and rivals."""
    with transaction(db, writes=False):
        columns, work = load_columns(db), load_work(db, document) or Work()
        record, name = load_document(db, document), store.present_name(db, document) or ""
        version = store.latest_version(db, document)
    rows = [_row_json(row, columns) for row in work.rows]
    for row, shown in zip(work.rows, rows, strict=True):
        for column in columns.shown:
            if (cell := row.cells.get(column.id)) is not None:
                shown[column.id] |= _evidence(cell, column, columns, record, lang)
    notes = [one.words(lang, on_page=True) for one in reasons_of(record)]
    notes += dict.fromkeys(row.note for row in work.rows if row.note)
    return _about(document, name, work, columns) | {
        "version": version,
        "columns": columns.version,
        "rows": rows,
        "notes": notes,
        "unchecked": [
            one.name for one in columns.shown if work.checked and one.id not in work.checked
        ],
    }


def typed_places(db: Database, document: int, row: int, column: int) -> list[dict[str, int]]:
    """Where the answer of a typed cell stands."""
    rows = (load_work(db, document) or Work()).rows[row : row + 1]
    if not (rows and (answer := rows[0].cells.get(column, RowCell()).answer())):
        return []
    record = load_document(db, document)
    places = places_of(answer, Figures(record.text, record.blocks))[:_MOST_PLACES]
    return [{"start": start, "end": end} for start, end in places]


def _about(document: int, name: str, work: Work, columns: Columns) -> dict[str, Any]:
    is_unread = work.author == BY_MODEL and not work.sought
    state = store.WAITING if is_unread else work.state(columns)
    return {
        "id": document,
        "name": name,
        "state": state,
        "is_coming": not work.sought >= columns.ids,
    }


def _row_json(row: TableRow, columns: Columns) -> dict[int, dict[str, Any]]:
    return {
        column.id: {
            "text": shown.text,
            "amber": bool(cell.doubts),
            "is_figure": isinstance(shown.stored, Decimal),
        }
        for column in columns.shown
        if (cell := row.cells.get(column.id)) is not None
        for shown in [cell.shown(column, columns.formats[column.id])]
    }


def _evidence(
    cell: RowCell, column: Column, columns: Columns, record: Record, lang: str
) -> dict[str, Any]:
    def quote(mention: Mention) -> dict[str, Any]:
        shown, (start, end, *_) = columns.formats[column.id].of_mention(mention), mention.entity
        return quote_of(mention, shown, record.text, lang)._asdict() | {"start": start, "end": end}

    return {
        "reasons": reasons_in(lang, cell.doubts),
        "quote": quote(cell.source) if cell.source else None,
        "rivals": [*map(quote, cell.rivals)],
        "is_typed": bool(cell.meant),
    }
