"""Which cells head a column or a row: the model's guess, held to what tables are sure to do."""

import re
from collections.abc import Sequence

from .grid import COLUMN_HEADER, DATA, ROW_HEADER, GridCell, tighten
from .statements import find_label_unit, read_lone_unit
from .vocabulary import (
    LONGEST_LABEL,
    YEAR,
    find_holds,
    is_figure,
    is_neutral,
    is_textual,
    names_total,
)

# A header in the middle of a list takes the headings from all rows below, so it must be sure.
_SURE, _LIKELY = 0.8, 0.5
_DATE = re.compile(r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?")


def find_roles(
    cells: Sequence[GridCell],
    plains: Sequence[str],
    rows: list[list[int]],
    declared: set[int],
    gaps: set[int],
) -> dict[int, int]:
    """For each cell of a band's rows. `declared` are those that the file calls headers."""
    from .headers import load_weights, score_cells  # NumPy, which plain text does without.

    numbers = [one for row in rows for one in row]
    scored = score_cells(tighten([cells[one] for one in numbers]), load_weights())
    chances = dict(zip(numbers, scored.tolist(), strict=True))
    roles: dict[int, int] = {}
    heads: set[tuple[str, ...]] = set()
    is_in_list = is_under_head = False
    for row in rows:
        words = tuple(plains[one] for one in row)
        needed = _SURE if is_in_list and cells[row[0]].top not in gaps else _LIKELY
        is_head = (
            words in heads
            or (row is rows[0] and _heads_figures(rows, plains))
            or (is_under_head and all(map(read_lone_unit, words)))
            or (len(row) > 1 and declared.issuperset(row) and not any(map(_is_amount, words)))
            or _is_head(words, [chances[one] for one in row], needed, cells[row[0]])
        )
        if is_head and (row is not rows[-1] or len(row) > 2):
            heads.add(words)
            roles |= dict.fromkeys(row, COLUMN_HEADER)
        else:
            is_head = False
            marked = [one in declared or chances[one][DATA] < _LIKELY for one in row]
            roles |= zip(row, _mark_row(words, marked), strict=True)
        is_in_list, is_under_head = bool(heads) and not is_head, is_head
    return roles


def _is_amount(words: str) -> bool:
    return is_figure(words) and not words.isdigit()


def _is_datum(words: str) -> bool:
    return words.isdigit() and not YEAR.fullmatch(words)


def is_label(words: str) -> bool:
    return (
        bool(find_holds(words) or find_label_unit(words)) or is_neutral(words) or is_textual(words)
    )


def _heads_figures(rows: list[list[int]], plains: Sequence[str]) -> bool:
    """Whether the first row is words alone, over names with their figures."""
    head, *body = ([plains[one] for one in row] for row in rows[:4])
    return (
        bool(body)
        and is_textual(head[0])
        and not any(one.endswith(":") or re.search(r"\d", one) for one in head)
        and all(len(row) == len(head) > 1 and not is_label(row[0]) for row in body)
        and all(is_figure(one) for row in body for one in row[1:])
    )


def _is_head(
    words: tuple[str, ...], chances: list[list[float]], needed: float, first: GridCell
) -> bool:
    if len(words) == 1 and first.left == 0 and first.right > 1:
        return False
    if any(one.endswith(":") for one in words[:-1]) or any(map(_is_amount, words)):
        return False
    if needed == _SURE and (
        len(words) == 1 or any(map(_is_datum, words)) or not any(map(is_label, words))
    ):
        return False
    # The corner may head its row or its column.
    rest = chances[1:] if first.left == 0 and len(words) > 1 else chances
    if sum(one[COLUMN_HEADER] for one in rest) < needed * len(rest):
        return False
    # A form's first value also looks like the head of the values under it.
    is_pair = len(words) == 2 and chances[0][ROW_HEADER] > _LIKELY
    return not is_pair or is_label(words[1]) or bool(YEAR.fullmatch(words[1]))


def _mark_row(words: tuple[str, ...], marked: list[bool]) -> list[int]:
    roles = []
    for at, own in enumerate(words):
        is_value = at and (words[at - 1].endswith(":") or at == len(words) - 1)
        if len(own) >= 2 * LONGEST_LABEL:
            is_header = False
        elif own.endswith(":"):
            is_header = True
        elif is_value:
            is_header = marked[at] and is_label(own) and not is_figure(own)
        elif _is_amount(own) or (at and (own.isdigit() or _DATE.fullmatch(own))):
            is_header = False
        else:
            is_header = marked[at] or (at == 0 and names_total(own))
        roles.append(ROW_HEADER if is_header else DATA)
    return roles
