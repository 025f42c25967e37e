"""Which cells head a column or a row: the model's guess, held to what tables are sure to do."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from .grid import COLUMN_HEADER, DATA, ROW_HEADER, GridCell, tighten
from .heading_words import (
    LONGEST_LABEL,
    YEAR,
    find_holds,
    is_figure,
    is_neutral,
    is_textual,
    names_total,
    numbers_columns,
)
from .statements import find_label_unit, read_lone_unit

# A header in the middle of a list takes the headings from all rows below, so it must be sure.
_SURE, _LIKELY = 0.8, 0.5
_ROWS_AT_ONCE, _ROWS_AROUND = 500, 4
_DATE = re.compile(r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?")


def find_roles(
    cells: Sequence[GridCell],
    plains: Sequence[str],
    rows: list[list[int]],
    declared: set[int],
    gaps: set[int],
) -> Iterator[list[int]]:
    """For each of a band's rows. `declared` are the cells that the file calls headers."""
    heads: set[tuple[str, ...]] = set()
    is_under_head = False
    for row, chances in zip(rows, _score_rows(cells, rows), strict=True):
        words, first = tuple(plains[one] for one in row), cells[row[0]]
        is_in_list = heads and not is_under_head and first.top not in gaps
        is_head = (
            words in heads
            or (row is rows[0] and _opens_list(rows, plains))
            or (is_under_head and (numbers_columns(words) or all(map(read_lone_unit, words))))
            or (is_under_head and first.bottom == cells[rows[0][0]].bottom and row is not rows[-1])
            or (len(row) > 1 and declared.issuperset(row) and not any(map(_is_amount, words)))
            or _is_head(words, chances, _SURE if is_in_list else _LIKELY, first)
        )
        is_under_head = is_head and (row is not rows[-1] or len(row) > 2)
        if is_under_head:
            heads.add(words)
            yield [COLUMN_HEADER] * len(row)
        else:
            guessed = zip(row, chances, strict=True)
            yield _mark_row(words, [one in declared or own[DATA] < _LIKELY for one, own in guessed])


def _score_rows(cells: Sequence[GridCell], rows: list[list[int]]) -> Iterator[list[list[float]]]:
    """A long table goes in pieces, each under its first rows, so that memory stays small."""
    from .headers import load_weights, score_cells  # NumPy, which plain text does without.

    for start in range(0, len(rows), _ROWS_AT_ONCE):
        piece = rows[start : start + _ROWS_AT_ONCE]
        above = rows[: _ROWS_AROUND * bool(start)]
        below = rows[start + _ROWS_AT_ONCE : start + _ROWS_AT_ONCE + _ROWS_AROUND]
        grid = tighten([cells[one] for row in (*above, *piece, *below) for one in row])
        chances = iter(score_cells(grid, load_weights())[sum(map(len, above)) :].tolist())
        yield from ([*islice(chances, len(row))] for row in piece)


def _is_amount(words: str) -> bool:
    return is_figure(words) and not words.isdigit()


def _is_datum(words: str) -> bool:
    return words.isdigit() and not YEAR.fullmatch(words)


def is_label(words: str) -> bool:
    return (
        bool(find_holds(words) or find_label_unit(words)) or is_neutral(words) or is_textual(words)
    )


def _opens_list(rows: list[list[int]], plains: Sequence[str]) -> bool:
    """Whether the first row is words that end in periods or a unit, or head names with figures."""
    head, *body = ([plains[one] for one in row] for row in rows[:4])
    if not body or len(head) < 2:
        return False
    if len(head) > 2 and all(map(is_label, head)) and all(map(is_neutral, head[-2:])):
        return all(is_figure(row[-1]) for row in body)  # 指标 | 单位 | 2022年 | 2023年
    if any(re.search(r"\d|:$", one) for one in head):
        return False
    if head[-1].endswith(")") and find_holds(head[-1]) and find_label_unit(head[-1]):
        return all(map(is_label, head))
    return is_textual(head[0]) and all(
        len(row) == len(head) and not is_label(row[0]) and all(map(is_figure, row[1:]))
        for row in body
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
