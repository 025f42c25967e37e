"""Set apart the rows of a grid that are only lines of text: titles, units and notes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from .grid import GridCell
from .heading_words import NOTE, is_figure, names_total
from .statements import find_statement, read_lone_unit

_FIELD = re.compile(r"[^:\d]{1,12}:(?!$)")
_ASIDE = re.compile(r"[^:\d]{1,12}:.*|[\d年月日度第季至./-]+[年月日度]|.{0,6}\d+表")
_UNIT_KEY = re.compile(r"(?:金额|货币|计量)?单位:?|币种:?")


class Band(NamedTuple):
    """Rows of captions, and the rows of cells under them. Both are of the cells' numbers."""

    captions: list[list[int]]
    rows: list[list[int]]


def split_into_bands(
    cells: Sequence[GridCell], plains: Sequence[str], gaps: set[int]
) -> Iterator[Band]:
    """`gaps` are the rows that have an empty one above them."""
    rows = [[*own] for _, own in groupby(range(len(cells)), lambda at: cells[at].top)]
    width = max(one.right for one in cells)
    asides = [_is_aside(row, cells, [plains[one] for one in row], width) for row in rows]
    last_full = max((at for at, row in enumerate(rows) if row[1:] and not asides[at]), default=-1)
    band, covered = Band([], []), 0
    for at, row in enumerate(rows):
        first = cells[row[0]]
        is_free, covered = first.top >= covered, max(covered, *(cells[one].bottom for one in row))
        if not is_free or width == 1 or len(row) > 1:
            is_caption = is_free and asides[at]
        else:
            is_outside = not band.rows or first.top in gaps or at > last_full
            is_caption = _is_lone_caption(first, plains[row[0]], width, is_outside)
        if is_caption and band.rows:
            yield band
            band = Band([], [])
        (band.captions if is_caption else band.rows).append(row)
    yield band


def _is_lone_caption(cell: GridCell, words: str, width: int, is_outside: bool) -> bool:
    span = cell.right - cell.left
    if is_figure(words) or (names_total(cell.text) and ":" not in words[:-1]):
        return False
    if span == width or NOTE.match(words) or (_FIELD.match(words) and find_statement(words)):
        return True
    # One that spans the columns of figures alone is their heading.
    return is_outside and (cell.left == 0 or (span == 1 and width > 2))


def _is_aside(row: list[int], cells: Sequence[GridCell], words: list[str], width: int) -> bool:
    """As 编制单位：… | 2023年度 | 单位：万元, or 制表人：… | 审核人：…"""
    if len(row) > 8 or any(map(is_figure, words)):
        return False
    if all(map(_FIELD.match, words)):
        return True
    if len(row) > 1 and _UNIT_KEY.fullmatch(words[-2]) and read_lone_unit(words[-1]):
        return len(row) == 2 or len(row) < width
    stating = [one for one in words if _FIELD.match(one) and "(" not in one and find_statement(one)]
    others = [one for one in words if one not in stating]
    is_sparse = sum(cells[one].right - cells[one].left for one in row) < width
    return bool(stating) and (
        (is_sparse and len(others) < 3)
        or (words[0] != stating[0] and all(map(_ASIDE.fullmatch, others)))
    )
