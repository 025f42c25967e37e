"""Find a text's sums and dates, each whole, with no regard to where its spans were put."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .amounts import CURRENCY
from .dates import WRITTEN_DATE
from .line import Line
from .numerals import NUMERALS
from .restatements import Written, join_restatements
from .signs import UNCLEAR
from .sums import WRITTEN_SUM, Sum, join_range, read_sum
from .value import UNIT_ELSEWHERE

_NUMBER = re.compile(rf"[\d{NUMERALS}]")
# How far before its first numeral a sum or a date can begin.
_LEAD = 20
_SCALE_IN_A_HEADING = re.compile(
    rf"(?<!\d)(?:单位:?|[(/])(?:人民币)?[十百]?[千万亿](?:元|{CURRENCY})(?!\w)"
)
_ONLY_A_UNIT = re.compile(rf"(?:{CURRENCY})?:?[百千万亿]+(?![\d余多{NUMERALS}]|分之)")


def find_expressions(line: Line) -> tuple[list[Written], list[re.Match[str]]]:
    """The sums, and the matches of WRITTEN_DATE."""
    sums: list[Sum] = []
    dates, floor = [], 0
    for match in _matches(line.masked):
        if match.re is WRITTEN_DATE:
            dates.append(match)
            floor = match.end()
        elif match.start() >= floor:
            one = read_sum(line, match, floor)
            if sums and (both := join_range(line, sums[-1], one)):
                sums[-1] = both
            elif sums and sums[-1].end == one.start and one.sign:  # 100万元-20万元
                sums.append(replace(one, sign=UNCLEAR))
            else:
                sums.append(one)
            floor = one.end
    heading = _SCALE_IN_A_HEADING.search(line.text)
    written = [
        Written(one, None, UNIT_ELSEWHERE, number)
        if heading and heading.end() <= one.start and _lacks_unit(line, one)
        else Written(one, None if one.doubt else one.size, one.doubt, number)
        for number, one in enumerate(sums)
    ]
    return join_restatements(line, written), dates


def _matches(text: str) -> Iterator[re.Match[str]]:
    """Of a date and a sum that begin with the same numeral, the date."""
    at = 0
    while number := _NUMBER.search(text, at):
        starts = range(max(number.start() - _LEAD, at), number.start() + 1)
        found = (
            match
            for pattern in (WRITTEN_DATE, WRITTEN_SUM)
            for start in starts
            if (match := pattern.match(text, start))
        )
        match = next(found, None)
        if match and not _ONLY_A_UNIT.match(match[0]):
            yield match
        at = match.end() if match else number.end()


def _lacks_unit(line: Line, one: Sum) -> bool:
    """Whether it is a figure that a heading such as 单位：万元 may be meant for."""
    is_alone = (
        not line.text[one.end : one.end + 1].isalpha() and not line.before(one.start, 1).isalpha()
    )
    return (one.high or one).is_bare and bool(one.size) and is_alone
