"""Carry a document's rows to what took its place."""

from dataclasses import replace

from ...core.entities import Entity
from ...core.matching import is_whole
from ...register.mentions import Mention
from ...register.values.figures import Figures
from ..intake.aligning import Alignment
from ..store import rows as store
from ..store.database import Database
from ..store.documents import load_document
from .cells import CHANGED, RowCell, mention_at, places_of
from .columns import Column, load_columns
from .work import load_work, save_work


def carry_rows(db: Database, old: int, new: int, alignment: Alignment, is_namesake: bool) -> None:
    """With other words it must be checked again. With another name as well, it is another."""
    is_same, work = alignment.old == alignment.new, load_work(db, old)
    if not (work and store.has_work(db, old) and (is_same or is_namesake)):
        return
    columns = load_columns(db)
    if store.has_work(db, new):
        if work.listed_as:  # Or else the download would have both.
            save_work(db, old, work._replace(listed_as=""), columns)
        return
    if not is_same:
        was, now = (
            Figures(one.text, one.blocks) for one in (load_document(db, n) for n in (old, new))
        )
        by_id = {one.id: one for one in (*columns.shown, *columns.removed)}
        rows = [
            row._replace(
                cells={
                    at: _moved(one, by_id[at], alignment, was, now) for at, one in row.cells.items()
                }
            )
            for row in work.rows
        ]
        work = work._replace(rows=rows, checked=frozenset(), is_revised=True)
    if work.listed_as and not is_namesake:
        work = work._replace(listed_as=store.present_name(db, new) or "")
    save_work(db, new, work, columns)
    store.drop_work(db, old)


def _moved(
    cell: RowCell, column: Column, alignment: Alignment, was: Figures, now: Figures
) -> RowCell:
    """A cell whose words or value changed keeps what it said, and turns amber."""

    def again(mention: Mention) -> Mention | None:
        if (span := alignment.span(*mention.entity[:2])) is None:
            return None
        earlier, later = (
            mention_at(was, *mention.entity[:2], column),
            mention_at(now, *span, column),
        )
        moved = replace(mention, entity=later.entity, place=later.place)
        return moved if later.value == earlier.value and is_whole(now.text, *span) else None

    if cell.mention and (mention := again(cell.mention)):
        return cell._replace(mention=mention, rivals=tuple(filter(None, map(again, cell.rivals))))
    if cell.mention:
        nowhere = replace(cell.mention, entity=Entity(0, 0, ""), place={})
        return RowCell(nowhere, (CHANGED,))
    is_lost = (answer := cell.answer()) and places_of(answer, was) and not places_of(answer, now)
    return cell._replace(doubts=(CHANGED,) if is_lost else cell.doubts, rivals=())
