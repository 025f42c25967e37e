"""What is known of one span. Every output is written from this, so that they agree."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Self

from ..core.blocks import Place
from ..core.entities import Entity
from .values.value import DOUBTS_OF_SUMS, UNCLEAR_DATE, Value

MODEL, RULE, REPEAT, SHORT_NAME, TABLE = "model", "rule", "repeat", "short_name", "table"
LOW_SCORE, BY_OCR = "low score", "OCR"
NO_UNIT, PARTS_DIFFER = "no unit", "parts do not add up"
MAY_COUNT_TWICE = "may be counted twice"
RATE, BALANCE = "unit price", "balance"
# The fields that JSON has under their own names.
_FROM_TABLES = ("heading", "row", "unit_from", "role")


@dataclass(frozen=True, slots=True)
class Mention:
    """Marking gives the first three fields, and `describe` the rest."""

    #: The label, offsets and score.
    entity: Entity
    source: str
    #: What it is filed under.
    name: str
    #: For a sum or a date, all that was read, which may reach past the span.
    written: str = ""
    value: Value | None = None
    place: Place = field(default_factory=dict, compare=False)
    #: The reasons to check it.
    checks: tuple[str, ...] = ()
    #: Its column's headings or its key, its row's name, and the words that gave its unit.
    heading: str = ""
    row: str = ""
    unit_from: str = ""
    #: "total" or "part", for an amount that others already count, or RATE or BALANCE.
    role: str = ""

    @property
    def is_amount(self) -> bool:
        """Whether or not it has a value."""
        if self.value:
            return isinstance(self.value.value, Decimal)
        return not DOUBTS_OF_SUMS.isdisjoint(self.checks)

    @property
    def is_vague(self) -> bool:
        return self.value is not None and self.value.vague

    @property
    def yuan(self) -> Decimal | None:
        """What may be added to the others: nothing with a role, and no range or other unit."""
        match self.value:
            case Value(Decimal() as number, None, "CNY") if not self.role:
                return number
        return None

    def text_in(self, text: str) -> str:
        return text[self.entity.start : self.entity.end]

    def to_json(self, text: str) -> dict[str, Any]:
        """The keys that its span gains. `text` is the document's."""
        before = {
            "source": self.source,
            "name": self.name != self.text_in(text) and self.name,
            "written": self.written != self.name and self.written,
        }
        after = {"check": [*self.checks], "place": self.place}
        after |= {key: getattr(self, key) for key in _FROM_TABLES}
        return _filled(before) | (self.value.to_json() if self.value else {}) | _filled(after)

    @classmethod
    def from_json(cls, entity: Entity, keys: dict[str, Any], text: str) -> Self:
        name, checks = keys.get("name", text[entity.start : entity.end]), keys.get("check", ())
        is_figure = "value" in keys or not {*DOUBTS_OF_SUMS, UNCLEAR_DATE}.isdisjoint(checks)
        return cls(
            entity,
            keys.get("source", ""),
            name,
            keys.get("written", name if is_figure else ""),
            Value.from_json(keys) if "value" in keys else None,
            keys.get("place", {}),
            tuple(checks),
            *(keys.get(key, "") for key in _FROM_TABLES),
        )


def _filled(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
