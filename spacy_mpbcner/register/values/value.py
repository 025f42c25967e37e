"""What an amount or a date comes to."""

from decimal import Decimal
from typing import Any, NamedTuple, Self

from ...core.unit_words import CURRENCIES

#: What parts the two ends of a range.
RANGE_MARK = r"(?:[-−–—―~〜]{1,2}|至|到)"
#: In characters. No amount or date is longer.
LONGEST = 100

# Why a mention has no value. The outputs hold these words.
UNCLEAR_FIGURE, UNCLEAR_SIGN, UNCLEAR_DATE = "figure unclear", "sign unclear", "date unclear"
UNCLEAR_UNIT = "unit unclear"
CAPITALS_DIFFER = "capitals and figures differ"
COUNTED_ELSEWHERE = "same sum as another row"
DOUBTS_OF_SUMS = frozenset(
    (UNCLEAR_FIGURE, UNCLEAR_SIGN, UNCLEAR_UNIT, CAPITALS_DIFFER, COUNTED_ELSEWHERE)
)


class Value(NamedTuple):
    """A Decimal in base units, or an ISO date. A range runs from `value` to `to`."""

    value: Decimal | str
    to: Decimal | str | None = None
    unit: str | None = None
    vague: bool = False

    @property
    def is_money(self) -> bool:
        """Of any currency, but no price for each of something."""
        return self.unit in CURRENCIES.values()

    def to_json(self) -> dict[str, int | float | str | bool]:
        """The keys that a span gains. Only `value` is always there."""
        keys = {
            "value": self.value,
            "value_to": self.to,
            "unit": self.unit,
            "vague": self.vague or None,
        }
        return {
            key: (float(one) if one % 1 else int(one)) if isinstance(one, Decimal) else one
            for key, one in keys.items()
            if one is not None
        }

    @classmethod
    def from_json(cls, keys: dict[str, Any]) -> Self:
        low: Any
        low, high = (
            Decimal(repr(end)) if isinstance(end, int | float) else end
            for end in (keys["value"], keys.get("value_to"))
        )
        return cls(low, high, keys.get("unit"), keys.get("vague", False))
