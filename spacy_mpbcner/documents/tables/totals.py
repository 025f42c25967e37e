"""Mark the rows that a table counts twice, and check each total against its parts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, takewhile

from .across import mark_across
from .column_sums import REACH, Term, agree, check_column, gather, is_taken_away
from .derived import MAY_BE_TOTAL, Sizes, find_results, find_unnamed, names_formula, names_result
from .heading_words import is_figure, names_part, names_total, plain, read_figure
from .naming import NamedRow
from .periods import mark_periods
from .red_figures import settle_reversals
from .sections import rank_of

_OPENS_ANEW = re.compile("[加减][:(]")
_IN_CHARACTERS = re.compile("[一二三四五六七八九十]{1,3}")
_CODE, _CODE_RANK = re.compile(r"\d{3}[\d.]{0,20}"), 20
_WIDEST = 60


def mark_totals(rows: Sequence[NamedRow]) -> None:
    """The rows stand under one head."""
    for side in {row.side for row in rows}:
        _List([row for row in rows if row.side == side]).mark()


class _List:
    """Its rows are known by their numbers."""

    def __init__(self, rows: Sequence[NamedRow]) -> None:
        self._rows, self._ranks = rows, [*_rank_rows(rows)]
        self._is_total = [any(map(names_total, row.openings)) for row in rows]
        self._parts = {at for at, row in enumerate(rows) if any(map(names_part, row.openings))}
        self._columns, self._unreadable = gather(rows)
        self._parents: set[int] = set()
        self._derived = {at for at, row in enumerate(rows) if any(map(names_formula, row.openings))}
        #: Those that may or may not be counted in others.
        self._doubtful: set[int] = set()

    def mark(self) -> None:
        unfinished = self._extend_parts()
        self._parents = self._find_parents()
        fitting, overflowing = self._find_possible_parts(unfinished)
        if named := [
            at
            for at, row in enumerate(self._rows)
            if not self._is_total[at] and any(map(names_result, row.openings))
        ]:
            optional = fitting | {at + 1 for at in self._parts}
            self._derived.update(find_results(self._sizes(), named, optional))
        self._derived |= self._find_long_periods()
        self._guess_totals()
        self._settle_parts(self._ordinary(fitting), self._ordinary(overflowing))
        uncounted = self._settle_unnamed() | (self._left_out_by_totals(self._derived) or set())
        self._give_roles()
        for terms in self._counted(uncounted):
            verdicts = settle_reversals(terms, self._is_total, self._ranks)
            for total, adds_up in verdicts:
                total.cell.adds_up = adds_up
            if verdicts and all(adds_up for _, adds_up in verdicts):
                for one in (one for one in terms if one.size > 0 and is_taken_away(one)):
                    one.cell.caveat = "reversal"
        self._settle_deductions()
        if len(self._columns) <= _WIDEST:
            mark_across(self._columns)

    def _find_long_periods(self) -> set[int]:
        by_row: dict[int, dict[int, Term]] = defaultdict(dict)
        for term in (one for terms in self._columns for one in terms if one.row not in self._parts):
            by_row[term.row][term.cell.column] = term
        rows = [*by_row]
        named = [(_words_of(self._rows[row], own), own) for row, own in by_row.items()]
        return {rows[at] for at in mark_periods(named)}

    def _settle_deductions(self) -> None:
        """A row of 减： that no total takes away may be a cost in its own right, or come off."""
        for one in (one for terms in self._columns for one in terms if one.size > 0):
            cell = one.cell
            if cell.role == "data" and cell.holds != "quantity" and is_taken_away(one):
                cell.caveat = cell.caveat or "deduction"

    def _ordinary(self, rows: set[int]) -> set[int]:
        return {
            at
            for at in rows - self._parts - self._parents - self._derived
            if not self._is_total[at]
        }

    def _sizes(self) -> dict[int, Sizes]:
        """Of each row that has some and is no part."""
        sizes = [{one.row: one.size for one in terms} for terms in self._columns[:_WIDEST]]
        rows, zero = (at for at in range(len(self._rows)) if at not in self._parts), Decimal()
        return {at: own for at in rows if any(own := tuple([one.get(at, zero) for one in sizes]))}

    def _counted(self, without: Collection[int] = ()) -> Iterator[list[Term]]:
        """The columns in which totals can be checked, with the rows that those count."""
        left_out = self._parts.union(self._parents, without)
        for terms in self._columns if any(self._is_total) else ():
            if terms[0].cell.column not in self._unreadable:
                yield [one for one in terms if one.row not in left_out]

    def _left_out_by_totals(self, *choices: set[int]) -> set[int] | None:
        """The rows without which the most totals add up, if the totals tell the choices apart."""
        scores = {
            frozenset(rows): sum(
                adds_up
                for terms in self._counted(rows)
                for _, adds_up in check_column(terms, self._is_total, self._ranks)
            )
            for rows in (set(), *choices)
        }
        best, *tied = (rows for rows, score in scores.items() if score == max(scores.values()))
        return None if tied else {*best}

    def _guess_totals(self) -> None:
        """A first or last row with such a name, or with none, is a total if it adds up."""
        for at in (0, len(self._rows) - 1):
            row = self._rows[at]
            is_nameless = row.cells and row.cells[0].column and read_figure(row.openings[0])
            if self._is_total[at] or not (
                is_nameless or any(map(MAY_BE_TOTAL.search, row.openings))
            ):
                continue
            self._is_total[at] = True
            verdicts = [
                adds_up
                for terms in self._counted()
                for one, adds_up in check_column(terms, self._is_total, self._ranks)
                if len(terms) > 2 and one.row == at and one.size > 2
            ]
            self._is_total[at] = 2 * sum(verdicts) > len(verdicts)

    def _extend_parts(self) -> dict[int, set[int]]:
        """其中 is written once, before the first of the rows that make up the one above.

        Gives each such first row whose whole is never made up, and the columns that have both.
        """
        starts, finished = {*self._parts}, set()
        found: dict[int, set[int]] = defaultdict(set)
        for column, terms in enumerate(self._columns if starts else ()):
            for at in range(1, len(terms)):
                whole, first = terms[at - 1 : at + 1]
                if first.row not in starts or whole.row in starts:
                    continue
                found[first.row].add(column)
                run = [*takewhile(lambda one: not self._is_total[one.row], terms[at : at + REACH])]
                for count, size in enumerate(accumulate(one.size for one in run), 1):
                    if size and agree(whole.size, size, count):
                        self._parts.update(range(first.row, run[count - 1].row + 1))
                        finished.add(first.row)
                        break
        return {row: columns for row, columns in found.items() if row not in finished}

    def _find_possible_parts(self, starts: dict[int, set[int]]) -> tuple[set[int], set[int]]:
        """The rows after a 其中 that fit in their whole together, and the next if it fits alone.

        Parts may overlap, or one may be misread, so that one may be a part too.
        """
        fitting, overflowing = set[int](), set[int]()
        sizes = [{one.row: abs(one.size) for one in own} for own in self._columns if starts]
        for start, columns in starts.items():
            if not any("其中" in one for one in self._rows[start].openings):
                continue
            own = [sizes[column] for column in columns]
            rooms = [next(one[at] for at in range(start)[::-1] if at in one) for one in own]
            largest = [max(room, one[start]) for room, one in zip(rooms, own, strict=True)]
            for at in range(start, min(start + REACH, len(self._rows))):
                openings = self._rows[at].openings
                opens = any(names_total(one) or _OPENS_ANEW.match(one) for one in openings)
                if at > start and (opens or 0 < self._ranks[at] <= self._ranks[start - 1]):
                    break
                rooms = [room - one.get(at, 0) for room, one in zip(rooms, own, strict=True)]
                if min(rooms) >= 0:
                    fitting.add(at)
                elif at > start:
                    fits = (one.get(at, 0) <= most for one, most in zip(own, largest, strict=True))
                    if all(fits) and at + 1 not in self._parts:  # Or it is the next whole.
                        overflowing.add(at)
                    break
        return fitting, overflowing

    def _settle_parts(self, fitting: set[int], overflowing: set[int]) -> None:
        if fitting or overflowing:
            shown = self._left_out_by_totals(fitting, fitting | overflowing)
            self._parts |= fitting if shown is None else shown
            self._doubtful |= fitting | overflowing if shown is None else set()

    def _settle_unnamed(self) -> set[int]:
        """Rows that only their figures show to be derived. Gives those that totals leave out."""
        sizes = self._sizes()
        rows = [*sizes]
        found = [
            one._replace(first=rows[one.first], last=rows[one.last])
            for one in find_unnamed([*sizes.values()])
            if self._ordinary({rows[one.last]}) and rows[one.first] not in self._parents
        ]
        lasts = {one.last for one in found}
        if not found or (shown := self._left_out_by_totals(lasts)) == set():
            return set()
        for first, last, is_rest, is_sure in found:
            # An entry with its own date or number may really pay out what came in before it.
            is_sure &= not any(one.holds in ("date", "label") for one in self._rows[last].cells)
            if is_sure or shown:
                (self._parts if is_rest and not shown else self._derived).add(last)
            if not shown and (is_rest or not is_sure):
                # What is left of the first row may as well be the last of its parts.
                self._doubtful |= {last} | self._ordinary({first} if is_rest else set())
        return shown or set()

    def _find_parents(self) -> set[int]:
        """Numbered rows that are the sum of the lesser rows under them, as 一、 is of 1. and 2."""
        depths = [rank or 99 for rank in self._ranks]
        owners: dict[int, int] = {}  # The nearest row above with a shallower number.
        stack: list[int] = []
        for at, depth in enumerate(depths):
            while stack and (self._is_total[at] or depths[stack[-1]] >= depth):
                stack.pop()
            if stack and at not in self._parts:
                owners[at] = stack[-1]
            stack.append(at)
        votes: dict[int, int] = defaultdict(int)
        for terms in self._columns if owners else ():
            children = defaultdict(list)
            for one in terms:
                children[owners.get(one.row)].append(one.size)
            for one in terms:
                if one.size and (sizes := children.get(one.row)):
                    votes[one.row] += (
                        1 if agree(one.size, sum(sizes, Decimal()), len(sizes)) else -1
                    )
        return {row for row, count in votes.items() if count > 0}

    def _give_roles(self) -> None:
        headed = {one.headings for row in self._rows for one in row.cells}
        sharing = {one for one in headed if any(map(names_part, one))}
        formulas = {one for one in headed if any(names_formula(plain(own)) for own in one)}
        # A total that stands alone is the only place that has its sum.
        has_others = any(
            is_figure(cell.plain) and cell.holds not in ("label", "date")
            for row, is_total in zip(self._rows, self._is_total, strict=True)
            for cell in (() if is_total else row.cells)
        )
        for at, row in enumerate(self._rows):
            is_total = self._is_total[at] or at in self._parents or at in self._derived
            for cell in (cell for cell in row.cells if cell.role != "key"):
                if has_others and (is_total or cell.headings in formulas):
                    cell.role = "total"
                    continue
                if at in self._parts or cell.headings in sharing:
                    cell.role = "part"
                if at in self._doubtful and cell.headings not in sharing:
                    cell.adds_up = False


def _words_of(row: NamedRow, terms: dict[int, Term]) -> list[str]:
    """Its names and its other words, since one payer's quarter holds no month of another's."""
    names = [*map(plain, next(iter(terms.values())).cell.row_names)]
    words = (one.plain for one in row.cells if any(map(str.isalpha, one.plain)))
    return [*dict.fromkeys([*names, *(one for one in words if not is_figure(one))])]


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
