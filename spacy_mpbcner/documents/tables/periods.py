"""Rows and columns whose period holds those of others, as 上半年 holds two quarters."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from .column_sums import Term, agree
from .heading_words import LONGEST_LABEL, plain, without_brackets

_NUMBERS = ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"]
_NUMBER = r"(?:1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九])"
_YEAR = re.compile(r"((?:19|20)\d\d)(?:年度?)?")
_PERIOD = re.compile(
    rf"(?<![\d十])第?(?:(?P<first>{_NUMBER})(?:月|季度?)?[-—~至到]第?|(?P<so_far>前))?"
    rf"(?P<last>{_NUMBER})个?(?:(?P<month>月份?)|季度?)(?!\d)|Q(?P<quarter>[1-4])|[上下]半年|全年"
)
_MONTHS = {"上半年": range(1, 7), "下半年": range(7, 13), "全年": range(1, 13)}


class _Period(NamedTuple):
    #: The rest of its name, such as 收入, which its parts must share.
    subject: str
    year: str
    months: range


def mark_periods(lines: Sequence[tuple[Sequence[str], Mapping[int, Term]]]) -> Iterator[int]:
    """Each line has its names, and its figures by place. Gives the lines that add up others.

    One that holds others and is not their sum is left in doubt.
    """
    periods = {at: one for at, (names, _) in enumerate(lines) if (one := _read_period(names))}
    sizes: dict[tuple[str, str], dict[range, dict[int, Decimal]]] = defaultdict(dict)
    for at, (subject, year, months) in periods.items():
        own = sizes[subject, year].setdefault(months, {})
        for place, term in lines[at][1].items():
            own[place] = own.get(place, Decimal()) + term.size
    for at, (subject, year, months) in periods.items():
        terms = lines[at][1]
        # Quarters with no year may be of any, so only their sum ties them to one.
        for own_year in dict.fromkeys((year, "")):
            others = sizes[subject, own_year]
            if not (parts := [others[one] for one in _longest_within(months, [*others])]):
                continue
            holds = {
                place: agree(
                    term.size,
                    sum((one[place] for one in parts if place in one), Decimal()),
                    len(parts),
                )
                for place, term in terms.items()
            }
            votes = [holds[place] for place, term in terms.items() if term.size]
            is_sum = 2 * sum(votes) >= len(votes) if own_year == year else all(votes)
            if is_sum and votes and len(parts) > 1:
                for place, term in terms.items():
                    term.cell.role = "total"
                    term.cell.adds_up = holds[place] and term.cell.adds_up is not False
                yield at
                break
            for term in terms.values() if own_year == year else ():
                if term.cell.role == "data":
                    term.cell.adds_up = False


def _longest_within(whole: range, others: list[range]) -> Iterator[range]:
    """Those that do not overlap, so a quarter and not its months too."""
    reached = whole.start
    for one in sorted(others, key=lambda one: (one.start, -one.stop)):
        if one != whole and reached <= one.start and one.stop <= whole.stop:
            reached = one.stop
            yield one


def _read_period(names: Sequence[str]) -> _Period | None:
    words = "".join(without_brackets(plain(one[:LONGEST_LABEL])) for one in names)
    year, words = "".join(_YEAR.findall(words)), _YEAR.sub("", words)
    if not (found := _PERIOD.search(words)):
        return _Period(words, year, _MONTHS["全年"]) if year else None
    subject = re.sub("[合小]计", "", words.replace(found[0], "", 1))
    if found[0] in _MONTHS:
        return _Period(subject, year, _MONTHS[found[0]])
    last, length = _read_number(found["last"] or found["quarter"]), 1 if found["month"] else 3
    first = 1 if found["so_far"] else _read_number(found["first"]) if found["first"] else last
    months = range((first - 1) * length + 1, last * length + 1)
    return _Period(subject, year, months) if months else None


def _read_number(words: str) -> int:
    return int(words) if words.isdecimal() else _NUMBERS.index(words) + 1
