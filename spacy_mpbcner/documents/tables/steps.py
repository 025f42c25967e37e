"""A table as the steps in which it is read: its captions, its head's rows and its other rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ...core.blocks import Block
from .captions import split_into_bands
from .grid import COLUMN_HEADER, DATA, GridCell, tighten
from .roles import find_roles, is_label
from .vocabulary import plain

_READ_LENGTH = 200
#: A longer one is a table that has lost its line ends, so its cells say nothing of each other.
_LONGEST_LONE_ROW = 8


class Step(NamedTuple):
    kind: Literal["caption", "head", "row"]
    #: Those of its cells' blocks.
    numbers: list[int]
    cells: list[GridCell]
    plains: list[str]
    roles: list[int]
    width: int
    follows_gap: bool


def list_steps(text: str, blocks: Sequence[Block], numbers: list[int]) -> Iterator[Step]:
    """`numbers` are those of one table's blocks."""
    numbers = sorted(numbers, key=lambda at: (blocks[at].row, blocks[at].column))
    own = [blocks[at] for at in numbers]
    loose = [
        GridCell(
            text[one.start : one.end],
            one.row,
            one.column,
            one.row + max(one.row_span, 1),
            one.column + max(one.column_span, 1),
        )
        for one in own
    ]
    cells = tighten(loose)
    gaps = {cells[at].top for at, (a, b) in enumerate(pairwise(loose), 1) if b.top > a.bottom}
    plains = [plain(one.text[:_READ_LENGTH]) for one in cells]
    declared = {at for at, one in enumerate(own) if one.meaning.role == "header"}
    width = max(one.right for one in cells)

    def step(kind: Literal["caption", "head", "row"], row: list[int], roles: list[int]) -> Step:
        parts = [numbers[at] for at in row], [cells[at] for at in row], [plains[at] for at in row]
        return Step(kind, *parts, roles, width, cells[row[0]].top in gaps)

    for captions, rows in split_into_bands(cells, plains, gaps):
        yield from (step("caption", row, []) for row in captions)
        if not rows:
            continue
        if len(cells) == len(rows[0]) > _LONGEST_LONE_ROW:
            yield from (step("row", [at], [DATA]) for at in rows[0])
            continue
        if width > 1:
            roles = find_roles(cells, plains, rows, declared, gaps)
        else:
            roles = {at: DATA for [at, *_] in rows}
            head = next((at for [at, *_] in rows[:-1][:3] if is_label(plains[at])), None)
            roles |= {} if head is None else {head: COLUMN_HEADER}
        for row in rows:
            marks = [roles.get(at, DATA) for at in row]
            yield step("head" if marks[0] == COLUMN_HEADER else "row", row, marks)
