"""Show a figure or a date as the user's own cells in its column do, and in their unit."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from ..mentions import Mention
from ..rows.user_table import UserColumn
from ..values.value import Value
from .header import unit_in
from .typed_figures import TypedFigure, size_of, split_figure

_DAY = re.compile(r"((?:19|2\d)\d\d)([-/.年])(\d\d?)([-/.月])(\d\d?)(日?)")
_FOREIGN_OR_RATE = re.compile(r"(?!CNY$)[A-Z]{3}.*")
_FIRST_DAY = date(1900, 3, 1)  # Excel believes in 29 February 1900.


class Shown(NamedTuple):
    """What a cell says, and what a workbook stores for it if that is no text."""

    text: str
    stored: Decimal | date | None = None
    number_format: str = ""


class ColumnFormat:
    def __init__(self, column: UserColumn, typed: Iterable[str]) -> None:
        texts = [*typed]
        figures = (one for one in map(split_figure, texts) if one and one.unit in ("", column.unit))
        self._figure = next(figures, TypedFigure("", "1,000" if column.unit else "0", ""))
        self._day = next(filter(None, map(_DAY.fullmatch, texts)), None)
        self._unit = column.unit
        # The line above their header is not copied, so each cell says what that said.
        self._suffix = "" if unit_in(column.name) else column.unit

    def of_typed(self, text: str) -> Shown:
        if (figure := split_figure(text)) and figure.unit in ("", self._unit):
            return self._number(figure.number, figure)
        if found := _DAY.fullmatch(text):
            with suppress(ValueError):
                return _day(date(*map(int, found.group(1, 3, 5))), found)
        return Shown(text)

    def of_mention(self, mention: Mention) -> Shown:
        """What cannot be put in the column's unit stays in its own words."""
        match mention.value:
            case Value(str(day), None) if len(day) == len("yyyy-mm-dd"):
                return _day(date.fromisoformat(day), self._day)
            case Value(Decimal() as number, None, unit) if size := self._size_in(unit):
                return self._number((number / size).normalize(), self._figure)
        return Shown(mention.written or mention.name)

    def _size_in(self, unit: str | None) -> Decimal | None:
        size, own = size_of(self._unit) or (Decimal(1), None)
        fits = unit in (None, own) if own else not _FOREIGN_OR_RATE.fullmatch(unit or "")
        return size if fits else None

    def _number(self, number: Decimal, like: TypedFigure) -> Shown:
        decimals = len(f"{number:f}".partition(".")[2])
        decimals = max(decimals, len(like.digits.partition(".")[2]) if like.is_padded else 0)
        grouping, suffix = "," * ("," in like.digits), like.unit or self._suffix
        text = f"{like.sign}{number:{grouping}.{decimals}f}{suffix}"
        code = ("#,##0" if grouping else "0") + ("." + "0" * decimals if decimals else "")
        if suffix == "%":
            return Shown(text, number / 100, f"{code}%")
        if not (decimals or grouping or like.sign or suffix) and abs(number) < 10**11:
            return Shown(text, number)
        return Shown(text, number, _quoted(like.sign) + code + _quoted(suffix))


def _day(day: date, like: re.Match[str] | None) -> Shown:
    _, first, month, second, number, last = (
        like.groups() if like else ("", "-", "00", "-", "00", "")
    )
    width = min(len(month), len(number))
    text = f"{day.year}{first}{day.month:0{width}}{second}{day.day:0{width}}{last}"
    code = f"yyyy{_quoted(first)}{'m' * width}{_quoted(second)}{'d' * width}{_quoted(last)}"
    return Shown(text, day, code) if day >= _FIRST_DAY else Shown(text)


def _quoted(words: str) -> str:
    return words and f'"{words}"'
