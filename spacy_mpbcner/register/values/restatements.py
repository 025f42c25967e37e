"""Sums that say the same money twice: in capitals and in figures, or in two currencies."""

import re
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from ...core.spelling import plain_figures
from .flat_text import FlatText
from .sums import Sum
from .value import CAPITALS_DIFFER, Value

_WRITTEN_AS = re.compile("[大小]写")
_JOINT = r"""\(不?含[^()]{1,16}\) | [\s,;:()\[\]/] | 。(?=[大小]写)
    | 即 | [大小]写 | 金额 | 人民币 | 不?含税价? | 为"""
_ONLY_A_JOINT = re.compile(f"(?:{_JOINT})*+", re.VERBOSE)
# After these, a sum that differs is a total, and one that agrees is the same again.
_JOINT_OR_TOTAL = re.compile(f"(?:{_JOINT}|[共合总]?计)*+", re.VERBOSE)
_CONVERTED = re.compile(
    r"[,;(]*(?:按[^,;()。]{1,16})?约?(?:折合?|折算|合|相当于|等值于?|即)约?[为成]?"
)
_ITEM_NUMBER = re.compile("[一二三四五六七八九十]{1,3}")
_LONGEST_JOINT, _SUMS_APART = 24, 8


class WrittenSum(NamedTuple):
    """A sum in a `FlatText`. Those that say the same money twice have the same `group`."""

    sum: Sum
    value: Value | None
    doubt: str | None
    group: int
    #: Whether it gives an earlier sum in another currency.
    is_conversion: bool = False


def join_restatements(flat: FlatText, written: list[WrittenSum]) -> list[WrittenSum]:
    """Pairs that agree are joined first, so that neither half is held against a neighbour."""
    paired: set[int] = set()
    # A remark between the two may hold a figure, such as a rate of tax or of exchange.
    for join, step in product((_agreeing, _differing, _converted), (1, 2)):
        for first, second in enumerate(range(step, len(written))):
            one, other = written[first], written[second]
            if _numbers_an_item(one.sum) or _numbers_an_item(other.sum):
                continue
            if step > 1 and not _holds_a_remark(_joint(flat, one, other)):
                continue
            is_free = join is _converted or not {first, second} & paired
            if is_free and other.sum.start - one.sum.end <= _LONGEST_JOINT:
                pair = join(flat, one, other)
                if pair is None:
                    continue
                written[first], written[second] = pair[0], pair[1]._replace(group=one.group)
                paired |= {first, second}
    _join_by_labels(flat, written, paired)
    return written


def _join_by_labels(flat: FlatText, written: list[WrittenSum], paired: set[int]) -> None:
    """A cell or a field named 大写 repeats a figure of its row or its form, however far off."""
    for at, words in enumerate(written):
        if at in paired or not (words.value and words.sum.is_in_capitals):
            continue
        if "大写" not in (label := _label_of(flat, words)):
            continue
        reach = {*range(max(at - _SUMS_APART, 0), min(at + _SUMS_APART + 1, len(written)))}
        figures = {
            near: value
            for near in sorted(reach - paired, key=lambda near: (abs(near - at), near))
            if (value := written[near].value) and _may_be_repeated(flat, written[near], words)
        }
        same = [near for near, value in figures.items() if value.value == words.value.value]
        named = [one for one in figures if _unsaid(_label_of(flat, written[one])) == _unsaid(label)]
        for near in (same or named)[:1]:
            agreed = figures[near] if figures[near].unit else words.value
            kept, doubt = (agreed, None) if same else (None, CAPITALS_DIFFER)
            for one in at, near:
                written[one] = WrittenSum(written[one].sum, kept, doubt, words.group)
            paired |= {at, near}


def _label_of(flat: FlatText, one: WrittenSum) -> str:
    meaning = flat.meaning_at(one.sum.core[0])
    return plain_figures("".join((*meaning.headings, meaning.key)))


def _may_be_repeated(flat: FlatText, one: WrittenSum, words: WrittenSum) -> bool:
    """Whether it is a sum in figures, in the same row of a list, or else in the same form."""
    first, second = (flat.block_at(own.sum.core[0]) for own in (one, words))
    is_beside = first.table == second.table and (
        first.row == second.row or not (first.meaning.headings or second.meaning.headings)
    )
    return is_beside and one.sum.figure[0].isdigit() and (one.sum.is_money or one.sum.is_quantity)


def _unsaid(label: str) -> str:
    """What 金额（大写） has in common with 金额（元）."""
    return re.sub(r"[大小]写|人民币|金额|万?元|\W", "", label) if label else "?"


def _numbers_an_item(one: Sum) -> bool:
    return not one.is_money and bool(_ITEM_NUMBER.fullmatch(one.figure))


def _joint(flat: FlatText, one: WrittenSum, other: WrittenSum) -> str:
    return flat.text[one.sum.end : other.sum.start]


def _holds_a_remark(joint: str) -> bool:
    is_short = len(joint) <= _LONGEST_JOINT
    return is_short and bool(_JOINT_OR_TOTAL.fullmatch(joint) or _CONVERTED.fullmatch(joint))


def _capitals_first(one: WrittenSum, other: WrittenSum) -> list[Sum]:
    return sorted((one.sum, other.sum), key=lambda own: own.figure[0].isdigit())


def _agreeing(
    flat: FlatText, one: WrittenSum, other: WrittenSum
) -> tuple[WrittenSum, WrittenSum] | None:
    joint, (words, figures) = _joint(flat, one, other), _capitals_first(one, other)
    is_said = _WRITTEN_AS.search(joint) or "即" in joint or other.sum.is_bracketed
    is_beside = _JOINT_OR_TOTAL.fullmatch(joint)
    if words.figure[0].isdigit() == figures.figure[0].isdigit():
        is_pair = bool(is_said and is_beside and words.figure != figures.figure)
    else:
        is_pair = bool(
            _WRITTEN_AS.search(joint) or (is_beside and (is_said or words.is_in_capitals))
        )
    if not (is_pair and (words.is_money or figures.is_money)):
        return None
    # Each may leave its currency to the other, and brackets around one of a pair are no loss.
    named = words.currencies or figures.currencies
    first, second = (
        replace(
            own,
            currencies=own.currencies or named,
            symbol=own.symbol or words.symbol or figures.symbol,
            unit=own.unit or "元",
            sign="" if own.is_bracketed else own.sign,
        )
        for own in (words, figures)
    )
    if not (first.size and second.size and first.size[:3] == second.size[:3]):
        return None
    doubt = first.doubt or second.doubt
    value = None if doubt else first.size._replace(vague=first.size.vague or second.size.vague)
    return one._replace(value=value, doubt=doubt), other._replace(value=value, doubt=doubt)


def _differing(
    flat: FlatText, one: WrittenSum, other: WrittenSum
) -> tuple[WrittenSum, WrittenSum] | None:
    joint, (words, figures) = _joint(flat, one, other), _capitals_first(one, other)
    if words.figure[0].isdigit() or not figures.figure[0].isdigit():
        return None
    if not all(own.is_money or not own.unit for own in (words, figures)):
        return None
    if not (words.is_money or figures.is_money) or _is_other_currency(words, figures):
        return None
    around = flat.text[max(one.sum.start - _LONGEST_JOINT, 0) : other.sum.core[0]]
    is_said = bool(_WRITTEN_AS.search(flat.text, one.sum.end, other.sum.core[0]))
    if _ONLY_A_JOINT.fullmatch(joint):
        is_beside = (
            words.is_in_capitals
            and figures.is_money
            and bool(figures.symbol or not re.search(r"[,;\n]", joint))
        )
        is_pair = is_said or is_beside or other.sum.is_bracketed or "即" in joint
    else:
        is_pair = is_said and "大写" in around and "小写" in around and "。" not in joint
    if not is_pair:
        return None
    return (
        one._replace(value=None, doubt=CAPITALS_DIFFER),
        other._replace(value=None, doubt=CAPITALS_DIFFER),
    )


def _converted(
    flat: FlatText, one: WrittenSum, other: WrittenSum
) -> tuple[WrittenSum, WrittenSum] | None:
    """As in 100万美元（折合人民币700万元）."""
    joint = _joint(flat, one, other)
    is_said = _CONVERTED.fullmatch(joint) or (
        joint in ("", ",", ";") and (other.sum.is_bracketed or other.sum.qualifier == "约合")
    )
    if is_said and one.value and _is_other_currency(one.sum, other.sum):
        return one, other._replace(is_conversion=True)
    return None


def _is_other_currency(one: Sum, other: Sum) -> bool:
    """Whether they differ as a sum and its conversion do."""
    if not (one.size and other.size and one.is_money and other.is_money):
        return False
    return one.size.unit != other.size.unit and one.size.value != other.size.value
