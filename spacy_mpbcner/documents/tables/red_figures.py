"""Ledgers write a reversal (红字冲销) in red, with no sign. But red is also used for emphasis."""

import re
from collections import defaultdict
from collections.abc import Sequence

from .column_sums import Term, check_column
from .naming import NamedCell, NamedRow

_REVERSALS = re.compile("[红紅赤]字|[红紅][冲沖]|[冲沖][红紅销銷回减減]")
_FIGURE = re.compile(r"\D{0,4}[\d.,]+\D{0,4}")


def speaks_of_reversals(text: str) -> bool:
    return bool(_REVERSALS.search(text))


def clear_emphasis(rows: Sequence[NamedRow], has_reversals: bool) -> None:
    """Red says nothing of words, dates and ratios, nor of a column or a form that is all red."""
    columns: dict[object, list[NamedCell]] = defaultdict(list)
    for cell in (cell for row in rows for cell in row.cells):
        may_be_sum = cell.holds in (None, "quantity") and _FIGURE.fullmatch(cell.plain)
        if cell.holds == "money" or may_be_sum:
            columns[cell.column, cell.headings, cell.holds].append(cell)
        elif cell.caveat == "red":
            cell.caveat = None
    for cells in () if has_reversals else columns.values():
        fills_column = not cells[0].headings or 2 * len(cells) > len(rows)
        if fills_column and all(one.caveat == "red" for one in cells):
            for cell in cells:
                cell.caveat = None


def settle_reversals(
    terms: list[Term], is_total: list[bool], ranks: list[int]
) -> list[tuple[Term, bool]]:
    """Whether each total adds up, with the red figures taken away if only that makes all do so.

    That a total adds them proves nothing, since a spreadsheet's formula sees no colour.
    """
    verdicts = [*check_column(terms, is_total, ranks)]
    red = {one.row for one in terms if one.cell.caveat == "red" and one.size > 0}
    if not (red and verdicts):
        return verdicts
    parts = {row for row in red if not is_total[row]}
    if not all(adds_up for _, adds_up in verdicts):
        covers_all = is_total[terms[0].row] or is_total[terms[-1].row]
        for rows in (parts, red) if covers_all else ():
            turned = [one._replace(size=-one.size) if one.row in rows else one for one in terms]
            anew = [*check_column(turned, is_total, ranks)]
            if all(adds_up for _, adds_up in anew):
                for one in (one for one in terms if one.row in red):
                    one.cell.caveat = "reversal" if one.row in rows else None
                return anew
    elif not parts:
        for total, _ in verdicts:
            total.cell.caveat = None if total.row in red else total.cell.caveat
    return verdicts
