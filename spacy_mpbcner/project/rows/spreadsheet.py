"""Take in the user's spreadsheet. A row waits until there is a document of its name."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...core.user_language import LANGUAGES
from ...register.rows.pairing_documents import RowFinder
from ...register.rows.scoring import plain
from ...register.rows.user_table import UserRow, UserTable
from ..store import rows as store
from ..store.database import Database, ProjectRefusal, read_note, transaction, write_note
from .cells import RowCell
from .changing_columns import save_columns, with_columns
from .columns import Column, Columns, load_columns
from .work import BY_PAGE, BY_SHEET, TableRow, Work, load_work, save_work

#: The download's note on the rows of a document that nobody has confirmed.
NOT_CHECKED = Message("project:not_checked")
_MOST_ROWS, MOST_NAMED, _SAMPLES = 50_000, 8, 20

#: Whose rows stand, where the spreadsheet and the page differ.
Winner = Literal["sheet", "page"] | None


def take_table(db: Database, table: UserTable, winner: Winner = None) -> list[Message]:
    """Where it would undo some work, refuse until there is a `winner`. Return what to tell."""
    if len(table.rows) > _MOST_ROWS:
        raise ProjectRefusal("project:many_rows", most=_MOST_ROWS)
    marks = [NOT_CHECKED.words(lang) for lang in LANGUAGES]
    unchecked = {row.document for row in table.rows if any(one in row.note for one in marks)}
    with transaction(db):
        before = load_columns(db)
        own = _columns_of(table, before)
        lacking = [one for one in before.shown if one.id not in own.ids]
        both = replace(own, shown=[*own.shown, *lacking])
        listed = _listed([row for row in table.rows if row.document not in unchecked], own)
        placed, waiting = _place(db, listed)
        differing = [n for n, work in placed.items() if not _take(db, n, work, both, winner)]
        spared = placed.keys() | _place(db, [Work(listed_as=one) for one in unchecked])[0].keys()
        differing += _unlist(db, spared, both, winner)
        if differing and not winner:
            names = [store.present_name(db, one) for one in differing[:MOST_NAMED]]
            raise ProjectRefusal("project:rows_differ", count=len(differing), names=names)
        _keep_waiting(db, waiting)
        kept = _in_use(db, lacking)
        removed = [one for one in own.removed if one not in kept]
        save_columns(db, replace(own, shown=[*own.shown, *kept], removed=removed))
    notes = [Message("project:rows_not_taken", count=len(unchecked))] if unchecked else []
    if kept:
        notes.append(Message("project:columns_kept", columns=[one.name for one in kept]))
    return notes


def place_waiting_rows(db: Database) -> None:
    """Give them to the documents that have come since, unless those have other rows by now."""
    with transaction(db):
        if listed := waiting_rows(db):
            columns, (placed, waiting) = load_columns(db), _place(db, listed)
            waiting += [work for n, work in placed.items() if not _take(db, n, work, columns, None)]
            _keep_waiting(db, waiting)


def waiting_rows(db: Database) -> list[Work]:
    return [*map(Work.from_json, read_note(db, "waiting_rows", []))]


def _keep_waiting(db: Database, waiting: Sequence[Work]) -> None:
    write_note(db, "waiting_rows", [one.to_json() for one in waiting])
    names = [one.listed_as for one in waiting]
    write_note(db, "waiting_names", {"count": len(names), "names": names[:MOST_NAMED]})


def _columns_of(table: UserTable, before: Columns) -> Columns:
    """A column is known by its name, or else by that without the unit in brackets."""
    given = {one.name for one in table.columns}
    alike = {one.asked.words: one for one in before.shown if one.name not in given}
    names = {one.name for one in before.shown}
    named = [
        (None if one.name in names else alike.pop(one.words, None), one) for one in table.columns
    ]
    columns = with_columns(before, named)

    def with_samples(column: Column) -> Column:
        typed = dict.fromkeys(filter(None, (row.typed.get(column.name) for row in table.rows)))
        return column._replace(samples=[*typed][:_SAMPLES] or column.samples)

    return replace(
        columns,
        shown=[*map(with_samples, columns.shown)],
        document_column=table.document_column,
        document_position=table.document_position,
    )


def _listed(rows: Sequence[UserRow], columns: Columns) -> list[Work]:
    by_name: dict[str, list[TableRow]] = defaultdict(list)
    for row in rows:
        meant = {name: one.text for name, one in row.answers.items()}
        cells = {
            at: RowCell(typed=row.typed.get(name, ""), meant=meant.get(name, ""), unit=unit)
            for at, name, unit, _ in columns.shown
            if name in row.typed or name in meant
        }
        by_name[row.document].append(TableRow(cells, row.number, row.note))
    ids = columns.ids
    return [Work(own, BY_SHEET, ids, ids, listed_as=name) for name, own in by_name.items()]


def _place(db: Database, listed: Sequence[Work]) -> tuple[dict[int, Work], list[Work]]:
    """By their documents, and then those whose name fits no document, or several."""
    rows = [UserRow(one.listed_as, {}) for one in listed]
    finder, ids = RowFinder(UserTable((), rows)), defaultdict[str | None, list[int]](list)
    for one in store.list_documents(db):
        finder.may_be_named(one.name)
        ids[one.name].append(one.id)
    placed, waiting = dict[int, Work](), []
    for row, work in zip(rows, listed, strict=True):
        try:
            [number] = ids[finder.document_of(row)]
        except (MpbcnerError, ValueError):
            waiting.append(work)
            continue
        earlier = placed[number].rows if number in placed else ()
        placed[number] = work._replace(rows=[*earlier, *work.rows])
    return placed, waiting


def _take(db: Database, document: int, given: Work, columns: Columns, winner: Winner) -> bool:
    """False if the document has work that these rows would undo, and nobody has said who wins."""
    work = load_work(db, document) or Work()
    said = repr([sorted(_said(row, columns).items()) for row in given.rows])
    given = given._replace(listed=hashlib.sha256(said.encode()).hexdigest()[:16])
    # Rows that were given before say nothing new, whatever was corrected since.
    is_old = work.listed == given.listed and (work.author == BY_PAGE or work.is_revised)
    clashes = not is_old and work.author == BY_PAGE and not _only_adds(given, work, columns)
    if clashes and not winner:
        return False
    if is_old or (clashes and winner == "page"):
        numbers = [row.number for row in given.rows]
        numbers += numbers[-1:] * len(work.rows)
        rows = [row._replace(number=n) for row, n in zip(work.rows, numbers, strict=False)]
        given = work._replace(rows=rows, listed_as=given.listed_as, listed=given.listed)
    elif any(row.note for row in given.rows) and not (
        work.checked and _only_adds(given, work, columns)
    ):
        given = given._replace(checked=frozenset())  # They have not dealt with our note.
    save_work(db, document, given, columns)
    return True


def _only_adds(given: Work, work: Work, columns: Columns) -> bool:
    theirs, ours = ([_said(row, columns) for row in one.rows] for one in (given, work))
    return len(theirs) == len(ours) and all(
        new.get(at, "") == said
        for new, old in zip(theirs, ours, strict=True)
        for at, said in old.items()
    )


def _said(row: TableRow, columns: Columns) -> Mapping[int, str]:
    """Equal for cells that mean the same, however a spreadsheet writes them."""
    said = {}
    for column in columns.shown:
        if (cell := row.cells.get(column.id)) is not None and (cell.is_filled or not cell.doubts):
            shown = cell.shown(column, columns.formats[column.id])
            stored = shown.stored
            own = stored.normalize() if isinstance(stored, Decimal) else stored or plain(shown.text)
            said[column.id] = f"{own}{column.unit * isinstance(stored, Decimal)}"
    return said


def _unlist(db: Database, spared: set[int], columns: Columns, winner: Winner) -> list[int]:
    """Deal with those that only an earlier spreadsheet listed, and return the present ones."""
    present = store.worked_documents(db)
    here, dropped = {number for number, _ in present}, []
    for number, _ in present + store.worked_documents(db, gone=True):
        if number not in spared and (work := load_work(db, number)) and work.listed_as:
            rows = [row._replace(number=0) for row in work.rows]
            work = work._replace(rows=rows, author=BY_PAGE, listed_as="", listed="")
            save_work(db, number, Work() if winner == "sheet" else work, columns)
            dropped += [number] * (number in here)
    return dropped


def _in_use(db: Database, columns: Sequence[Column]) -> list[Column]:
    works = (load_work(db, number) for number, _ in (store.worked_documents(db) if columns else ()))
    rows = (row for work in works if work for row in work.rows)
    used = {at for row in rows for at, cell in row.cells.items() if cell.is_filled}
    return [one for one in columns if one.id in used]
