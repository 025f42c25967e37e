"""Give each cell its column's headings, and its row's name or its key."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, takewhile
from typing import NamedTuple

from ...core.meaning import Caveat, Holds, Role, Unit
from .grid import DATA, ROW_HEADER, GridCell
from .heading_words import LONGEST_LABEL, NOTHING, SERIAL, YEAR, is_figure, names_total
from .reading_order import TableStep
from .roles import is_label
from .statements import Stated, read_lone_unit

_HEADINGS_DEEP, _OPENINGS, _TALL_CELLS = 8, 4, 64
_WORDS = re.compile(r"[^\W\d年月日度第季号万亿元]")
_CODE = re.compile(r".?[!-~]*\d[!-~]*|[\d,.]+[万亿元]*\(.*\)|[(\[]?[一二三四五六七八九十]+\W*")
_UNIT_HEADING = re.compile(r"(?:计量|金额|数量|货币)?单位|币[种别]|货币")
_WRAP = re.compile(r"(?<![!-~])\s+|\s+(?![!-~])")


@dataclass(slots=True)
class NamedCell:
    number: int  # Of its block.
    plain: str
    column: int
    role: Role = "data"
    headings: tuple[str, ...] = ()
    key: str = ""
    #: The headers to its left, outermost first, or what stands for them.
    row_names: tuple[str, ...] = ()
    #: What other cells of its row give, under 单位 or 币种.
    row_units: tuple[Stated, ...] = ()
    holds: Holds | None = None
    unit: Unit | None = None
    adds_up: bool | None = None
    caveat: Caveat | None = None
    stored: str = ""


@dataclass(slots=True)
class NamedRow:
    cells: list[NamedCell]
    section: tuple[str, ...]
    #: Which of the lists that stand side by side it is of.
    side: int
    #: Its first words, serial number included, which say whether it is a total or a part.
    openings: list[str]


class _Placed(NamedTuple):
    cell: GridCell
    role: int
    named: NamedCell


def as_label(text: str) -> str:
    return _WRAP.sub("", text[: 4 * LONGEST_LABEL]).replace("\n", " ").rstrip(":：")


class Namer:
    """Goes down one table, row by row, and remembers the headers that it has passed."""

    def __init__(self) -> None:
        self._head_rows: list[list[GridCell]] = []
        self._over: list[list[GridCell]] | None = None
        self._headings: dict[tuple[int, int], tuple[str, ...]] = {}
        self._tall: list[_Placed] = []
        self._has_pairs: bool | None = None
        self._restarts: list[int] = []

    def forget_head(self) -> None:
        self._head_rows, self._over, self._has_pairs = [], None, None
        self._headings = {}

    def add_head_row(self, row: Sequence[GridCell]) -> None:
        if self._over is not None:
            self.forget_head()
        if len(self._head_rows) < _HEADINGS_DEEP:
            self._head_rows.append([*row])

    def take_head(self, other: "Namer") -> None:
        self._head_rows = other._head_rows

    def _lay_out_head(self) -> list[list[GridCell]]:
        width = max((one.right for row in self._head_rows for one in row), default=0)
        over: list[list[GridCell]] = [[] for _ in range(width)]
        for depth, row in enumerate(self._head_rows):
            below = {one.left for own in self._head_rows[depth + 1 : depth + 2] for one in own}
            taken = {one.left for one in row}
            for cell in row:
                # A heading that was never merged still stands over the empty places to its right.
                right = cell.right
                while cell.left in below and right in below and right not in taken:
                    if over[right] and over[right][-1].bottom > cell.top:
                        break
                    right += 1
                heading = cell._replace(text=as_label(cell.text), right=right)
                for column in range(cell.left, right):
                    over[column].append(heading)
        return over

    def _headings_over(self, left: int, right: int) -> tuple[str, ...]:
        if (found := self._headings.get((left, right))) is None:
            over = self._over[left] if self._over and left < len(self._over) else ()
            texts = (one.text for one in over if one.right >= right)
            found = self._headings[left, right] = tuple(dict.fromkeys(texts))
        return found

    def _find_headings(
        self, row: Sequence[GridCell], roles: Sequence[int], plains: Sequence[str]
    ) -> list[tuple[str, ...]]:
        if self._over is None:
            self._over = self._lay_out_head()
            paths = [tuple(one.text for one in own) for own in self._over]
            worded = {one.left for one, own in zip(row, plains, strict=True) if not is_figure(own)}
            self._restarts = [one for one in _find_restarts(paths) if one in worded]
        if self._is_form_row(row, roles, plains):
            return [()] * len(row)
        found = [self._headings_over(one.left, one.right) for one in row]
        # Word lets each row set its own borders, a hair apart from those of the head.
        head = self._head_rows[0] if len(self._head_rows) == 1 and not all(found) else []
        if len(head) == len(row) and (head[0].left, head[-1].right) == (row[0].left, row[-1].right):
            return [(as_label(one.text),) for one in head]
        return found

    def _is_form_row(
        self, row: Sequence[GridCell], roles: Sequence[int], plains: Sequence[str]
    ) -> bool:
        """Whether it is keys and values that only happen to stand under a list."""
        has_pairs = [*roles] == [ROW_HEADER, DATA] * max(len(roles) // 2, 2) and all(
            is_label(one) and not one[0].isdigit() for one in plains[::2]
        )
        if self._has_pairs is None:
            self._has_pairs = has_pairs or bool(self._restarts)
        if any(one.endswith(":") for one in plains[:-1]):
            # In a list, the name of a row may end in a colon too, as 流动资产： and 合计： do.
            name = row[_is_serial(plains[0])]
            return not all(
                one.left in (row[0].left, name.left, *self._restarts)
                or is_figure(words)
                or NOTHING.fullmatch(words)
                for one, words in zip(row, plains, strict=True)
            )
        return has_pairs and not self._has_pairs

    def name_row(self, step: TableStep, section: tuple[str, ...]) -> list[NamedRow]:
        """One for each list that the row has a part in."""
        line: list[_Placed] = []
        headings = self._find_headings(step.cells, step.roles, step.plains)
        for at, (cell, role) in enumerate(zip(step.cells, step.roles, strict=True)):
            named = NamedCell(step.numbers[at], step.plains[at], cell.left, headings=headings[at])
            if cell.left in self._restarts and _is_name(named.plain):
                role = ROW_HEADER
            elif (
                at and line[-1].role == DATA and headings[at : at + 1] != headings[at + 1 : at + 2]
            ):
                role = DATA  # It has a heading of its own, so it is no key to the next cell.
            line.append(_Placed(cell, role, named))
        # Cells that are merged down from above take part, but are not named again.
        passing = [one for one in self._tall if one.cell.bottom > step.cells[0].top]
        self._tall = passing + [
            one._replace(named=replace(one.named, number=-1))
            for one in line
            if one.cell.bottom > one.cell.top + 1
        ]
        del self._tall[_TALL_CELLS:]
        whole = sorted(line + passing, key=lambda one: one.cell.left) if passing else line
        lists = groupby(whole, lambda one: bisect_right(self._restarts, one.cell.left))
        return [_name_cells([*own], section, side) for side, own in lists]


def _find_restarts(paths: list[tuple[str, ...]]) -> list[int]:
    """The columns where a second list starts beside the first, as its repeated headings show."""
    firsts: dict[tuple[str, ...], int] = {}
    for column, path in enumerate(paths):
        firsts.setdefault(path, column)
    return [
        at - 1
        for at, path in enumerate(paths)
        if path and firsts[path] == 1 < at - 1 and paths[at - 1] != path
    ]


def _is_name(plain: str) -> bool:
    return (
        len(plain) < 2 * LONGEST_LABEL
        and bool(_WORDS.search(plain))
        and not (_CODE.fullmatch(plain) or NOTHING.fullmatch(plain))
    )


def _name_cells(line: list[_Placed], section: tuple[str, ...], side: int) -> NamedRow:
    units = tuple(
        unit
        for _, _, one in line
        if one.headings and _UNIT_HEADING.fullmatch(one.headings[-1])
        if (unit := read_lone_unit(one.plain))
    )
    # With only a serial number at its head, a row is named by its first words.
    first = next((cell for cell, _, one in line if _is_name(one.plain)), None)
    if not first and line[0].role == ROW_HEADER and not _is_serial(line[0].named.plain):
        first = line[0].cell
    fallback = (as_label(first.text),) if first else ()
    names: tuple[str, ...] = ()
    for before, (cell, role, own), after in zip(
        [None, *line], line, [*line[1:], None], strict=False
    ):
        if role == ROW_HEADER:
            if before and before.role == DATA:  # A form's next pair.
                names = ()
            own.row_names = names
            if _is_name(own.plain) or own.plain.endswith(":"):
                names = (*names[-_HEADINGS_DEEP:], as_label(cell.text))
            if not (after or own.headings) and own.plain.endswith(":"):
                own.role = "key"
            continue
        own.row_names, own.row_units = names or (fallback if cell is not first else ()), units
        if own.headings:
            if after and after.named.headings in ((), own.headings):
                own.row_units = _unit_after(own, after.named) or units
            continue
        own.row_units = _unit_after(own, after.named) if after else ()
        is_alone = not after or after.role == ROW_HEADER or not is_figure(after.named.plain)
        if before and before.role == ROW_HEADER and names and is_alone:
            own.key, own.row_names = names[-1], names[:-1]
            if not names_total(own.key):
                before.named.role = "key"
    # A ledger's month and day stand before its words.
    plains = [one.named.plain for one in line[: 2 * _OPENINGS]]
    words = dropwhile(str.isdigit, plains[1:]) if plains[0].isdigit() else plains[1:]
    openings = [plains[0], *takewhile(lambda one: not is_figure(one), words)][:_OPENINGS]
    return NamedRow([one.named for one in line if one.named.number >= 0], section, side, openings)


def _is_serial(plain: str) -> bool:
    return bool(SERIAL.fullmatch(plain)) and not YEAR.fullmatch(plain)


def _unit_after(cell: NamedCell, after: NamedCell) -> tuple[Stated, ...]:
    return (unit,) if is_figure(cell.plain) and (unit := read_lone_unit(after.plain)) else ()
