"""Give each span of a record its value, its place and the reasons to check it."""

from collections.abc import Sequence
from dataclasses import replace

from ..core.blocks import Block, meaning_at, place_at
from ..core.entities import Entity, Record
from ..core.spelling import tidy
from .double_counting import mark_double_counts
from .mentions import BY_OCR, LOW_SCORE, MAY_COUNT_TWICE, NO_UNIT, PARTS_DIFFER, RATE, Mention
from .values.figures import Figures, SpanValue

#: A mention that scores less is marked for checking.
DOUBTFUL = 0.7


def describe(record: Record, figures: Figures | None = None) -> list[Mention]:
    """Of a span's `details`, only the source and the name are used. `figures` are the record's."""
    figures = figures or Figures(record.text, record.blocks)
    readings, nothing = figures.read(record.entities), SpanValue(None)
    mentions = [
        _mention(record, figures.blocks, one, readings.get(one, nothing)) for one in record.entities
    ]
    return mark_double_counts(figures, mentions)


def _mention(record: Record, blocks: Sequence[Block], entity: Entity, read: SpanValue) -> Mention:
    start, end, _, score = entity
    text, details = tidy(record.text[start:end]), record.details.get(entity.key, {})
    name, written = (
        str(details.get("name") or text),
        read.written and read.written + read.unit_words,
    )
    meaning, places = meaning_at(blocks, end - 1), [place_at(blocks, at) for at in (start, end - 1)]
    is_sum = read.sum is not None
    role = str(meaning.role) if is_sum and meaning.role in ("total", "part") else ""
    checks = {
        read.doubt: True,
        NO_UNIT: is_sum and meaning.holds == "money" and read.value and not read.value.unit,
        PARTS_DIFFER: role == "total" and meaning.adds_up is False,
        MAY_COUNT_TWICE: is_sum and role != "total" and meaning.adds_up is False,
        LOW_SCORE: score is not None and score < DOUBTFUL,
        BY_OCR: any(one.get("ocr") for one in places),
    }
    return Mention(
        entity,
        source=str(details.get("source") or ""),
        name=(written or name) if name == text else name,
        written=written,
        value=read.value,
        place=places[0],
        checks=tuple(check for check, applies in checks.items() if check and applies),
        heading=" / ".join(filter(None, (*meaning.headings, meaning.key))),
        row=meaning.row_name,
        unit_from=read.unit_from,
        role=RATE if read.is_rate else role,
    )


def with_values(record: Record, figures: Figures) -> Record:
    """The record with all that is known of each mention in its `details`."""
    details = {one.entity.key: one.to_json(record.text) for one in describe(record, figures)}
    return replace(record, details=details)


def stored_mentions(record: Record) -> list[Mention]:
    """Those that `with_values` left in the record."""
    return [Mention.from_json(one, record.details[one.key], record.text) for one in record.entities]
