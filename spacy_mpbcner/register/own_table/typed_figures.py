"""A figure as a user types it in a cell."""

import re
from decimal import Decimal
from typing import NamedTuple

from ..rows.user_table import BARE_FIGURE
from ..values.alone import value_of

_FIGURE = re.compile(rf"([¥￥]?)({BARE_FIGURE.pattern}) ?([^\W\d]{{1,4}}|%)?")
_MOST_DIGITS = 15  # A spreadsheet keeps no more, so a longer figure is a code.


class TypedFigure(NamedTuple):
    sign: str
    digits: str
    unit: str

    @property
    def number(self) -> Decimal:
        return Decimal(self.digits.replace(",", ""))

    @property
    def is_padded(self) -> bool:
        """Whether a format gave it its decimals, as in 86.50."""
        return "." in self.digits and self.digits.endswith("0")


def split_figure(text: str) -> TypedFigure | None:
    """None unless all of the text is one figure, with at most ¥ before it and a unit after it."""
    if not (found := _FIGURE.fullmatch(text)):
        return None
    figure = TypedFigure(*found.groups(""))
    if figure.unit and not size_of(figure.unit):
        return None
    return figure if len(figure.number.as_tuple().digits) <= _MOST_DIGITS else None


def size_of(unit: str) -> tuple[Decimal, str | None] | None:
    """What one of it comes to, and in which base unit."""
    one = value_of(f"1{unit}")
    is_exact = one and isinstance(one.value, Decimal) and not one.vague
    return (Decimal(one.value), one.unit) if one and is_exact else None
