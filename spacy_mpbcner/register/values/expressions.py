"""Find a text's sums and dates, each whole, with no regard to where its spans were put."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...core.unit_words import CURRENCY
from .dates import DATE_IN_DIGITS, WRITTEN_DATE
from .flat_text import CELL_END, FlatText
from .numerals import NUMERAL, NUMERALS
from .outer_units import with_outer_units
from .restatements import WrittenSum, join_restatements
from .signs import MINUS, PLUS, UNCLEAR
from .sums import UNREADABLE, WRITTEN_SUM, Sum, join_range, read_sum

# How far before its first numeral a sum or a date can begin.
_LEAD = 20
_SHOWN = re.compile(r"[\d,.]+")
_RESPECTIVELY = re.compile(r"(?:分别|依次)(?:为|是|达到?):?\Z")
_ONLY_A_UNIT = re.compile(rf"(?:{CURRENCY})?:?[百千万亿]+(?![\d余多{NUMERALS}]|分之)")


def find_expressions(flat: FlatText) -> tuple[list[WrittenSum], list[re.Match[str]]]:
    """The sums, and the matches of the dates."""
    sums: list[Sum] = []
    dates, floor = [], 0
    for match in _matches(flat):
        if match.re is not WRITTEN_SUM:
            dates.append(match)
            floor = match.end()
        elif match.start() >= floor:
            one = _as_in_its_cell(flat, read_sum(flat, match, floor))
            if sums and (both := join_range(flat, sums[-1], one)):
                sums[-1] = both
            elif sums and sums[-1].end == one.start and one.sign:  # 100万元-20万元
                sums.append(replace(one, sign=UNCLEAR))
            else:
                sums.append(one)
            floor = one.end
    written = [
        WrittenSum(one, None if one.doubt else one.size, one.doubt, number)
        for number, one in enumerate(with_outer_units(flat, _with_shared_units(flat, sums)))
    ]
    return join_restatements(flat, written), dates


def _as_in_its_cell(flat: FlatText, one: Sum) -> Sum:
    """With what the file knows and its text does not show."""
    block = flat.block_at(one.core[0])
    if stored := block.stored:
        figure = _SHOWN.sub(stored.removeprefix("-"), one.figure, count=1)
        one = replace(one, figure=figure, sign=MINUS if stored[0] == "-" else one.sign)
    match block.meaning.caveat:
        case "run together":
            return replace(one, figure=UNREADABLE + one.figure, is_quantity=True)
        case caveat if caveat and one.sign == PLUS and one.figure.strip("0."):
            return replace(one, sign=MINUS if caveat == "reversal" else UNCLEAR)
    return one


def _matches(flat: FlatText) -> Iterator[re.Match[str]]:
    """Of a date and a sum that begin with the same numeral, the date."""
    text, at = flat.masked, 0
    while number := NUMERAL.search(text, at):
        floor = max(number.start() - _LEAD, at)
        starts = range(text.rfind(CELL_END, floor, number.start()) + 1 or floor, number.start() + 1)
        found = (
            match
            for pattern in (WRITTEN_DATE, WRITTEN_SUM)
            for start in starts
            if (match := pattern.match(text, start))
        )
        match = next(found, None)
        if match and match.re is WRITTEN_SUM and flat.meaning_at(number.start()).holds == "date":
            digits = DATE_IN_DIGITS.match(text, number.start())
            match = digits if digits and flat.stands_free(*digits.span()) else match
        if match and not _ONLY_A_UNIT.match(match[0]):
            yield match
        at = match.end() if match else number.end()


def _with_shared_units(flat: FlatText, sums: list[Sum]) -> list[Sum]:
    """A list may write its unit once, as in 分别为1.5、2.5亿元."""
    for last, whole in enumerate(sums):
        scale = whole.figure.lstrip("0123456789,.")
        if whole.high or scale == whole.figure or not (scale or whole.unit):
            continue
        first = last
        while first and _is_listed(flat, sums[first - 1], sums[first]):
            first -= 1
        is_said = _RESPECTIVELY.search(flat.before(sums[first].start, 5))
        for at in range(first, last):
            own = sums[at]
            # 5000 is no 5000万 beside 1.2万.
            if is_said and not (scale and _whole_digits(own) > _whole_digits(whole) + 2):
                named = own.currencies or whole.currencies
                sums[at] = replace(
                    own, figure=own.figure + scale, unit=whole.unit, per=whole.per, currencies=named
                )
            elif scale and (is_said or own.size):  # A plain number may be an item's.
                sums[at] = replace(own, figure=UNREADABLE + scale)
    return sums


def _whole_digits(one: Sum) -> int:
    return sum(map(str.isdigit, one.figure.partition(".")[0]))


def _is_listed(flat: FlatText, one: Sum, following: Sum) -> bool:
    is_joined = flat.text[one.end : following.start] in ("、", "和", "及", "与", "或")
    have_currencies = one.is_money and following.start < following.core[0]  # HK$1,200及US$3万
    return is_joined and one.is_bare and not (one.high or have_currencies)
