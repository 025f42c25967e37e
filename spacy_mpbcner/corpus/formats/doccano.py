"""doccano's exports, as `[start, end, label]` triples or as `entities` objects."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...core.entities import Entity, Record
from ..sink import Sink
from ..source import RecordError, Source
from .json_values import JsonObject, expect, field, objects_with, other_keys, skip_relations
from .native import dump_line
from .offsets import CODE_POINTS, UTF16, Claim, Ruler, follows_emoji, locate

_SPAN_KEYS = ("label", "labels", "entities")
_DOUBT = (
    "spans after an emoji or a rare character, {} code points. If doccano counted UTF-16 units "
    "they are shifted: look at one, and give --doccano-offsets utf-16 or code-points"
)


def annotations(record: JsonObject) -> list[Any] | None:
    if not isinstance(record.get("text", record.get("data")), str):
        return None
    found = _by_key(record)
    return [span for spans in found.values() for span in spans] if found else None


def parse(record: JsonObject, source: Source) -> Record:
    text_key = "data" if "text" not in record and "data" in record else "text"
    text, found = field(record, text_key, str), _by_key(record)
    if not found and source.options.labelled:
        raise RecordError("expected [start, end, label] under 'label', or objects in 'entities'.")
    triples = [_triple(span) for spans in found.values() for span in spans]
    claims = [Claim(start, end, None) for start, end, _ in triples]
    chosen = source.options.doccano_offsets
    if chosen is None and (doubtful := follows_emoji(text, [claim.end for claim in claims])):
        if max(claim.end for claim in claims) > len(text):
            raise RecordError(
                "a span after an emoji ends past the text. Try --doccano-offsets utf-16."
            )
        source.note(_DOUBT.format("read as counting"), doubtful)
    places = locate(text, claims, UTF16 if chosen == "utf-16" else CODE_POINTS, source)
    entities = [Entity(*place, triple[2]) for place, triple in zip(places, triples, strict=True)]
    return Record(text, entities, other_keys(skip_relations(record, source), text_key, *found))


def write(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    for record in records:
        text, entities = record.text, record.entities
        sink.note_shadowed_keys(record, "text", "label")
        sink.note_scores(record)
        if sink.options.doccano_offsets is None:
            sink.note(_DOUBT.format("written in"), follows_emoji(text, [e.end for e in entities]))
        ruler = Ruler(text, UTF16 if sink.options.doccano_offsets == "utf-16" else CODE_POINTS)
        triples = [[ruler.to_theirs(e.start), ruler.to_theirs(e.end), e.label] for e in entities]
        yield dump_line({**record.extra, "text": text, "label": triples})


def _by_key(record: JsonObject) -> dict[str, list[Any]]:
    found = {}
    for key in _SPAN_KEYS:
        spans = record.get(key)
        has_triples = isinstance(spans, list) and list in map(type, spans)
        if has_triples or objects_with(record, key, "start_offset") is not None:
            found[key] = record[key]
    return found


def _triple(span: Any) -> tuple[int, int, str]:
    if isinstance(span, dict):
        start, end = field(span, "start_offset", int), field(span, "end_offset", int)
        span = [start, end, span.get("label")]
    if not isinstance(span, list) or len(span) != 3:
        raise RecordError(f"a span must be [start, end, label], but is {span!r:.60}.")
    start, end = (expect(offset, int, "an offset") for offset in span[:2])
    return start, end, expect(span[2], str, "a label")
