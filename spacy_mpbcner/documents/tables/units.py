"""Choose a figure's unit from the nearest place that gives one, and say where that is unclear."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...core.meaning import Holds, Unit, UnitSource
from ...core.unit_words import CURRENCY
from .heading_words import FOR_EACH, find_holds, is_neutral, is_textual, may_name_count, plain
from .statements import Stated, find_label_unit
from .surroundings import InForce

Labels = tuple[tuple[UnitSource, str], ...]
_PERIODS = ("年", "月", "日", "天", "周")
_MARKS = {
    "is_per_head": re.compile(FOR_EACH),
    "is_foreign": re.compile("[外原]币"),
    "is_at_home": re.compile("折[合算]|本位?币"),
    "is_uncounted": re.compile("[工保效货]期|[期年]限|龄|时长|[得评总]分|分[数值]|成绩"),
    "may_be_ratio": re.compile("[比较].*(?:增减|变动|增长)$"),
    "has_brackets": re.compile(r"\("),
}
# A size that we cannot read must not give way to the table's.
_ODD_UNIT = re.compile(r"[(/][^)]*(?:[千万亿]|10\^|10[³⁴]|\d元|thousand|million)|\(角\)", re.I)
_BODY = re.compile("(?:公司|集团|[厂店社局院行部])$")
_CURRENCY = re.compile(CURRENCY)


class Said(NamedTuple):
    """What some labels say of a figure."""

    holds: Holds | None = None
    unit: Unit | None = None
    currency: str = ""
    #: Whether they name a text, such as 备注, or name nothing but periods and the like.
    is_text: bool = False
    is_neutral: bool = False
    #: The table's unit is seldom meant for such a figure, and often nothing says so.
    is_per_head: bool = False
    #: In the currency of its row, or converted from that.
    is_foreign: bool = False
    is_at_home: bool = False
    #: A time or a score, which the table's 台 or 人 never counts.
    is_uncounted: bool = False
    #: 比上年增减 heads sums in one table, and percentages in the next.
    may_be_ratio: bool = False
    #: What stands in brackets may be a unit that we do not know.
    has_brackets: bool = False
    #: Of a row's name, whose unit then is only that of its quantities.
    is_counted: bool = False
    #: Whole numbers under 项目数 or 资产数 need not be in the table's 万元.
    may_be_count: bool = False


UNSAID = Said()


@lru_cache(4096)
def read_labels(labels: Labels, at_end: bool = False) -> Said:
    """`labels` go from the nearest outwards."""
    holds, unit, currency = None, None, ""
    neutral = bool(labels) and is_neutral(labels[0][1])
    for depth, (source, label) in enumerate(labels):
        word, stated = find_holds(label, at_end), find_label_unit(label)
        if depth and (word == "label" or (word == "date" and neutral)):
            continue  # 年度 over 2022 and 2023 names the headings, and not the figures.
        if word in ("date", "label") or (stated and word == "money" and stated.words in _PERIODS):
            stated = None  # 日期（年/月/日）, 租金（月）
        if stated and not stated.words and _BODY.search(label):
            stated = None  # 新元科技有限公司 names no currency.
        if (
            not (unit or (stated and stated.words))
            and source != "row"
            and _ODD_UNIT.search(plain(label))
        ):
            unit = Unit("元", source, label, is_clear=False)
        if not (holds or word or stated) and is_textual(label):
            if not depth and not any(find_label_unit(one) for _, one in labels):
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
    marks = {name: bool(mark.search(words)) for name, mark in _MARKS.items()}
    telling = next((label for _, label in labels if not is_neutral(label)), "")
    marks["may_be_count"] = may_name_count(telling)
    return Said(holds, unit, currency, is_neutral=neutral, **marks)


@lru_cache(4096)
def choose_unit(
    near: Said,
    row: Said = UNSAID,
    row_units: tuple[Stated, ...] = (),
    outer: InForce | None = None,
    is_likely: bool = False,
) -> tuple[Holds | None, Unit | None]:
    """`is_likely` says that the stated unit is for this figure, though no word says what it is."""
    if near.is_text:
        return None, None
    if near.is_uncounted and near.holds == "quantity":
        return "quantity", near.unit
    beside = next((one for one in row_units if one.words), None)
    holds, unit, is_clear = near.holds, near.unit, True
    if holds is None:
        holds = (beside and beside.holds) or row.holds
        is_counted = holds == "quantity" and (beside or row.is_counted)
        is_clear = (near.is_neutral or not (is_counted and outer)) and not near.may_be_ratio
    elif holds == "money" and row.holds in ("ratio", "quantity") and not row.is_counted:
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
