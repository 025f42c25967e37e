"""Choose a figure's unit from the nearest place that gives one, and say where that is unclear."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...core.meaning import Holds, Unit, UnitSource
from ...core.unit_words import CURRENCY
from .naming import NamedCell, NamedRow
from .statements import Stated, find_label_unit
from .surroundings import InForce
from .vocabulary import NOTHING, YEAR, find_holds, is_figure, is_neutral, is_textual, plain

Labels = tuple[tuple[UnitSource, str], ...]
_HAS_NUMBER = re.compile(r"[\d〇零一二三四五六七八九十壹贰貳叁參肆伍陆陸柒捌玖拾]")
_PERIODS = ("年", "月", "日", "天", "周")
# The table's unit is seldom meant for these, and often nothing says so.
_PER_HEAD = re.compile("每股|[人户亩]均")
_FOREIGN, _AT_HOME = re.compile("[外原]币"), re.compile("折[合算]|本位?币")
_CURRENCY = re.compile(CURRENCY)
_IDENTIFIER = re.compile(r"0\d+|\d{11,}")


class Said(NamedTuple):
    """What some labels say of a figure."""

    holds: Holds | None = None
    unit: Unit | None = None
    currency: str = ""
    #: Whether they name a text, such as 备注, or name nothing but periods and the like.
    is_text: bool = False
    is_neutral: bool = False
    is_per_head: bool = False
    is_foreign: bool = False
    is_at_home: bool = False


@lru_cache(4096)
def read_labels(labels: Labels, at_end: bool = False) -> Said:
    """`labels` go from the nearest outwards."""
    holds, unit, currency = None, None, ""
    for source, label in labels:
        word, stated = find_holds(label, at_end), find_label_unit(label)
        if word in ("date", "label") or (stated and word == "money" and stated.words in _PERIODS):
            stated = None  # 日期（年/月/日）, 租金（月）
        if not (holds or word or stated) and is_textual(label):
            if label == labels[0][1] and not any(find_label_unit(one) for _, one in labels):
                return Said(is_text=True)
            continue
        holds = holds or (stated and stated.holds) or word
        if stated and stated.holds in (holds, None) and holds not in ("date", "label"):
            currency = currency or stated.currency
            if stated.words and not unit and (stated.holds or holds != "ratio"):
                # 单价（吨） is a price for each ton, and 余额（股） a count.
                is_clear = not (word == "money" and stated.holds == "quantity")
                unit = Unit(stated.words, source, label, is_clear=is_clear)
    words = plain("".join(label for _, label in labels))
    marks = (bool(one.search(words)) for one in (_PER_HEAD, _FOREIGN, _AT_HOME))
    neutral = bool(labels) and is_neutral(labels[0][1])
    return Said(holds, unit, currency, False, neutral, *marks)


def labels_of(cell: NamedCell) -> Labels:
    headings: Labels = tuple(("heading", one) for one in cell.headings[::-1])
    if not cell.key:
        return headings
    return (("key", cell.key), *(("key", one) for one in cell.row_names[::-1]))


def _read_row(cell: NamedCell, column: Said) -> Said:
    if cell.key or not cell.row_names:
        return Said()
    labels: Labels = tuple(("row", one) for one in cell.row_names[::-1])
    said = read_labels(labels, True)
    if not said.holds and column.is_neutral and read_labels(labels).holds == "money":
        return read_labels(labels)
    # 复印纸（箱） says what is counted, and not that all of its row is a count.
    if said.holds == "quantity" and find_holds(labels[0][1], True) != "quantity":
        return said._replace(is_neutral=True)
    return said._replace(is_neutral=False)


@lru_cache(4096)
def choose_unit(
    near: Said,
    row: Said = Said(),  # noqa: B008
    row_units: tuple[Stated, ...] = (),
    outer: InForce | None = None,
    is_likely: bool = False,
) -> tuple[Holds | None, Unit | None]:
    """`is_likely` says that the stated unit is for this figure, though no word says what it is."""
    if near.is_text:
        return None, None
    beside = next((one for one in row_units if one.words), None)
    holds, unit, is_clear = near.holds, near.unit, True
    if holds is None:
        holds = (beside and beside.holds) or row.holds
        is_counted = holds == "quantity" and (beside or row.is_neutral)
        is_clear = near.is_neutral or not (is_counted and outer)
    elif holds == "money" and row.holds in ("ratio", "quantity") and not row.is_neutral:
        if row.unit and not unit:
            return row.holds, row.unit
        is_clear = False
    if holds in ("date", "label"):
        return holds, None
    from_row = row.unit if row.holds in (holds, None) else None
    if beside and beside.holds in (holds, None) and holds != "ratio":
        from_row = Unit(beside.words, "column", beside.words, beside.currency)
    if unit and from_row and unit.words != from_row.words:
        is_clear = False
    unit = unit or from_row
    stated = _pick_stated(outer, holds)
    if not unit and outer and stated and stated.words:
        is_meant = holds == stated.holds or holds == "money" or (holds is None and is_likely)
        is_rate = (near.is_per_head or row.is_per_head) and stated.words != "元"
        is_clear = is_clear and outer.is_clear and is_meant and not is_rate
        unit = Unit(stated.words, outer.source, outer.statement.quote)
        holds = holds or (stated.holds if is_clear else None)
    if holds == "money" or (unit and Stated(unit.words).holds == "money"):
        unit = _add_currency(unit, near, row, row_units, outer, stated)
    return holds, unit and unit._replace(is_clear=unit.is_clear and is_clear)


def _pick_stated(outer: InForce | None, holds: Holds | None) -> Stated | None:
    if not outer:
        return None
    statement = outer.statement
    if holds is None:
        return statement.unit_for("money") or statement.units[0]
    return statement.unit_for(holds) or (statement.unit_for(None) if holds != "ratio" else None)


def _add_currency(
    unit: Unit | None,
    near: Said,
    row: Said,
    row_units: tuple[Stated, ...],
    outer: InForce | None,
    stated: Stated | None,
) -> Unit | None:
    of_row = next((one.currency for one in row_units if one.currency), row.currency)
    of_row = "" if near.is_at_home else of_row
    of_table = stated.currency if stated else ""
    currency = near.currency or of_row or ("" if near.is_foreign else of_table)
    is_clear = bool(near.currency or of_row) or not near.is_foreign
    if of_row and not (near.currency or near.is_foreign):
        # Under 其中：美元 stands the sum in dollars, or what that is in the table's money.
        is_clear = of_row == "人民币" or (bool(row_units) and of_table in ("", of_row))
    elif currency and outer and not (near.currency or of_row):
        is_clear = outer.is_clear or currency == "人民币"
    if unit and (named := _CURRENCY.search(unit.words)):
        if unit.source in ("key", "heading") or not (near.currency or of_row):
            return unit._replace(is_clear=unit.is_clear and (is_clear or not near.is_foreign))
        return unit._replace(is_clear=unit.is_clear and currency == named[0])
    if unit:
        return unit._replace(currency=currency, is_clear=unit.is_clear and is_clear)
    if not currency:
        return None
    if near.currency or of_row or not outer:
        return Unit("元", "heading" if near.currency else "column", currency, currency, is_clear)
    return Unit("元", outer.source, outer.statement.quote, currency, is_clear)


def give_units(rows: Sequence[NamedRow], outer: InForce | None) -> None:
    """To the cells of rows that stand under one head."""
    columns: dict[tuple[int, tuple[str, ...]], list[tuple[NamedCell, Said, Said]]]
    columns = defaultdict(list)
    heads: dict[tuple[str, ...], Said] = {}
    for row in rows:
        for cell in row.cells:
            if cell.role == "key" or NOTHING.fullmatch(cell.plain):
                continue
            if cell.key:
                near = read_labels(labels_of(cell))
            elif (known := heads.get(cell.headings)) is None:
                near = heads[cell.headings] = read_labels(labels_of(cell))
            else:
                near = known
            by_row = Said() if near.is_text or near.holds == "label" else _read_row(cell, near)
            columns[cell.column, cell.headings].append((cell, near, by_row))
    figures = {
        at: [one.plain for one, *_ in own if is_figure(one.plain)] for at, own in columns.items()
    }
    labelling = {at for at, own in figures.items() if own and _are_labels(own)}
    unknown = [
        at
        for at, own in columns.items()
        if figures[at] and at not in labelling and not (own[0][1].holds or own[0][1].is_text)
    ]
    has_money = any(one.holds == "money" for one in heads.values())
    for at, own in columns.items():
        is_even = 2 * len(figures[at]) >= len(own) and not any(
            cell.plain.endswith("%")
            or (by_row.holds or near.holds) in ("quantity", "date", "label")
            for cell, near, by_row in own
        )
        has_points = any(not one.isdigit() for one in figures[at])
        is_chosen = not has_money and at in unknown and (len(unknown) == 1 or has_points)
        for cell, near, by_row in own:
            if not _HAS_NUMBER.search(cell.plain):
                continue
            if at in labelling and not (near.holds or near.is_neutral or by_row.holds):
                cell.holds = "label"
                continue
            is_likely = is_even and (near.is_neutral or is_chosen) and is_figure(cell.plain)
            if not (near.holds or near.is_neutral or is_figure(cell.plain)) and cell.column == 0:
                continue  # A row's name, such as 1年以内.
            cell.holds, cell.unit = choose_unit(near, by_row, cell.row_units, outer, is_likely)


def _are_labels(figures: list[str]) -> bool:
    """Serial numbers, years or codes, which need no heading to show it."""
    if not all(map(str.isdigit, figures)):
        return False
    steps = range(int(figures[0]), int(figures[0]) + len(figures))
    return (
        (len(figures) > 1 and figures == [*map(str, steps)])
        or (len(figures) > 1 and all(map(YEAR.fullmatch, figures)))
        or all(map(_IDENTIFIER.fullmatch, figures))
    )
