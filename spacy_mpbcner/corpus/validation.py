"""The checks that every record passes, whatever its format."""

import re

from ..core.entities import Record, in_reading_order
from ..core.errors import MpbcnerError
from ..core.partial import complete_labels
from .source import MAX_TEXT_LENGTH, RecordError, Source

MAX_NESTING = 64
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_length(text: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise RecordError(
            f"the text has {len(text):,} characters, over the limit of {MAX_TEXT_LENGTH:,}. "
            "Split it."
        )


def validated(record: Record, source: Source) -> Record:
    """Refuse a broken record. Drop empty and repeated spans, with a count."""
    text, given = record.text, record.entities if source.options.uses_spans else []
    check_length(text)
    if any(map(_SURROGATE.search, [text, *(entity.label for entity in given)])):
        raise RecordError("it holds half of a surrogate pair, as from a cut emoji. Remove that.")
    if source.options.uses_spans:
        try:
            complete_labels(record.extra)
        except MpbcnerError as error:
            raise RecordError(error) from None
    kept = {}
    for entity in given:
        start, end, label = entity.key
        if not 0 <= start <= end <= len(text):
            raise RecordError(
                f"the span {start}:{end} ({label}) "
                + ("ends before it starts." if end < start else "lies outside the text.")
                + f" Offsets count characters from 0 to {len(text)}, and the end is exclusive."
            )
        if not label.strip():
            raise RecordError(f"the span {start}:{end} has an empty label. Give it one.")
        if label != label.strip():
            source.note(f"labels {label!r} read as {label.strip()!r}")
            entity = entity._replace(label=label.strip())
        if start == end:
            source.note("empty spans dropped")
        elif entity.key in kept:
            source.note("duplicate spans dropped")
        else:
            kept[entity.key] = entity
    entities = in_reading_order(kept.values())
    open_ends: list[int] = []
    for entity in entities:
        open_ends = [*(end for end in open_ends if end > entity.start), entity.end]
        if len(open_ends) > MAX_NESTING:
            raise RecordError(
                f"over {MAX_NESTING} spans cover character {entity.start}, which is the limit. "
                "Check the offsets."
            )
    return Record(text, entities, record.extra, record.details, record.blocks)
