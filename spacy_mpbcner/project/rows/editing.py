"""What the user does to a document's rows. Each step is stored whole, as a new version."""

from dataclasses import astuple, dataclass
from decimal import Decimal
from typing import Literal

from ...documents.inferring import trimmed
from ...register.values.figures import Figures
from ..store import rows as store
from ..store.database import Database, ProjectRefusal, transaction, write_note
from ..store.documents import load_document
from .cells import COPIED, TO_FILL, RowCell, doubting, mention_at, typed_cell
from .columns import Column, Columns, load_columns
from .work import BY_MODEL, BY_PAGE, TableRow, Work, current_work, load_work, save_work

_LONGEST_CELL, _MOST_RIVALS = 2000, 9


@dataclass
class Edit:
    """`version` and `columns` are the versions that the user was looking at."""

    version: int
    columns: int
    action: Literal[
        "accept", "pick", "select", "type", "add_row", "remove_row", "confirm", "reset", "restore"
    ]
    row: int = 0
    column: int = 0
    #: The rival that is picked, or the version that is restored.
    which: int = 0
    start: int = 0
    end: int = 0
    text: str = ""

    def __post_init__(self) -> None:
        if not all(0 <= one < 2**53 for one in astuple(self) if isinstance(one, int)):
            raise ProjectRefusal("project:rows_conflict")


def open_rows(db: Database, document: int) -> int:
    """Store the rows as they are now shown, so that no later guess changes what an edit means.

    Return the version that stood before.
    """
    with transaction(db):
        _require(db, document)
        columns, before = load_columns(db), store.latest_version(db, document)
        work, stored = current_work(db, document, columns), load_work(db, document)
        if stored is None or stored.to_json() != work.to_json():
            save_work(db, document, work, columns)
        write_note(db, "open_rows", document)
    return before


def edit_rows(db: Database, document: int, edit: Edit) -> None:
    with transaction(db):
        _require(db, document)
        columns, work = load_columns(db), load_work(db, document, edit.version)
        if not work or edit.columns != columns.version or is_behind(db, document, edit.version):
            raise ProjectRefusal("project:rows_conflict")
        save_work(db, document, _edited(db, document, work, edit, columns), columns)


def is_behind(db: Database, document: int, version: int) -> bool:
    """Whether it is gone, or somebody has worked on it since. A later guess is no loss."""
    is_later = store.latest_version(db, document) != version and store.has_work(db, document)
    return is_later or store.present_name(db, document) is None


def _require(db: Database, document: int) -> None:
    if store.present_name(db, document) is None:
        raise ProjectRefusal("project:rows_gone")


def _edited(db: Database, document: int, work: Work, edit: Edit, columns: Columns) -> Work:
    if edit.action == "restore":
        if (earlier := load_work(db, document, edit.which)) is None:
            raise ProjectRefusal("project:rows_too_far_back")
        return earlier
    if edit.action == "reset":
        return Work.from_json(keys) if (keys := store.read_guess(db, document)) else Work()
    if edit.action == "confirm":
        return _confirmed(work, columns)
    rows, at = [*work.rows], edit.row
    column = next((one for one in columns.shown if one.id == edit.column), None)
    if not (column and at < len(rows)):
        raise ProjectRefusal("project:rows_conflict")
    if edit.action == "add_row":
        rows.insert(at + 1, TableRow(_begun_like(rows[at], columns), rows[at].number))
    elif edit.action == "remove_row":
        del rows[at]
    else:
        cells, cell = dict(rows[at].cells), rows[at].cells.get(column.id, RowCell())
        if at and edit.action == "pick" and not rows[at].is_filled(columns):
            cells = _begun_like(rows[at - 1], columns) | cells
        cells[column.id] = _changed(db, document, cell, edit, column, columns)
        rows[at] = rows[at]._replace(cells=cells)
    return work._replace(rows=rows or Work().rows, author=BY_PAGE)


def _changed(
    db: Database, document: int, cell: RowCell, edit: Edit, column: Column, columns: Columns
) -> RowCell:
    """What it held becomes its first rival."""
    if edit.action == "accept":
        return cell._replace(doubts=())
    rivals = tuple(filter(None, (cell.source, *cell.rivals)))[:_MOST_RIVALS]
    if max(len(edit.text), edit.end - edit.start) > _LONGEST_CELL:
        raise ProjectRefusal("project:cell_length", longest=_LONGEST_CELL)
    if edit.action == "type":
        return doubting(
            typed_cell(edit.text, column)._replace(rivals=rivals),
            column,
            columns.formats[column.id],
        )
    if edit.action == "pick" and edit.which < len(cell.rivals):
        mention = cell.rivals[edit.which]
    elif edit.action == "select" and (
        span := trimmed((record := load_document(db, document)).text, edit.start, edit.end)
    ):
        mention = mention_at(Figures(record.text, record.blocks), *span, column)
    else:
        raise ProjectRefusal("project:rows_conflict")
    rivals = tuple(one for one in rivals if one.entity != mention.entity)
    return doubting(RowCell(mention, (), rivals), column, columns.formats[column.id])


def _begun_like(row: TableRow, columns: Columns) -> dict[int, RowCell]:
    """Rows of one document share most names and dates. A figure must never be counted twice."""
    cells = {}
    for column in columns.shown:
        if (cell := row.cells.get(column.id, RowCell())).is_filled:
            stored = cell.shown(column, columns.formats[column.id]).stored
            is_figure = (
                column.unit
                or isinstance(stored, Decimal)
                or (cell.mention and cell.mention.is_amount)
            )
            doubts = (TO_FILL if is_figure else COPIED,)
            cells[column.id] = (RowCell(rivals=cell.rivals) if is_figure else cell)._replace(
                doubts=doubts
            )
    return cells


def _confirmed(work: Work, columns: Columns) -> Work:
    if work.author == BY_MODEL and not work.sought:
        raise ProjectRefusal("project:rows_not_filled")
    rows = [
        TableRow({at: one._replace(doubts=()) for at, one in row.cells.items()}, row.number)
        for row in work.rows
        if any(one.is_filled for one in row.cells.values())
    ]
    return work._replace(
        rows=rows or Work().rows,
        author=BY_PAGE,
        sought=work.sought | columns.ids,
        checked=work.checked | columns.ids,
        is_revised=False,
    )
