"""The checks that every record passes, whatever its format."""

import re
from dataclasses import replace

from ..core.entities import Record, in_reading_order
from ..core.errors import MpbcnerError
from ..core.messages import Message
from ..core.partial import complete_labels
from ..documents.packing import has_stale_blocks, unpacked
from .source import MAX_TEXT_LENGTH, RecordError, Source

MAX_NESTING = 64
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_length(text: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise RecordError("corpus:text_too_long", length=len(text), limit=MAX_TEXT_LENGTH)


def validated(record: Record, source: Source) -> Record:
    """Refuse a broken record. Drop empty and repeated spans, with a count."""
    text, given = record.text, record.entities if source.options.uses_spans else []
    check_length(text)
    if any(map(_SURROGATE.search, [text, *(entity.label for entity in given)])):
        raise RecordError("corpus:half_surrogate")
    if source.options.uses_spans:
        try:
            complete_labels(record.extra)
        except MpbcnerError as error:
            raise RecordError(error.message) from None
    kept = {}
    for entity in given:
        start, end, label = entity.key
        if not 0 <= start <= end <= len(text):
            fault = Message("corpus:ends_first" if end < start else "corpus:outside_text")
            raise RecordError(
                "corpus:bad_offsets",
                start=start,
                end=end,
                label=label,
                fault=fault,
                length=len(text),
            )
        if not label.strip():
            raise RecordError("corpus:empty_label", start=start, end=end)
        if label != label.strip():
            source.note("corpus:label_stripped", label=label, stripped=label.strip())
            entity = entity._replace(label=label.strip())
        if start == end:
            source.note("corpus:empty_spans_dropped")
        elif entity.key in kept:
            source.note("corpus:duplicate_spans_dropped")
        else:
            kept[entity.key] = entity
    entities = in_reading_order(kept.values())
    open_ends: list[int] = []
    for entity in entities:
        open_ends = [*(end for end in open_ends if end > entity.start), entity.end]
        if len(open_ends) > MAX_NESTING:
            raise RecordError("corpus:nested_too_deep", limit=MAX_NESTING, start=entity.start)
    source.note("texts:stale_blocks", has_stale_blocks(record))
    try:
        return unpacked(replace(record, entities=entities))
    except ValueError:
        raise RecordError("texts:damaged_blocks") from None
