"""Give a table's cells their units. Where no word says what a figure is, its column may show it."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from ...core.meaning import Unit
from .heading_words import LONGEST_LABEL, NOTHING, YEAR, find_holds, is_figure
from .naming import NamedCell, NamedRow
from .prices import settle_prices
from .statements import Stated
from .surroundings import InForce
from .units import UNSAID, Labels, Said, choose_unit, read_labels

_HAS_NUMBER = re.compile(r"[\d〇零一二三四五六七八九十壹贰貳叁參肆伍陆陸柒捌玖拾]")
_IDENTIFIER = re.compile(r"0\d+|\d{11,}")
# As accountants write money, and seldom anything else.
_IN_CENTS = re.compile(r"\d,\d{3}\.\d\d\)?$")
_WHOLE = re.compile(r"[\d,]+")
_REMARK = re.compile("注|说明|摘要|依据")
_NO_MONEY = ("quantity", "date", "label")
_Reader = Callable[[Labels, bool], Said]


class _ColumnEntry(NamedTuple):
    cell: NamedCell
    near: Said
    by_row: Said


def labels_of(cell: NamedCell) -> Labels:
    if cell.key:
        return tuple(("key", one) for one in (cell.key, *cell.row_names[::-1]))
    return tuple(("heading", one) for one in cell.headings[::-1])


def _read_row(cell: NamedCell, near: Said, read: _Reader) -> Said:
    if cell.key or not cell.row_names or near.holds in ("label", "date"):
        return UNSAID
    labels: Labels = tuple(("row", one) for one in cell.row_names[::-1])
    said = read(labels, True)
    if not said.holds and near.is_neutral and read(labels, False).holds == "money":
        return read(labels, False)
    if said.holds in ("ratio", "label", "date") and _IN_CENTS.search(cell.plain):
        return UNSAID
    # 复印纸（箱） says what is counted, and not that all of its row is a count.
    if said.holds == "quantity" and find_holds(labels[0][1], True) != "quantity":
        return said._replace(is_counted=True)
    return said


def give_units(rows: Sequence[NamedRow], outer: InForce | None) -> None:
    """To the cells of rows that stand under one head."""
    by_place: dict[tuple[int, tuple[str, ...]], list[NamedCell]] = defaultdict(list)
    for cell in (cell for row in rows for cell in row.cells):
        if cell.role != "key" and not NOTHING.fullmatch(cell.plain):
            by_place[cell.column, cell.headings].append(cell)
    read = cache(read_labels)  # Each column asks about every row again.
    columns = [_ColumnSoFar(cells, read) for cells in by_place.values()]
    has_money = any(one.said.holds == "money" for one in columns)
    unknown = sum(one.is_unknown for one in columns)
    for column in columns:
        has_points = any(not one.isdigit() for one in column.figures)
        # A stated unit is meant for something, so for the only figures that it can be.
        is_left = column.is_unknown and not has_money and (unknown == 1 or has_points)
        column.give_units(outer, is_left)
    if outer:
        settle_prices(rows, outer)
    # A voucher has a column for each digit of its sum, down to 角 and 分.
    if any(headings[-1:] == ("角",) for _, headings in by_place):
        for (_, headings), cells in by_place.items():
            for cell in cells if headings and headings[-1] in "亿千百十万元角分" else ():
                cell.unit = Unit("元", "heading", headings[-1], is_clear=False)


class _ColumnSoFar:
    def __init__(self, cells: list[NamedCell], read: _Reader) -> None:
        self.said = UNSAID if cells[0].key else read_labels(labels_of(cells[0]))
        self.figures = [one.plain for one in cells if is_figure(one.plain)]
        self._entries = [
            _ColumnEntry(cell, near, _read_row(cell, near, read))
            for cell in cells
            if _HAS_NUMBER.search(cell.plain) and len(cell.plain) < LONGEST_LABEL
            for near in [read_labels(labels_of(cell)) if cell.key or cells[0].key else self.said]
        ]
        self._are_labels = _are_labels(self.figures)
        self._is_even = 2 * len(self.figures) >= len(cells) and not any(
            cell.plain.endswith("%") or (near.holds or by_row.holds) in _NO_MONEY
            for cell, near, by_row in self._entries
        )
        is_named = self.said.holds or self.said.is_text or self._are_labels
        self.is_unknown = bool(self.figures) and not is_named

    def give_units(self, outer: InForce | None, is_left: bool) -> None:
        in_cents = 2 * sum(bool(_IN_CENTS.search(one)) for one in self.figures) >= len(self.figures)
        is_whole = not any("." in one for one in self.figures)
        for cell, near, by_row in self._entries:
            if near.is_text and by_row.holds and not _REMARK.search("".join(cell.headings)):
                near = UNSAID  # As under 项目 | 内容, which is a form with a head.
                if not (by_row.unit or by_row.holds == "date" or is_figure(cell.plain)):
                    continue
            is_said, is_bare = near.holds or near.is_neutral, is_figure(cell.plain)
            if self._are_labels and not (is_said or by_row.holds):
                cell.holds = "label"
            elif is_said or is_bare or cell.row_names or cell.key:  # Not a name, as 1年以内 is.
                is_meant = near.is_neutral or in_cents or (is_left and not near.has_brackets)
                is_likely = is_bare and self._is_even and is_meant
                cell.holds, cell.unit = choose_unit(near, by_row, cell.row_units, outer, is_likely)
                may_count = by_row.may_be_count or (near.may_be_count and (is_whole or cell.key))
                is_tables = outer and cell.unit and cell.unit.source == outer.source
                if (
                    may_count
                    and is_tables
                    and cell.holds == "money"
                    and _WHOLE.fullmatch(cell.plain)
                ):
                    cell.unit = cell.unit and cell.unit._replace(is_clear=False)
                if is_bare and not cell.holds and cell.unit and cell.unit.source != "document":
                    cell.holds = Stated(cell.unit.words).holds  # So that it is listed, and flagged.


def _are_labels(figures: list[str]) -> bool:
    """Serial numbers, years or codes, which need no heading to show it."""
    if not (figures and all(map(str.isdigit, figures))):
        return False
    steps = range(int(figures[0]), int(figures[0]) + len(figures))
    is_count = figures == [*map(str, steps)] and (steps[0] == 1 or len(steps) > 3)
    is_run = is_count or all(map(YEAR.fullmatch, figures))
    return (len(figures) > 1 and is_run) or all(map(_IDENTIFIER.fullmatch, figures))
