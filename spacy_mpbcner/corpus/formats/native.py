"""Our own JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ...core.entities import Entity, Record
from ...documents.packing import packed_keys
from ..sink import Sink
from ..source import RecordError, Source
from .json_values import JsonObject, field, items, other_keys
from .offsets import read_claim

_DETAILS = {
    *("source", "name", "written", "value", "value_to", "unit", "vague", "check", "place"),
    *("heading", "row", "unit_from", "role"),
}
_SPAN_KEYS = {"start", "end", "label", "text", "score", *_DETAILS}


def parse(record: JsonObject, source: Source) -> Record:
    text = field(record, "text", str)
    spans = items(record, "spans")
    entities = [parse_span(span, text) for span in spans]
    source.note("texts:span_keys_dropped", sum(bool(set(s) - _SPAN_KEYS) for s in spans))
    if "spans" not in record and source.options.uses_spans:
        source.note("texts:no_spans_key")
    details = {
        entity.key: own
        for entity, span in zip(entities, spans, strict=True)
        if (own := {key: value for key, value in span.items() if key in _DETAILS})
    }
    return Record(text, entities, other_keys(record, "text", "spans"), details)


def parse_span(span: Any, text: str) -> Entity:
    claim = read_claim(span, field(span, "label", str), read_score(span))
    if claim.text not in (None, text[claim.entity.start : claim.entity.end]):
        raise claim.misplaced(text)
    return claim.entity


def read_score(span: JsonObject) -> float | None:
    score = span.get("score")
    if score is not None and not isinstance(score, int | float):
        raise RecordError("texts:bad_score", score=f"{score!r:.60}")
    return score


def to_json(record: Record) -> JsonObject:
    spans = []
    for start, end, label, score in record.entities:
        span: JsonObject = {"start": start, "end": end, "label": label}
        if score is not None:
            span |= {"text": record.text[start:end], "score": score}
        spans.append(span | record.details.get((start, end, label), {}))
    return {**packed_keys(record), "text": record.text, "spans": spans}


def dump_line(value: JsonObject) -> str:
    return json.dumps(value, ensure_ascii=False) + "\n"


def write(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    for record in records:
        sink.note_shadowed_keys(record, "text", "spans")
        yield dump_line(to_json(record))
