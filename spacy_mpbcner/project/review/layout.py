"""A stretch of a document as the page draws it: prose, and tables with their cells in place."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

from ...core.blocks import CELL, Block, block_at, blocks_within

_Part = dict[str, Any]


def lay_out(text: str, blocks: Sequence[Block], start: int, end: int) -> list[_Part]:
    """Offsets count from `start`. A table that began before it gets its `headings` again."""
    shown, parts, done = text[start:end], list[_Part](), 0
    for table, run in groupby(blocks_within(blocks, start, end), _table_of):
        cells = list(run)
        # Only walls may stand between cells, since that text is not drawn.
        gaps = "".join(shown[one.end : other.start] for one, other in pairwise(cells))
        if not table or any(map(str.isalnum, gaps)):
            continue
        earlier = block_at(blocks, start + cells[0].start - 1)
        goes_on = earlier and earlier.start < start + cells[0].start and _table_of(earlier) == table
        columns = sorted({one.column for one in cells})
        parts += [
            {"start": done, "end": cells[0].start},
            {
                "headings": _headings(cells, columns) if goes_on else [],
                "rows": [*_rows(cells, columns)],
            },
        ]
        done = cells[-1].end
    parts.append({"start": done, "end": len(shown)})
    return [one for one in parts if "rows" in one or shown[one["start"] : one["end"]].strip()]


def _table_of(block: Block) -> int:
    return block.table if block.kind == CELL else 0


def _headings(cells: list[Block], columns: list[int]) -> list[str]:
    """With the unit that the figures get, which may be stated far above them."""
    own: dict[int, str] = {}
    for cell in sorted(cells, key=lambda one: (one.column_span, not one.meaning.unit)):
        words, unit = " / ".join(cell.meaning.headings), cell.meaning.unit
        if words:
            is_unsaid = unit and unit.source in ("caption", "note", "document")
            own.setdefault(cell.column, f"{words}（{unit.words}）" if unit and is_unsaid else words)
    return [own.get(column, "") for column in columns] if own else []


def _rows(cells: list[Block], columns: list[int]) -> Iterator[list[_Part | None]]:
    """None is an empty cell. Rows and columns in which no cell begins are left out."""
    rows = sorted({one.row for one in cells})
    free_from = [0] * len(columns)
    for row, own in groupby(cells, attrgetter("row")):
        line: list[_Part | None] = []
        top, reached = bisect_left(rows, row), 0
        for cell in own:
            left = bisect_left(columns, cell.column)
            line += [None for free in free_from[reached:left] if free <= top]
            reached = bisect_left(columns, cell.column + cell.column_span)
            bottom = bisect_left(rows, row + cell.row_span)
            free_from[left:reached] = [bottom] * (reached - left)
            spans = {"rows": bottom - top, "columns": reached - left}
            line.append({"start": cell.start, "end": cell.end, "role": cell.meaning.role} | spans)
        yield line + [None for free in free_from[reached:] if free <= top]
