"""A document's rows, whoever filled them in, and how they are stored."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

from ...register.rows.filled import Choice, FilledRows
from ...register.rows.scoring import paired
from ...register.rows.user_table import Answers, UserTable
from ..store import rows as store
from ..store.database import Database, count_up
from .cells import CHANGED, NEW_COLUMN, RowCell, doubting
from .columns import Columns

#: Who last changed a document's rows.
BY_MODEL, BY_SHEET, BY_PAGE = "model", "sheet", "page"


class TableRow(NamedTuple):
    #: By their columns' ids.
    cells: Mapping[int, RowCell]
    #: Its number in the user's spreadsheet, if it came from there, and what that noted of it.
    number: int = 0
    note: str = ""

    def answers(self, columns: Columns, *, with_amber: bool = False) -> Answers:
        cells = ((one.name, self.cells.get(one.id, RowCell())) for one in columns.shown)
        return {
            name: own
            for name, cell in cells
            if (with_amber or not cell.doubts) and (own := cell.answer())
        }

    def is_filled(self, columns: Columns) -> bool:
        return any(cell.is_filled for at, cell in self.cells.items() if at in columns.ids)


class Work(NamedTuple):
    """There is always a row, though it may be empty."""

    rows: Sequence[TableRow] = (TableRow({}),)
    author: str = BY_MODEL
    #: The columns that somebody has looked for, and those that the user has confirmed.
    sought: frozenset[int] = frozenset()
    checked: frozenset[int] = frozenset()
    #: Whether its document's words changed after the user worked on it.
    is_revised: bool = False
    #: What the user's spreadsheet called the document, and a digest of the rows that it gave it.
    listed_as: str = ""
    listed: str = ""

    def cells(self, columns: Columns) -> Iterator[RowCell]:
        return (cell for row in self.rows for at, cell in row.cells.items() if at in columns.ids)

    def amber(self, columns: Columns) -> int:
        return sum(bool(one.doubts) for one in self.cells(columns))

    def state(self, columns: Columns) -> str:
        if self.author == BY_MODEL:
            return store.GUESSED
        if self.checked >= columns.ids and not self.amber(columns):
            return store.OWN if self.author == BY_SHEET else store.CONFIRMED
        return store.REVISED if self.is_revised else store.DRAFT

    def taught(self, columns: Columns) -> list[Answers] | None:
        """None until the user has confirmed it. An empty list says that it holds nothing."""
        answers = (row.answers(columns) for row in self.rows)
        return [*filter(None, answers)] if self.checked & columns.ids else None

    def to_json(self) -> dict[str, Any]:
        rows = [
            [{str(at): cell.to_json() for at, cell in cells.items()}, number, note]
            for cells, number, note in self.rows
        ]
        sets = {"sought": sorted(self.sought), "checked": sorted(self.checked)}
        return self._asdict() | sets | {"rows": rows}

    @classmethod
    def from_json(cls, keys: dict[str, Any]) -> Self:
        rows = [
            TableRow({int(at): RowCell.from_json(cell) for at, cell in cells.items()}, *rest)
            for cells, *rest in keys["rows"]
        ]
        own: dict[str, Any] = {key: frozenset(keys[key]) for key in ("sought", "checked")}
        own["rows"] = rows
        return cls(**keys | own)


def guessed_work(filled: FilledRows, asked: UserTable, columns: Columns) -> Work:
    """A row that may be missing is an empty one, whose amber cell has the rival."""
    ids = {one.name: one.id for one in columns.shown}
    rows = [
        {
            one.id: doubting(RowCell(own.mention, (), own.rivals), one, columns.formats[one.id])
            for one in columns.shown
            if (own := row.get(one.name))
        }
        for row in filled.rows
    ]
    for row, name, check, rivals in filled.gaps:
        if row is None:
            rows.append({})
        rows[-1 if row is None else row][ids[name]] = RowCell(None, (check,), rivals)
    return Work(
        [*map(TableRow, rows or [{}])], sought=frozenset(ids[one.name] for one in asked.columns)
    )


def load_work(db: Database, document: int, version: int | None = None) -> Work | None:
    version = store.latest_version(db, document) if version is None else version
    keys = store.read_version(db, document, version)
    return keys and Work.from_json(keys)


def save_work(db: Database, document: int, work: Work, columns: Columns) -> int:
    """Return its version."""
    if work.taught(columns) != (load_work(db, document) or Work()).taught(columns):
        count_up(db, "row_answers")
    state, amber = work.state(columns), work.amber(columns)
    return store.write_version(db, document, state, amber, work.to_json())


def current_work(db: Database, document: int, columns: Columns) -> Work:
    """The model's guess or, once the user has begun, their work. The model only adds to that."""
    work, keys = load_work(db, document) or Work(), store.read_guess(db, document)
    if keys is None:
        return work
    if work.author == BY_MODEL:
        return Work.from_json(keys)
    if work.sought >= columns.ids and not work.is_revised:
        return work
    return completed(work, Work.from_json(keys), columns)


def completed(work: Work, guess: Work, columns: Columns) -> Work:
    """Fill in the columns that nobody has sought. A cell that lost its words gets rivals."""
    lacking, names = guess.sought - work.sought, {one.id: one.name for one in columns.shown}
    choices = [
        {
            names[at]: Choice(one.mention)
            for at, one in row.cells.items()
            if one.mention and at in names
        }
        for row in guess.rows
    ]
    answers = [row.answers(columns, with_amber=True) for row in work.rows]
    guessed = {id(own): row for own, row in zip(choices, guess.rows, strict=True)}
    partners = {id(own): guessed.get(id(one)) for one, own, _ in paired(choices, answers, "")}
    rows = []
    for own, row in zip(answers, work.rows, strict=True):
        cells, partner = dict(row.cells), partners[id(own)]
        for at, cell in partner.cells.items() if partner else ():
            if at in lacking and at not in cells:
                is_new = work.sought and not cell.doubts
                cells[at] = cell._replace(doubts=(NEW_COLUMN,)) if is_new else cell
            elif (
                cell.mention and CHANGED in cells.get(at, RowCell()).doubts and not cells[at].rivals
            ):
                cells[at] = cells[at]._replace(rivals=(cell.mention, *cell.rivals))
        rows.append(row._replace(cells=cells))
    if not work.sought:
        used = {id(partners[id(own)]) for own in answers}
        rows += [row for row in guess.rows if id(row) not in used]
    return work._replace(rows=rows, sought=work.sought | guess.sought)
