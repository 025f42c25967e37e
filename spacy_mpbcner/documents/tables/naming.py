"""Give each cell its column's headings, and its row's name or its key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.meaning import Holds, Role, Unit
from .grid import DATA, ROW_HEADER, GridCell
from .statements import Stated, read_lone_unit
from .vocabulary import LONGEST_LABEL, NOTHING, SERIAL, is_figure, names_total

_HEADINGS_DEEP = 8
_WORDS = re.compile(r"[^\W\d年月日度第季号]{2}")
_CODE = re.compile(r"[!-~]*\d[!-~]*")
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


@dataclass(slots=True)
class NamedRow:
    cells: list[NamedCell]
    #: Its first words, serial number included, which say whether it is a total or a part.
    openings: list[str] = field(default_factory=list)


def as_label(text: str) -> str:
    return _WRAP.sub("", text[: 4 * LONGEST_LABEL]).replace("\n", " ").rstrip(":：")


class Namer:
    """Goes down one table, row by row, and remembers the headers that it has passed."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._head_rows: list[list[GridCell]] = []
        self._over: list[list[GridCell]] | None = None
        self._headings: dict[tuple[int, int], tuple[str, ...]] = {}
        self._tall: list[tuple[GridCell, int, NamedCell]] = []
        self._name_columns: set[int] | None = None
        self._restarts: set[int] = set()

    def forget_head(self) -> None:
        self._head_rows, self._over, self._name_columns = [], None, None
        self._headings = {}

    def add_head_row(self, row: Sequence[GridCell]) -> None:
        if self._over is not None:
            self.forget_head()
        if len(self._head_rows) < _HEADINGS_DEEP:
            self._head_rows.append([*row])

    def take_head(self, other: "Namer") -> None:
        self._head_rows = other._head_rows

    def _lay_out_head(self) -> list[list[GridCell]]:
        over: list[list[GridCell]] = [[] for _ in range(self.width)]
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
            assert self._over
            texts = (one.text for one in self._over[left] if one.right >= right)
            found = self._headings[left, right] = tuple(dict.fromkeys(texts))
        return found

    def _find_headings(
        self, row: Sequence[GridCell], roles: Sequence[int], plains: Sequence[str]
    ) -> list[tuple[str, ...]]:
        if self._over is None:
            self._over = self._lay_out_head()
            self._restarts = _find_restarts([tuple(one.text for one in own) for own in self._over])
        keys = {
            row[at].left
            for at in range(1, len(row) - 1)
            if roles[at] == ROW_HEADER and roles[at - 1] == DATA == roles[at + 1]
        }
        if self._name_columns is None:
            self._name_columns = keys
        is_form = any(one.endswith(":") for one in plains[:-1]) and not plains[0].startswith("其中")
        has_new_pairs = keys and not (self._name_columns or self._restarts)
        if is_form or (has_new_pairs and roles[0] == ROW_HEADER and len(row) <= 6):
            return [()] * len(row)
        found = [self._headings_over(one.left, one.right) for one in row]
        # Word lets each row set its own borders, a hair apart from those of the head.
        head = self._head_rows[0] if len(self._head_rows) == 1 and not all(found) else []
        if len(head) == len(row) and (head[0].left, head[-1].right) == (row[0].left, row[-1].right):
            return [(as_label(one.text),) for one in head]
        return found

    def name_row(
        self,
        numbers: Sequence[int],
        row: Sequence[GridCell],
        roles: Sequence[int],
        plains: Sequence[str],
    ) -> NamedRow:
        headings = self._find_headings(row, roles, plains)
        named = [*map(NamedCell, numbers, plains, (one.left for one in row))]
        for cell, own in zip(named, headings, strict=True):
            cell.headings = own
        roles = [
            ROW_HEADER if one.column in self._restarts and _is_name(one.plain) else role
            for one, role in zip(named, roles, strict=True)
        ]
        line = [*zip(row, roles, named, strict=True)]
        # Cells that are merged down from above take part, but are not named again.
        self._tall = [one for one in self._tall if one[0].bottom > row[0].top]
        whole = line
        if self._tall:
            whole = sorted(line + self._tall, key=lambda one: one[0].left)
        self._tall += [
            (cell, role, NamedCell(-1, own.plain, own.column, headings=own.headings))
            for cell, role, own in line
            if cell.bottom > cell.top + 1
        ]
        _name_cells(whole, self._restarts)
        openings = [one.plain for _, _, one in whole[:4] if len(one.plain) < LONGEST_LABEL]
        return NamedRow(named, openings)


def _find_restarts(paths: list[tuple[str, ...]]) -> set[int]:
    """The columns where a second list starts beside the first, as its repeated headings show."""
    firsts: dict[tuple[str, ...], int] = {}
    for column, path in enumerate(paths):
        firsts.setdefault(path, column)
    return {at - 1 for at, path in enumerate(paths) if path and firsts[path] == 1 < at - 1}


def _is_name(plain: str) -> bool:
    return bool(_WORDS.search(plain)) and not (_CODE.fullmatch(plain) or NOTHING.fullmatch(plain))


def _name_cells(line: Sequence[tuple[GridCell, int, NamedCell]], restarts: set[int]) -> None:
    units = tuple(
        unit
        for _, _, one in line
        if one.headings and len(one.plain) < 12 and _UNIT_HEADING.fullmatch(one.headings[-1])
        if (unit := read_lone_unit(one.plain))
    )
    # With only a serial number at its head, a row is named by its first words.
    others = [(cell, one) for cell, _, one in line if not SERIAL.fullmatch(one.plain)]
    first = next((cell for cell, one in others if _is_name(one.plain)), None)
    if first is None and others and others[0][0] is line[0][0] and line[0][1] == ROW_HEADER:
        first = line[0][0]
    fallback = (as_label(first.text),) if first else ()
    names: tuple[str, ...] = ()
    for at, (cell, role, own) in enumerate(line):
        before = line[at - 1] if at else None
        after = line[at + 1] if at + 1 < len(line) else None
        if role == ROW_HEADER:
            if cell.left in restarts or (before and before[1] == DATA):  # A form's next pair.
                names = ()
            own.row_names = names
            if _is_name(own.plain) or own.plain.endswith(":"):
                names = (*names[-_HEADINGS_DEEP:], as_label(cell.text))
            if not after and not own.headings and own.plain.endswith(":"):
                own.role = "key"
            continue
        own.row_names, own.row_units = names or (fallback if cell is not first else ()), units
        lone_unit = after and is_figure(own.plain) and read_lone_unit(after[2].plain)
        if after and lone_unit and not after[2].headings:
            own.row_units = (lone_unit,)
        is_alone = not after or after[1] == ROW_HEADER or not is_figure(after[2].plain)
        if before and before[1] == ROW_HEADER and names and not own.headings and is_alone:
            own.key, own.row_names = names[-1], names[:-1]
            if not names_total(own.key):
                before[2].role = "key"
