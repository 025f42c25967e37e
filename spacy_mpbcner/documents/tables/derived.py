"""Rows and columns that follow from others, with no 合计 to say so."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from math import gcd, prod
from operator import add, sub
from typing import NamedTuple

from .column_sums import REACH

_SIGN = r"\(?[A-Z①-⑳]\)?"
_TERM = rf"(?:{_SIGN}|\(?\d\d?\)?[栏行]?)"
# Not 2+26城市, A+H股 or 维生素A+D, and no product, which is a sum of its own.
_FORMULA = re.compile(
    rf"(?:={_TERM}(?:[-+]…*{_TERM}|\+…+)+|(?<![^(:]){_SIGN}(?:\+{_SIGN})+"
    r"|[①-⑳](?:\+[①-⑳])+)\)?(?:\([^()]*\))?$"
)
_RESULT = re.compile(
    r"(?:利润|毛利|[净总差余]金?额|净[值利]|结余|盈余|净收[益入]|净流量|发生额|(?<![设审会统度力])计)"
    r"(?:\(.*\))?$"
)
#: How many results one table is searched for, and how many ways of adding the rows above each.
_MOST_RESULTS, _MOST_WAYS = 20, 10_000
#: A first or last row, or a column, with such a name is a total if it adds up.
MAY_BE_TOTAL = re.compile(r"总|计$|^全[年国省市县区]$|净[额值]$|.\+.")
# The signs of the lines that a line may follow from: all added, all taken from the first, or a mix.
_WAYS = [(1, *[sign] * count) for count in range(1, REACH) for sign in (1, -1)] + [(-1, 1)]
_WAYS += [
    (1, *signs) for count in (2, 3) for signs in product((1, -1), repeat=count) if len({*signs}) > 1
]
#: The odds against a table's having such a line by chance.
_LIKELY, _SURE = 10, 300
Sizes = tuple[Decimal, ...]


class Derivation(NamedTuple):
    """The `last` line follows from those before it, from the `first` on."""

    first: int
    last: int
    #: It is what is left of the first, which is thus also the sum of the others.
    is_rest: bool
    is_sure: bool


def names_formula(plain: str) -> bool:
    return bool(_FORMULA.search(plain))


def names_result(plain: str) -> bool:
    return bool(_RESULT.search(plain))


def find_results(rows: dict[int, Sizes], named: Sequence[int], optional: set[int]) -> Iterator[int]:
    """Those of `named` that the rows just above give, with the same signs in every column."""
    for at in named[:_MOST_RESULTS]:
        if not (own := rows.get(at)):
            continue
        # The fewer its digits, the sooner some choice of signs gives it by chance.
        digits = sum(len(one.normalize().as_tuple().digits) for one in own if one)
        most = min(_MOST_WAYS, max(10**digits // 20, 4))
        steps = [Decimal(1).scaleb(int(one.as_tuple().exponent)) for one in own]
        room = [step * (abs(one) >= 1000 * step) for one, step in zip(own, steps, strict=True)]
        rests = {own}
        above = (one for one in range(at - 1, -1, -1) if one in rows)
        for count, other in enumerate(above):
            taken = {tuple(map(sub, rest, rows[other])) for rest in rests}
            if count and any(all(map(_is_within, rest, room)) for rest in taken):
                yield at
                break
            if len(rests) > most:
                break
            given = {tuple(map(add, rest, rows[other])) for rest in rests}
            rests = taken | given | (rests if other in optional else set())


def _is_within(rest: Decimal, room: Decimal) -> bool:
    return abs(rest) <= room


def find_unnamed(lines: list[Sizes]) -> list[Derivation]:
    """The rows, or the columns, that follow from those just before in every figure they have."""
    if len(lines) < 3:
        return []
    import numpy as np  # Plain text does without it.

    sizes = np.array(lines, float)
    decimals = np.array([[-int(one.as_tuple().exponent) for one in own] for own in lines[:REACH]])
    steps = 10.0 ** -decimals.max(axis=0)
    # The last of four or more digits may be rounded.
    rooms = np.where(sizes == 0, np.inf, steps * np.where(abs(sizes) >= 1000 * steps, 1.01, 0.01))
    sums = np.vstack([np.zeros_like(sizes[0]), sizes.cumsum(axis=0)])
    ways = [signs for signs in _WAYS if len(signs) < len(lines)]
    tries, found = sum(len(lines) - len(signs) for signs in ways), dict[int, Derivation]()
    for signs in ways:
        count = len(signs)
        rests = sizes[count:] - signs[-1] * (sums[count:-1] - sums[: -count - 1])
        for at, sign in enumerate(signs):
            if sign != signs[-1]:
                rests -= 2 * sign * sizes[at : at - count]
        for first in np.flatnonzero((abs(rests) <= rooms[count:]).all(axis=1)).tolist():
            odds = _count_outcomes(lines[first : first + count + 1]) // tries
            if odds >= _LIKELY:
                is_rest = signs[0] == 1 and 1 not in signs[1:]
                one = Derivation(first, first + count, is_rest, odds >= _SURE)
                found.setdefault(one.last, one)
    return [*found.values()]


def _count_outcomes(lines: list[Sizes]) -> int:
    """How many figures the last line might as well have had, in steps that fit all the lines.

    So round sums count for little, as do multiples of one price, and a tax in step with its sum.
    """
    places = [own for own in zip(*lines, strict=True) if own[-1]][:REACH]
    in_steps = set()
    for own in places:
        wholes = [abs(int(one.scaleb(10))) for one in own]
        step = gcd(*wholes) or 1
        in_steps.add(tuple(one // step for one in wholes))
    if any(all(own[at] == own[-1] for own in in_steps) for at in range(len(lines) - 1)):
        return 0  # It repeats one of the others, and the rest cancel.
    return prod(own[-1] for own in in_steps)
