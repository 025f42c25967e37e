"""Name, rename, order and remove the table's columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, replace

from ...core.messages import Message
from ...core.user_language import LANGUAGES
from ...register.own_table.header import NOTE_HEADING, unit_in
from ...register.rows.user_table import UserColumn
from ..store import rows as store
from ..store.database import Database, ProjectRefusal, count_up, transaction, write_note
from .columns import Column, Columns, load_columns
from .work import load_work

_MOST_COLUMNS, _LONGEST_NAME = 100, 200
_FILE = Message("sheet:file")


def name_columns(db: Database, version: int, named: Sequence[tuple[int | None, str]]) -> None:
    """These become the columns. Each has its id, unless it is new."""
    with transaction(db):
        if (columns := load_columns(db)).version != version:
            raise ProjectRefusal("project:columns_conflict")
        known = {one.id: one for one in columns.shown}
        shown: list[tuple[Column | None, UserColumn]] = []
        for number, typed in named:
            name = " ".join(typed.split())
            old = known.pop(number or 0, None)
            if not old and name in _headings(_FILE) and columns.document_column in ("", name):
                columns = replace(columns, document_column=name, document_position=len(shown))
            else:
                # A unit that stood above the header, or after each figure, outlives a new name.
                kept = old.unit if old and not unit_in(old.name) else ""
                shown.append((old, UserColumn(name, unit_in(name) or kept)))
        save_columns(db, with_columns(columns, shown))


def _headings(heading: Message) -> list[str]:
    return [heading.words(lang) for lang in LANGUAGES]


def with_columns(columns: Columns, named: Sequence[tuple[Column | None, UserColumn]]) -> Columns:
    """A new column with the name of a former one is that one again, and has its cells."""
    kept = {old.id for old, _ in named if old}
    rest = [one for one in (*columns.shown, *columns.removed) if one.id not in kept]
    shown, last = [], len(columns.shown) + len(columns.removed)
    for old, (name, unit) in named:
        if not old and (old := next((one for one in rest if one.name == name), None)):
            rest.remove(old)
        old = old or Column(last := last + 1, name)
        shown.append(old._replace(name=name, unit=unit))
    return replace(columns, shown=shown, removed=rest)


def save_columns(db: Database, columns: Columns) -> None:
    names = [one.name for one in columns.shown]
    if not (0 < len(names) <= _MOST_COLUMNS and all(0 < len(n) <= _LONGEST_NAME for n in names)):
        raise ProjectRefusal("project:column_limits", most=_MOST_COLUMNS, longest=_LONGEST_NAME)
    ours = _headings(NOTE_HEADING)
    ours += [columns.document_column] if columns.document_column else _headings(_FILE)
    if twice := [name for name, count in Counter(names + ours).items() if count > 1]:
        raise ProjectRefusal("sheet:heading_twice", heading=twice[0])
    write_note(db, "columns", astuple(replace(columns, version=columns.version + 1)))
    count_up(db, "row_changes")
    for document, _ in store.worked_documents(db):
        if work := load_work(db, document):
            store.write_state(db, document, work.state(columns), work.amber(columns))
