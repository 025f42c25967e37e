"""Give a sum the unit and currency that its key, its headings or its document state for it."""

import re
from bisect import bisect_right
from dataclasses import replace

from ...core.blocks import CELL
from ...core.meaning import Meaning, Unit
from ...core.unit_words import CURRENCIES, FOR_ALL_BELOW
from .flat_text import FlatText
from .sums import UNIT_WORDS, UNREADABLE, Sum, with_unit
from .value import LONGEST

_UNIT = re.compile(UNIT_WORDS, re.VERBOSE)
_AS_MONEY = re.compile(r",\d{3}|\.\d\d$")
_WORD = re.compile("[一-鿿]")
# As 暂估19 is. The number of 第2期 or 见附件3 is no sum.
_ONE_NUMBER = re.compile(r"[^\d第见見]*+(?<![注註])\d++\D*")
# Where Traditional characters are written, 元 is the local money.
_LOCAL_MONEY = re.compile(
    r"(?P<TWD>新?[台臺]幣|民國(?=\s*(?:1\d\d|一[百〇○零一二三])))"
    r"|(?P<HKD>港幣)|(?P<MOP>澳門幣)|(?P<CNY>人民幣)"
)


def with_outer_units(flat: FlatText, sums: list[Sum]) -> list[Sum]:
    """What a sum says of itself stands, and then the nearest place that says more."""
    stated = [*FOR_ALL_BELOW.finditer(flat.text)]
    currencies = [_local_money(flat.original)]
    currencies += [Unit("", "document", flat.as_written(*one.span()), one[1]) for one in stated]
    given = []
    for one in sums:
        one = _with_nearest(flat, one)
        currency = currencies[bisect_right(stated, one.start, key=re.Match.end)]
        given.append(_in_unit(one, currency) if currency and _may_be_foreign(one) else one)
    return given


def _local_money(text: str) -> Unit | None:
    named = {str(one.lastgroup): one[0] for one in _LOCAL_MONEY.finditer(text)}
    code = next((code for code in named if code != "CNY"), None)
    return Unit("", "document", named[code], code, is_clear=len(named) == 1) if code else None


def _with_nearest(flat: FlatText, one: Sum) -> Sum:
    meaning = flat.meaning_at(one.core[0])
    block = flat.block_at(one.core[0])
    is_named = bool(meaning.key) or block.kind == CELL
    if is_named and not (one.high or one).unit:
        stands_free = flat.stands_free(one.start, one.end)
        has_words = _WORD.search(flat.original, block.start, min(block.end, block.start + LONGEST))
        if meaning.holds == "money" and not (stands_free or has_words):
            return replace(one, figure=UNREADABLE + one.figure, is_quantity=True)  # 8O.5
        is_amount = meaning.holds == "money" and block.kind == CELL and one.is_bare
        if is_amount and has_words and _ONE_NUMBER.fullmatch(flat.original, block.start, block.end):
            one = replace(one, is_quantity=True)
        return _with_named_unit(one, meaning, stands_free)
    if (unit := meaning.unit) and _may_be_foreign(one):
        if _is_foreign(unit.currency):
            return _in_unit(one, unit._replace(words=""))
        if is_named and _is_foreign(unit.words.lstrip("十百千万亿")):  # 86万元 under 万美元
            return _in_unit(one, unit._replace(is_clear=False))
    return one


def _with_named_unit(one: Sum, meaning: Meaning, stands_free: bool) -> Sum:
    """For a figure with no unit in a cell or a field. Among words, it may count anything."""
    unit, is_money = meaning.unit, meaning.holds == "money"
    if (stands_free and (is_money or unit)) or (is_money and _AS_MONEY.search(one.figure)):
        one = replace(one, is_quantity=True)
    if (one.high or one).is_bare and not stands_free:
        return _in_unit(one, unit._replace(is_clear=False)) if unit and is_money else one
    if unit:
        one = _in_unit(one, unit)
    is_scaled = (one.high or one).figure[-1] in "万亿"
    # 金额（万） counts yuan.
    return _in_unit(one, Unit("元", "heading", "")) if is_money and is_scaled else one


def _may_be_foreign(one: Sum) -> bool:
    return (one.high or one).is_money and not (one.currencies or one.symbol)


def _is_foreign(currency: str) -> bool:
    return CURRENCIES.get(currency, "CNY") != "CNY"


def _in_unit(one: Sum, unit: Unit) -> Sum:
    words = _UNIT.fullmatch(unit.currency + unit.words)
    if not (words and unit.is_clear):
        return replace(one, unit_from=unit.quote, has_unclear_unit=True)
    given = replace(with_unit(one, words), high=one.high and with_unit(one.high, words))
    if given == one:
        return one
    shown = unit.words if (one.high or one).is_bare and not one.per else one.unit_words
    return replace(given, unit_from=one.unit_from or unit.quote, unit_words=shown)
