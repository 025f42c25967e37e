"""The table's columns. A cell knows its column by id, so that a column can be renamed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...register.own_table.column_formats import ColumnFormat
from ...register.rows.user_table import UserColumn, UserTable
from ..store.database import Database, read_note


class Column(NamedTuple):
    id: int
    name: str
    unit: str = ""
    #: Some of the user's own cells, which show how they write its figures and dates.
    samples: Sequence[str] = ()

    @property
    def asked(self) -> UserColumn:
        return UserColumn(self.name, self.unit)


@dataclass(frozen=True)
class Columns:
    shown: Sequence[Column] = ()
    #: Their cells are kept, for the day when a column of that name is added again.
    removed: Sequence[Column] = field(default_factory=list)
    document_column: str = ""
    document_position: int = 0
    #: Counts the changes.
    version: int = 0

    @cached_property
    def ids(self) -> frozenset[int]:
        return frozenset(one.id for one in self.shown)

    @cached_property
    def formats(self) -> dict[int, ColumnFormat]:
        return {one.id: ColumnFormat(one.asked, one.samples) for one in self.shown}

    @property
    def table(self) -> UserTable:
        asked = [one.asked for one in self.shown]
        return UserTable(asked, (), self.document_column, min(self.document_position, len(asked)))


def load_columns(db: Database) -> Columns:
    shown, removed, *rest = read_note(db, "columns", [[], []])
    return Columns([Column(*one) for one in shown], [Column(*one) for one in removed], *rest)
