"""A table as the steps in which it is read: its captions, its head's rows and its other rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ...core.blocks import Block
from .captions import split_into_bands
from .grid import COLUMN_HEADER, DATA, GridCell, tighten
from .heading_words import plain
from .roles import find_roles, is_label

_READ_LENGTH = 200
#: A longer one is a table that has lost its line ends, so its cells say nothing of each other.
_LONGEST_LONE_ROW = 8


class TableStep(NamedTuple):
    kind: Literal["caption", "head", "row"]
    #: Those of its cells' blocks.
    numbers: list[int]
    cells: list[GridCell]
    plains: list[str]
    roles: list[int]
    width: int
    follows_gap: bool


def list_steps(text: str, blocks: Sequence[Block], numbers: list[int]) -> Iterator[TableStep]:
    """`numbers` are those of one table's blocks."""
    numbers.sort(key=lambda at: (blocks[at].row, blocks[at].column))
    own = [blocks[at] for at in numbers]
    cells = tighten([_as_grid_cell(text, one) for one in own])
    gaps = {
        cells[at].top
        for at, (last, block) in enumerate(pairwise(own), 1)
        if block.row > last.row + last.row_span
    }
    plains = [plain(one.text[:_READ_LENGTH]) for one in cells]
    declared = {at for at, one in enumerate(own) if one.meaning.role == "header"}
    width = max(one.right for one in cells)

    def step(
        kind: Literal["caption", "head", "row"], row: list[int], roles: list[int]
    ) -> TableStep:
        parts = [numbers[at] for at in row], [cells[at] for at in row], [plains[at] for at in row]
        return TableStep(kind, *parts, roles, width, cells[row[0]].top in gaps)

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
            head = next((row for row in rows[:-1][:3] if is_label(plains[row[0]])), None)
            roles = ([COLUMN_HEADER if row is head else DATA] * len(row) for row in rows)
        for row, marks in zip(rows, roles, strict=True):
            yield step("head" if marks[0] == COLUMN_HEADER else "row", row, marks)


def _as_grid_cell(text: str, block: Block) -> GridCell:
    bottom, right = block.row + max(block.row_span, 1), block.column + max(block.column_span, 1)
    return GridCell(text[block.start : block.end], block.row, block.column, bottom, right)
