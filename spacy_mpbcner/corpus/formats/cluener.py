"""CLUENER and ChiNesE: `{text, label: {type: {string: [[start, end]]}}}`, ends inclusive."""

from ...core.entities import Entity, Record
from ..source import RecordError, Source
from .json_values import JsonObject, expect, field, other_keys


def annotations(record: JsonObject) -> JsonObject | None:
    label = record.get("label")
    is_cluener = isinstance(label, dict) and (not label or dict in map(type, label.values()))
    return label if is_cluener else None


def parse(record: JsonObject, source: Source) -> Record:
    text = field(record, "text", str)
    entities = []
    for label, mentions in field(record, "label", dict).items():
        for string, places in expect(mentions, dict, repr(label)).items():
            for place in expect(places, list, repr(string)):
                if not isinstance(place, list) or len(place) != 2:
                    raise RecordError(f"{string!r} needs [[start, end]], but has {places!r:.60}.")
                start, last = (expect(offset, int, "an offset") for offset in place)
                if text[start : last + 1] != string:
                    source.note("strings that differ from the text, whose offsets were trusted")
                entities.append(Entity(start, last + 1, label))
    return Record(text, entities, other_keys(record, "text", "label"))
