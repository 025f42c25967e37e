"""Prodigy's JSON Lines, which are ours with an answer."""

from typing import Any

from ...core.entities import Entity, Record
from ..source import Source
from .json_values import JsonObject, field, items, optional, other_keys, skip_relations
from .offsets import CODE_POINTS, Claim, locate

_REFUSALS = ("reject", "ignore")


def annotations(record: JsonObject) -> list[Any] | None:
    is_prodigy = "_task_hash" in record or record.get("answer") in ("accept", *_REFUSALS)
    return items(record, "spans") if is_prodigy else None


def parse(record: JsonObject, source: Source) -> Record | None:
    text = field(record, "text", str)
    refused = record.get("answer") in _REFUSALS
    if refused and source.options.skips_unlabelled:
        source.note("rejected or ignored records skipped")
        return None
    given = [] if refused else items(record, "spans")
    spans = [span for span in given if optional(span, "answer", str) not in _REFUSALS]
    source.note("rejected or ignored spans skipped", len(given) - len(spans))
    claims = [
        Claim(field(span, "start", int), field(span, "end", int), optional(span, "text", str))
        for span in spans
    ]
    entities = [
        Entity(*place, field(span, "label", str))
        for span, place in zip(spans, locate(text, claims, CODE_POINTS, source), strict=True)
    ]
    # The answer judged these spans, and must not pass on to whatever takes their place.
    used = ("text", "spans", "tokens", "answer", "_task_hash")
    return Record(text, entities, other_keys(skip_relations(record, source), *used))
