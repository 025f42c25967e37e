"""Columns that are the sum of those beside them."""

from collections.abc import Iterator
from decimal import Decimal

from ...core.meaning import Unit
from .column_sums import Term, agree
from .derived import MAY_BE_TOTAL, find_unnamed
from .heading_words import names_balance, names_part, names_total
from .naming import NamedCell
from .periods import mark_periods

_Heads = set[tuple[str, ...]]


def mark_across(columns: list[list[Term]]) -> None:
    """`columns` go from left to right."""
    named = [(own[0].cell.headings, {one.row: one for one in own}) for own in columns]
    summing = {*mark_periods(named)}
    # A 合计 is checked against the quarters alone, and not against the half years too.
    columns = [own for at, own in enumerate(columns) if at not in summing]
    _check_named(columns)
    money = [own for own in columns if own[0].cell.holds == "money"]
    sizes = [{one.row: one.size for one in terms} for terms in money if len(money) > 2]
    rows = sorted({row for own in sizes for row in own})
    lines = [tuple(own.get(row, Decimal()) for row in rows) for own in sizes]
    found = find_unnamed(lines if rows[1:] else [])
    for first, last, is_rest, is_sure in found:
        # An account's opening balance is no whole of what leaves it and what stays.
        opening, closing = (money[at][0].cell.headings for at in (first, last))
        is_rest &= not all(any(map(names_balance, own[-1:])) for own in (opening, closing))
        # Beside 违规金额, both 已整改 and 未整改 are its parts.
        marked = money[first + 1 : last + 1] if is_rest else [money[last]]
        # Those of a total count in its stead, unless the columns before it do, as on a payroll.
        is_known = is_rest and all(one.cell.role != "data" for one in money[first])
        is_known &= not any(one.last == first and one.is_sure for one in found)
        for cell in (one.cell for terms in marked for one in terms if not is_known):
            if cell.role == "data" and is_sure:
                cell.role = "part" if is_rest else "total"
            elif cell.role == "data":
                cell.adds_up = False


def _check_named(columns: list[list[Term]]) -> None:
    """A column headed 合计 may also be price times quantity, so most of its rows must add up."""
    heads = [terms[0].cell.headings for terms in columns]
    summing = {one for one in heads if any(map(names_total, one))}
    named = summing | {one for one in heads if any(map(MAY_BE_TOTAL.search, one))}
    sharing = {one for one in heads if any(map(names_part, one))}
    units = [terms[0].cell.unit for terms in columns]
    unclear = {at for at, unit in enumerate(units) if unit and not unit.is_clear}
    if not (named or unclear):
        return
    sizes = [{one.row: one.size for one in terms} for terms in columns]
    for at, terms in enumerate(columns):
        groups = [*_groups_beside(at, heads, summing, sharing)]
        if not (is_named := heads[at] in named):
            # Any sum may still show the unit of its parts, as 金额 does of 已整改 and 未整改.
            groups = [own for own in groups if len(terms) > 1 and unclear.issuperset(own)]
        best: list[bool] = []
        best_group: list[int] = []
        for group in groups:
            parts = (
                [sizes[one][term.row] for one in group if term.row in sizes[one]] for term in terms
            )
            holds = [
                agree(term.size, sum(own, Decimal()), len(own))
                for term, own in zip(terms, parts, strict=True)
            ]
            # 中标总价 may well equal 预算, and is no total for that.
            is_sum = heads[at] in summing or sum(any(sizes[one].values()) for one in group) > 1
            if is_sum and sum(holds) > sum(best):
                best, best_group = holds, group
        if (1 + is_named) * sum(best) >= len(terms) and any(one.size for one in terms):
            for term, adds_up in zip(terms, best, strict=True) if is_named else ():
                term.cell.role = "total"
                term.cell.adds_up = adds_up and term.cell.adds_up is not False
            _share_unit(units[at], [one.cell for own in best_group for one in columns[own]])


def _share_unit(unit: Unit | None, parts: list[NamedCell]) -> None:
    """What adds up to a sum is in that sum's unit, though no word said so."""
    for cell in parts:
        if unit and cell.unit == unit._replace(is_clear=False):
            cell.unit = unit


def _groups_beside(
    at: int, heads: list[tuple[str, ...]], summing: _Heads, sharing: _Heads
) -> Iterator[list[int]]:
    for side in (range(at - 1, -1, -1), range(at + 1, len(heads))):
        plain = [one for one in side if heads[one] not in summing]
        for kept in (plain, [one for one in plain if heads[one] not in sharing]):
            yield from (kept[:count] for count in range(2, len(kept) + 1))
        # 甲厂/金额 and 乙厂/金额 make 合计/金额, and subtotals make a total.
        yield [one for one in plain if heads[one][-1:] == heads[at][-1:]]
        yield [one for one in side if heads[one] in summing or len(heads[one]) == 1]
