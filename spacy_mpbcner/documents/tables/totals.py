"""Mark what is counted twice in a table, and check each total against its parts."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, takewhile
from math import isqrt
from typing import NamedTuple

from ...core.meaning import Unit
from .derived import find_results, names_formula, names_result
from .heading_words import NOTHING, names_part, names_total, plain, read_figure
from .naming import NamedCell, NamedRow
from .sections import rank_of

_NOT_SUMMED = re.compile("单价|均|每|标准|期限|工期|年限|[汇利]率")
_TAKEN_AWAY = re.compile(r"[^\w]*(?:\d{1,2}\W)?减[:(]")
# A first or last row or a column with such a name, or a row with none, is a total if it adds up.
_MAY_BE_TOTAL = re.compile(r"总|计$|^全[年国省市县区]$|净[额值]$|.\+.")
_OPENS_ANEW = re.compile("[加减][:(]")
_IN_CHARACTERS = re.compile("[一二三四五六七八九十]{1,3}")
_CODE, _CODE_RANK = re.compile(r"\d{3}[\d.]{0,20}"), 20
#: How many subtotals a total may gather, short of all, and how many rows may follow one 其中.
_REACH = 30
_WIDEST = 60
_Heads = set[tuple[str, ...]]


class _Term(NamedTuple):
    row: int
    cell: NamedCell
    size: Decimal


def mark_totals(rows: Sequence[NamedRow]) -> None:
    """The rows stand under one head."""
    for side in {row.side for row in rows}:
        _mark_list([row for row in rows if row.side == side])


def _mark_list(rows: Sequence[NamedRow]) -> None:
    is_total = [any(map(names_total, row.openings)) for row in rows]
    is_part = [any(map(names_part, row.openings)) for row in rows]
    ranks = [*_rank_rows(rows)]
    headed = {one.headings for row in rows for one in row.cells}
    summing = {one for one in headed if any(map(names_total, one))}
    guessed = {one for one in headed if any(map(_MAY_BE_TOTAL.search, one))} - summing
    sharing = {one for one in headed if any(map(names_part, one))}
    guesses = [at for at in (0, len(rows) - 1) if _may_be_total(rows[at]) and not is_total[at]]
    has_sums = any(is_total + is_part) or summing | guessed | sharing or guesses
    formulas = {one for one in headed if any(names_formula(plain(own)) for own in one)}
    derived = {at for at, row in enumerate(rows) if any(map(names_formula, row.openings))}
    results = [at for at, row in enumerate(rows) if any(map(names_result, row.openings))]
    has_unclear = any(one.unit and not one.unit.is_clear for row in rows for one in row.cells)
    if not (has_sums or formulas or derived or results or has_unclear or len({*ranks}) > 1):
        return
    columns, unreadable = _gather(rows)
    is_ledger = any("借方" in "".join(one) for one in headed)
    summed = [own for own in columns.values() if _is_summed(own, is_ledger)]
    unfinished = _extend_parts(summed, is_part, is_total)
    is_parent = _find_parents(summed, ranks, is_total, is_part)
    doubtful = {
        one
        for start, room in unfinished.items()
        for one in _find_possible_parts(rows, summed, ranks, start, room)
        if not (is_part[one] or is_parent[one])
    }
    optional = doubtful | {at + 1 for at, own in enumerate(is_part) if own}
    derived.update(find_results(_by_row(summed, is_part) if results else {}, results, optional))
    kept = [
        [one for one in terms if not (is_part[one.row] or is_parent[one.row])]
        for terms in summed
        if terms[0].cell.column not in unreadable
    ]
    for at in guesses:
        is_total[at] = True
        checks = (_check_column(terms, is_total, ranks) for terms in kept if len(terms) > 2)
        verdicts = [ok for own in checks for one, ok in own if one.row == at and one.size > 2]
        is_total[at] = 2 * sum(verdicts) > len(verdicts)
    doubtful = {at for at in doubtful - derived if not is_total[at]}
    if doubtful:  # A total shows whether they count.
        without = [[one for one in terms if one.row not in doubtful] for terms in kept]
        if _all_add_up(kept, is_total, ranks):
            doubtful = set()
        elif _all_add_up(without, is_total, ranks):
            is_part = [own or at in doubtful for at, own in enumerate(is_part)]
            kept, doubtful = without, set()
    has_others = any(not is_total[one.row] for own in columns.values() for one in own)
    for at, row in enumerate(rows):
        for cell in row.cells:
            if cell.role == "data" and (is_part[at] or cell.headings in sharing):
                cell.role = "part"
            if cell.role == "data" and at in doubtful:
                cell.role, cell.adds_up = "part", False
            is_derived = at in derived or cell.headings in formulas
            if cell.role != "key" and has_others and (is_total[at] or is_parent[at] or is_derived):
                cell.role = "total"
    for terms in kept:
        for total, adds_up in _check_column(terms, is_total, ranks):
            total.cell.adds_up = adds_up
    if (summing | guessed or has_unclear) and len(columns) <= _WIDEST:
        _check_across(summed, summing, guessed, sharing)


def _rank_rows(rows: Sequence[NamedRow]) -> Iterator[int]:
    """Accounts have codes that grow from their parent's: 213, 21303, 2130301."""
    codes: list[str] = []
    for row in rows:
        first = row.openings[0]
        while codes and not (first.startswith(codes[-1]) and first != codes[-1]):
            codes.pop()
        yield _CODE_RANK + len(codes) if codes else _rank_row(row)
        if _CODE.fullmatch(first):
            codes.append(first)


def _rank_row(row: NamedRow) -> int:
    """A serial number in a cell of its own needs no 、 after it."""
    first = row.openings[0]
    if first.isdecimal():
        return rank_of("1、")
    if _IN_CHARACTERS.fullmatch(first):
        return rank_of("一、")
    return rank_of(f"{first} " if re.fullmatch(r"\d\d?\.\d\d?", first) else first)


def _gather(rows: Sequence[NamedRow]) -> tuple[dict[int, list[_Term]], set[int]]:
    """Each column's figures, and the columns that have other numbers or mixed units too."""
    columns, units, unreadable = defaultdict(list), defaultdict(set), set()
    for at, row in enumerate(rows):
        for cell in row.cells:
            if cell.holds in ("label", "date"):
                continue
            if figure := read_figure(cell.plain):
                columns[cell.column].append(_Term(at, cell, figure[0]))
                units[cell.column].add(figure[1] or (cell.unit and cell.unit.words))
            elif not NOTHING.fullmatch(cell.plain) and any(map(str.isdigit, cell.plain)):
                unreadable.add(cell.column)
    return columns, unreadable | {column for column, own in units.items() if len(own) > 1}


def _is_summed(terms: list[_Term], is_ledger: bool) -> bool:
    cell = terms[-1].cell
    if is_ledger and cell.headings[-1:] == ("余额",):  # It runs on from row to row.
        return False
    is_ratio = cell.holds == "ratio" or cell.plain.endswith("%")
    return not (is_ratio or _NOT_SUMMED.search("".join(cell.headings)))


def _agree(total: Decimal, parts: Decimal, count: int) -> bool:
    """Each part may have been rounded to the total's last digit."""
    step = Decimal(1).scaleb(int(total.as_tuple().exponent))
    if step == 1 and abs(total) < 100:  # Small whole numbers are counts.
        return total == parts
    return abs(total - parts) <= step * isqrt(count) * (count > 1)


def _may_be_total(row: NamedRow) -> bool:
    is_nameless = row.cells and row.cells[0].column and read_figure(row.openings[0])
    return bool(is_nameless) or any(map(_MAY_BE_TOTAL.search, row.openings))


def _extend_parts(
    columns: list[list[_Term]], is_part: list[bool], is_total: list[bool]
) -> dict[int, dict[int, Decimal]]:
    """其中 is written once, before the first of the rows that make up the one above.

    Gives each such first row whose whole is never made up, with that whole in each column.
    """
    starts, finished = [*is_part], set()
    wholes: dict[int, dict[int, Decimal]] = defaultdict(dict)
    for column, terms in enumerate(columns):
        for at in range(1, len(terms)):
            whole = terms[at - 1]
            if starts[terms[at].row] and not starts[whole.row]:
                wholes[terms[at].row][column] = abs(whole.size)
                run = [*takewhile(lambda one: not is_total[one.row], terms[at : at + _REACH])]
                for count, size in enumerate(accumulate(one.size for one in run), 1):
                    if size and _agree(whole.size, size, count):
                        last = run[count - 1].row
                        is_part[run[0].row : last + 1] = [True] * (last + 1 - run[0].row)
                        finished.add(terms[at].row)
                        break
    return {row: own for row, own in wholes.items() if row not in finished}


def _find_possible_parts(
    rows: Sequence[NamedRow],
    columns: list[list[_Term]],
    ranks: list[int],
    start: int,
    wholes: dict[int, Decimal],
) -> Iterator[int]:
    """The rows after a 其中, for as long as they fit in their whole and open nothing new."""
    if not any("其中" in one for one in rows[start].openings):
        return
    room = dict(wholes)
    for at in range(start, min(start + _REACH, len(rows))):
        is_next = 0 < ranks[at] <= ranks[start - 1]
        opens = any(names_total(one) or _OPENS_ANEW.match(one) for one in rows[at].openings)
        for column in room:
            terms = columns[column]
            found = bisect_left(terms, at, key=lambda one: one.row)
            room[column] -= sum(abs(one.size) for one in terms[found : found + 1] if one.row == at)
        if min(room.values()) < 0 or (at > start and (is_next or opens)):
            return
        yield at


def _by_row(columns: list[list[_Term]], is_part: list[bool]) -> dict[int, tuple[Decimal, ...]]:
    sizes = [{one.row: one.size for one in terms} for terms in columns[:_WIDEST]]
    rows = (at for at, own in enumerate(is_part) if not own)
    return {at: tuple(own.get(at, Decimal()) for own in sizes) for at in rows}


def _all_add_up(columns: list[list[_Term]], is_total: list[bool], ranks: list[int]) -> bool:
    verdicts = [ok for terms in columns for _, ok in _check_column(terms, is_total, ranks)]
    return bool(verdicts) and all(verdicts)


def _find_parents(
    columns: list[list[_Term]], ranks: list[int], is_total: list[bool], is_part: list[bool]
) -> list[bool]:
    """Numbered rows that are the sum of the lesser rows under them, as 一、 is of 1. and 2."""
    votes = [0] * len(ranks)
    depths = [rank or 99 for rank in ranks]
    # The row that each belongs to: the nearest above with a shallower number.
    owners, stack = [-1] * len(ranks), list[int]()
    for at, depth in enumerate(depths):
        while stack and (is_total[at] or depths[stack[-1]] >= depth):
            stack.pop()
        owners[at] = stack[-1] if stack else -1
        stack.append(at)
    for terms in columns:
        children = defaultdict(list)
        for one in terms:
            if not is_part[one.row]:
                children[owners[one.row]].append(one.size)
        for one in terms:
            if one.size and (sizes := children.get(one.row)):
                votes[one.row] += 1 if _agree(one.size, sum(sizes, Decimal()), len(sizes)) else -1
    return [one > 0 for one in votes]


def _check_column(
    terms: list[_Term], is_total: list[bool], ranks: list[int]
) -> Iterator[tuple[_Term, bool]]:
    """A total holds if any usual way of reading the table gives it."""
    totals = [at for at, one in enumerate(terms) if is_total[one.row]]
    if not totals or len(totals) == len(terms):
        return
    top = min((ranks[one.row] for one in terms if ranks[one.row]), default=0)
    sizes = [Decimal() if is_total[one.row] else one.size for one in terms]
    ways = [
        sizes,
        [
            -abs(size) if _is_taken_away(one) else size
            for one, size in zip(terms, sizes, strict=True)
        ],
        [size * (ranks[one.row] == top) for one, size in zip(terms, sizes, strict=True)],
        [one.size * is_total[one.row] for one in terms],
    ]
    sums = [[Decimal(), *accumulate(way)] for way in ways]
    for index, at in enumerate(totals):
        stretches = [*_stretches(totals, index, len(terms))]
        yield (
            terms[at],
            any(
                _agree(terms[at].size, running[end] - running[start], end - start)
                for start, end in stretches
                for running in sums
            ),
        )


def _is_taken_away(term: _Term) -> bool:
    name = term.cell.key or "".join(term.cell.row_names[-1:])
    return bool(_TAKEN_AWAY.match(name.replace("：", ":")))


def _stretches(totals: list[int], index: int, length: int) -> Iterator[tuple[int, int]]:
    """Back to an earlier total or to the top, or on to a later one or to the end."""
    at = totals[index]
    starts = [0, *(one + 1 for one in totals[max(index - _REACH, 0) : index])]
    ends = [*totals[index + 1 : index + _REACH], length]
    yield from ((start, at) for start in starts[::-1] if start < at)
    yield from ((at + 1, end) for end in ends if end > at + 1)


def _check_across(
    columns: list[list[_Term]], summing: _Heads, guessed: _Heads, sharing: _Heads
) -> None:
    """A column headed 合计 may also be price times quantity, so most of its rows must add up."""
    columns = sorted(columns, key=lambda terms: terms[0].cell.column)
    heads = [terms[0].cell.headings for terms in columns]
    sizes = [{one.row: one.size for one in terms} for terms in columns]
    units = [terms[0].cell.unit for terms in columns]
    unclear = {at for at, unit in enumerate(units) if unit and not unit.is_clear}
    for at, terms in enumerate(columns):
        groups = [*_groups_beside(at, heads, summing, sharing)]
        if not (is_named := heads[at] in summing | guessed):
            # Any sum may still show the unit of its parts, as 金额 does of 已整改 and 未整改.
            groups = [own for own in groups if len(terms) > 1 and unclear.issuperset(own)]
        best: list[bool] = []
        best_group: list[int] = []
        for group in groups:
            parts = (
                [sizes[one][term.row] for one in group if term.row in sizes[one]] for term in terms
            )
            holds = [
                _agree(term.size, sum(own, Decimal()), len(own))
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
    at: int,
    heads: list[tuple[str, ...]],
    summing: _Heads,
    sharing: _Heads,
) -> Iterator[list[int]]:
    for side in (range(at - 1, -1, -1), range(at + 1, len(heads))):
        plain = [one for one in side if heads[one] not in summing]
        for kept in (plain, [one for one in plain if heads[one] not in sharing]):
            yield from (kept[:count] for count in range(2, len(kept) + 1))
        # 甲厂/金额 and 乙厂/金额 make 合计/金额, and subtotals make a total.
        yield [one for one in plain if heads[one][-1:] == heads[at][-1:]]
        yield [one for one in side if heads[one] in summing or len(heads[one]) == 1]
