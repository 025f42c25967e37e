"""A table's columns of figures, and whether each total is the sum of the rows that it is for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate
from math import isqrt
from typing import NamedTuple

from .heading_words import NOTHING, read_figure
from .naming import NamedCell, NamedRow

_NOT_SUMMED = re.compile("单价|均|每|标准|期限|工期|年限|[汇利]率")
_TAKEN_AWAY = re.compile(r"[^\w]*(?:\d{1,2}\W)?减[:(]")
#: How many subtotals a total may gather, short of all, and how many rows may follow one 其中.
REACH = 30


class Term(NamedTuple):
    row: int
    cell: NamedCell
    size: Decimal


def gather(rows: Sequence[NamedRow]) -> tuple[list[list[Term]], set[int]]:
    """The columns that may be added up, and those that have other numbers or mixed units too."""
    columns, units, unreadable = defaultdict(list), defaultdict(set), set()
    for at, row in enumerate(rows):
        for cell in row.cells:
            if cell.holds in ("label", "date"):
                continue
            if cell.holds == "ratio" or cell.plain.endswith("%"):
                unreadable.add(cell.column)
            elif figure := read_figure(cell.plain):
                size = Decimal(cell.stored) if cell.stored else figure[0]
                columns[cell.column].append(Term(at, cell, size))
                units[cell.column].add(figure[1] or (cell.unit and cell.unit.words))
            elif not NOTHING.fullmatch(cell.plain) and any(map(str.isdigit, cell.plain)):
                unreadable.add(cell.column)
    is_ledger = any("借方" in "".join(own[0].cell.headings) for own in columns.values())
    summed = [own for _, own in sorted(columns.items()) if _is_summed(own[-1].cell, is_ledger)]
    return summed, unreadable | {column for column, own in units.items() if len(own) > 1}


def _is_summed(cell: NamedCell, is_ledger: bool) -> bool:
    if is_ledger and cell.headings[-1:] == ("余额",):  # It runs on from row to row.
        return False
    return not _NOT_SUMMED.search("".join(cell.headings))


def agree(total: Decimal, parts: Decimal, count: int) -> bool:
    """Each part may have been rounded to the total's last digit."""
    step = Decimal(1).scaleb(int(total.as_tuple().exponent))
    if step == 1 and abs(total) < 100:  # Small whole numbers are counts.
        return total == parts
    return abs(total - parts) <= step * isqrt(count) * (count > 1)


def check_column(
    terms: list[Term], is_total: list[bool], ranks: list[int]
) -> Iterator[tuple[Term, bool]]:
    """A total holds if any usual way of reading the table gives it."""
    totals = [at for at, one in enumerate(terms) if is_total[one.row]]
    if not totals or len(totals) == len(terms):
        return
    top = min((ranks[one.row] for one in terms if ranks[one.row]), default=0)
    sizes = [Decimal() if is_total[one.row] else one.size for one in terms]
    ways = [
        sizes,
        [
            -abs(size) if is_taken_away(one) else size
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
                agree(terms[at].size, running[end] - running[start], end - start)
                for start, end in stretches
                for running in sums
            ),
        )


def is_taken_away(term: Term) -> bool:
    name = term.cell.key or "".join(term.cell.row_names[-1:])
    return bool(_TAKEN_AWAY.match(name.replace("：", ":")))


def _stretches(totals: list[int], index: int, length: int) -> Iterator[tuple[int, int]]:
    """Back to an earlier total or to the top, or on to a later one or to the end."""
    at = totals[index]
    starts = [0, *(one + 1 for one in totals[max(index - REACH, 0) : index])]
    ends = [*totals[index + 1 : index + REACH], length]
    yield from ((start, at) for start in starts[::-1] if start < at)
    yield from ((at + 1, end) for end in ends if end > at + 1)
