"""The filled cells of a table, and who stands next to whom."""

from collections.abc import Sequence
from typing import NamedTuple

DATA, COLUMN_HEADER, ROW_HEADER = range(3)


class GridCell(NamedTuple):
    """`bottom` and `right` are the first row and column past it."""

    text: str
    top: int
    left: int
    bottom: int
    right: int


def tighten(cells: Sequence[GridCell]) -> list[GridCell]:
    """Without the rows and columns in which no cell starts, which are only there for the looks."""
    rows = _ranks([one.top for one in cells], [one.bottom for one in cells])
    columns = _ranks([one.left for one in cells], [one.right for one in cells])
    return [
        GridCell(text, rows[top], columns[left], rows[bottom], columns[right])
        for text, top, left, bottom, right in cells
    ]


def _ranks(starts: list[int], ends: list[int]) -> dict[int, int]:
    used, ranks, count = set(starts), {}, 0
    for line in sorted(used.union(ends)):
        ranks[line] = count
        count += line in used
    return ranks


def find_neighbours(cells: Sequence[GridCell]) -> list[list[int]]:
    """The index of each cell's nearest above, below, to the left and to the right, or -1."""
    columns = [(one.left, one.right) for one in cells]
    rows = [(one.top, one.bottom) for one in cells]
    downwards = sorted(range(len(cells)), key=rows.__getitem__)
    rightwards = sorted(range(len(cells)), key=columns.__getitem__)
    return [
        _last_seen(downwards, columns),
        _last_seen(downwards[::-1], columns),
        _last_seen(rightwards, rows),
        _last_seen(rightwards[::-1], rows),
    ]


def _last_seen(order: list[int], lanes: list[tuple[int, int]]) -> list[int]:
    found, last = [-1] * len(order), [-1] * max(end for _, end in lanes)
    for index in order:
        start, end = lanes[index]
        found[index] = last[start]
        last[start:end] = [index] * (end - start)
    return found
