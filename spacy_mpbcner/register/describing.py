"""Give each span of a record its value, its place and the reasons to check it."""

from ..core.blocks import place_at
from ..core.entities import Record
from ..core.spelling import tidy
from .mentions import BY_OCR, LOW_SCORE, Mention
from .values.figures import Figures, SpanValue

#: A mention that scores less is marked for checking.
DOUBTFUL = 0.7


def describe(record: Record, figures: Figures | None = None) -> list[Mention]:
    """Of a span's `details`, only the source and the name are used. `figures` are the record's."""
    readings = (figures or Figures(record.text)).read(record.entities)
    mentions = []
    for entity in record.entities:
        start, end, _, score = entity
        text, details = tidy(record.text[start:end]), record.details.get(entity.key, {})
        reading = readings.get(entity, SpanValue(None))
        ends = [place_at(record.blocks, at) for at in (start, end - 1)]
        checks = [reading.doubt] if reading.doubt else []
        checks += [LOW_SCORE] * (score is not None and score < DOUBTFUL)
        checks += [BY_OCR] * any(one.get("ocr") for one in ends)
        name = str(details.get("name") or text)
        mentions.append(
            Mention(
                entity,
                str(details.get("source") or ""),
                (reading.written or name) if name == text else name,
                reading.written,
                reading.value,
                ends[0],
                tuple(checks),
            )
        )
    return mentions


def stored_mentions(record: Record) -> list[Mention]:
    """Those that `describe` gave, from the keys that they left in the record."""
    return [Mention.from_json(one, record.details[one.key], record.text) for one in record.entities]
