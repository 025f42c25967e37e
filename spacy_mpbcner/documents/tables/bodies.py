"""Gather the rows that stand under one head, through repeats of it and over the ends of pages."""

from dataclasses import dataclass, field

from .heading_words import NOTHING, is_figure, numbers_columns
from .naming import NamedRow, Namer, as_label
from .reading_order import TableStep
from .sections import rank_of
from .surroundings import InForce, Surroundings


@dataclass
class Body:
    head: list[list[str]]
    outer: InForce | None
    rows: list[NamedRow] = field(default_factory=list)


class OpenTable:
    """A grid while it is read. A sheet's may hold many bodies, one after another."""

    def __init__(self) -> None:
        self.body: Body | None = None
        #: The title in the grid, and that of the rows that come next.
        self.titles: tuple[str, ...] = ()
        #: Whether a title or a unit has come since the last row.
        self.is_parted = False
        self._namer = Namer()
        self._head: list[list[str]] = []
        self._last_row: TableStep | None = None

    def go_on_from(self, before: "OpenTable", first: TableStep) -> bool:
        """Become the rest of the table before, if `first` repeats its head or is like its rows."""
        if not before._last_row or not before.body or before._last_row.width != first.width:
            return False
        if first.kind == "row" and _are_alike(before._last_row, first):
            self._namer.take_head(before._namer)
        elif first.kind != "head" or before.body.head[:1] != [first.plains]:
            return False
        self.body, self._last_row = before.body, before._last_row
        self.is_parted = True  # A unit may have been stated anew.
        return True

    def add_title(self, line: str, follows_gap: bool) -> None:
        is_own = not self.titles or (follows_gap and not rank_of(line))
        self.titles = (*self.titles[: not is_own], as_label(line))

    def add_head_row(self, step: TableStep) -> None:
        if not numbers_columns(step.plains):
            self._head.append(step.plains)
            self._namer.add_head_row(step.cells)

    def add_row(self, step: TableStep, section: tuple[str, ...], around: Surroundings) -> Body:
        if not self.body or self._head or self.is_parted:
            self.body = self._choose_body(step, around.take())
        self.body.rows += self._namer.name_row(step, section)
        self._head, self.is_parted, self._last_row = [], False, step
        return self.body

    def _choose_body(self, step: TableStep, outer: InForce | None) -> Body:
        body = self.body
        if body and (self._head == body.head if self._head else _are_alike(self._last_row, step)):
            is_same = outer == body.outer or not self.is_parted
            return body if is_same else Body(body.head, outer)
        if not self._head:
            self._namer.forget_head()
        return Body(self._head, outer)


def _are_alike(above: TableStep | None, below: TableStep) -> bool:
    """Whether two rows have their figures in the same columns, as those of one list do."""
    if above is None or below.plains[0].endswith(":"):
        return False
    upper, lower = (
        {
            cell.left: is_figure(words)
            for cell, words in zip(one.cells, one.plains, strict=True)
            if not NOTHING.fullmatch(words)
        }
        for one in (above, below)
    )
    shared = (upper.keys() & lower.keys()) - {0}
    has_enough = any(upper[at] for at in shared) or len(shared) > 1
    return has_enough and all(upper[at] == lower[at] for at in shared)
