"""What is known of each mention. Every output takes it from here, so that they agree."""

from decimal import Decimal
from typing import Any, NamedTuple

from ....core.entities import Entity, Record
from ....documents import Place, place_at, places_of
from ....register.readings import Reading, read_spans
from ....register.spelling import tidy
from ....register.value import Value

#: A mention that scores less is marked for checking.
DOUBTFUL = 0.7
LOW_SCORE, BY_OCR = "low score", "OCR"


class Finding(NamedTuple):
    """`name` is what the mention is filed under. For a value, that is all that was read."""

    entity: Entity
    text: str
    name: str
    place: Place
    reading: Reading
    source: str
    doubts: list[str]

    @property
    def value(self) -> Value | None:
        return self.reading.value

    @property
    def is_amount(self) -> bool:
        """Whether or not it has a value."""
        return self.reading.sum is not None

    @property
    def yuan(self) -> Decimal | None:
        """What may be added to the others: no range, rate, quantity or other currency."""
        match self.value:
            case Value(Decimal() as number, None, "CNY"):
                return number
        return None

    @property
    def is_vague(self) -> bool:
        return self.value is not None and self.value.vague

    def to_json(self) -> dict[str, Any]:
        """The keys that its span gains."""
        name = self.name if self.name != self.text else None
        before, after = (
            {"source": self.source, "name": name},
            {"check": self.doubts, "place": self.place},
        )
        return _filled(before) | (self.value.to_json() if self.value else {}) | _filled(after)


def findings_of(record: Record) -> list[Finding]:
    places, readings = places_of(record.extra), read_spans(record.text, record.entities)
    findings = []
    for entity in record.entities:
        start, end, _, score = entity
        text, details = record.text[start:end], record.details.get(entity.key, {})
        reading = readings.get(entity, Reading(None))
        ends = [place_at(places, at) for at in (start, end - 1)] if places else [{}]
        doubts = [reading.doubt] if reading.doubt else []
        doubts += [LOW_SCORE] * (score is not None and score < DOUBTFUL)
        doubts += [BY_OCR] * any(one.get("ocr") for one in ends)
        name = str(details.get("name") or tidy(text))
        if name == tidy(text):
            name = reading.written or name
        source = str(details.get("source") or "")
        findings.append(Finding(entity, text, name, ends[0], reading, source, doubts))
    return findings


def _filled(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
