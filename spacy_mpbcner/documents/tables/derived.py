"""Rows and columns that follow from others, with no 合计 to say so."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from operator import add, sub

_SIGN = r"\(?[A-Z①-⑳]\)?"
_TERM = rf"(?:{_SIGN}|\(?\d\d?\)?[栏行]?)"
# Not 2+26城市, A+H股 or 维生素A+D, and no product, which is a sum of its own.
_FORMULA = re.compile(
    rf"(?:={_TERM}(?:[-+]…*{_TERM}|\+…+)+|(?<![^(:]){_SIGN}(?:\+{_SIGN})+"
    r"|[①-⑳](?:\+[①-⑳])+)\)?(?:\([^()]*\))?$"
)
_RESULT = re.compile(r"(?:利润|毛利|[净总差余]额|净[值利]|结余|盈余|净收[益入]|净流量)(?:\(.*\))?$")
#: How many results one table is searched for, and how many ways of adding the rows above each.
_MOST_RESULTS, _MOST_WAYS = 20, 10_000
Sizes = tuple[Decimal, ...]


def names_formula(plain: str) -> bool:
    return bool(_FORMULA.search(plain))


def names_result(plain: str) -> bool:
    return bool(_RESULT.search(plain))


def find_results(rows: dict[int, Sizes], named: Sequence[int], optional: set[int]) -> Iterator[int]:
    """Those of `named` that the rows just above give, with the same signs in every column."""
    for at in named[:_MOST_RESULTS]:
        if not any(own := rows.get(at, ())):
            continue
        # The fewer its digits, the sooner some choice of signs gives it by chance.
        digits = sum(len(one.normalize().as_tuple().digits) for one in own if one)
        most = min(_MOST_WAYS, max(10**digits // 20, 4))
        steps = [Decimal(1).scaleb(int(one.as_tuple().exponent)) for one in own]
        room = [step * (abs(one) >= 1000 * step) for one, step in zip(own, steps, strict=True)]
        rests = {own}
        above = (one for one in range(at - 1, -1, -1) if any(rows.get(one, ())))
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
