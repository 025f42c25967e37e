"""Corpora whose offsets count characters: CLUENER, ChiNesE, CMeEE, CHIP 2020 and ACE 2005."""

import re
from collections.abc import Iterator

from ....core.entities import Entity, Record
from ....core.messages import Message
from ...source import FileSource, RecordError, Source
from ..json_values import JsonObject, expect, field, items, other_keys, skip_relations
from ..offsets import Claim, locate, read_claim

ACE_KEY = "golden-entity-mentions"
_BARS = "|||"
_MENTION = re.compile(r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s+(\S+)\s*")


def cluener_keys(row: JsonObject) -> list[str]:
    label = row.get("label")
    is_cluener = isinstance(label, dict) and (not label or dict in map(type, label.values()))
    return ["label"] if is_cluener else []


def parse_cluener(row: JsonObject, source: Source) -> Record:
    """`{text, label: {type: {string: [[start, end]]}}}`, with ends inclusive."""
    text = field(row, "text", str)
    entities = []
    for label, mentions in (field(row, "label", dict) if source.options.uses_spans else {}).items():
        for string, places in expect(mentions, dict, repr(label)).items():
            for place in expect(places, list, repr(string)):
                if not isinstance(place, list) or len(place) != 2:
                    raise RecordError(
                        "formats:needs_places", string=string, places=f"{places!r:.60}"
                    )
                start, last = (
                    expect(offset, int, Message("formats:an_offset")) for offset in place
                )
                if text[start : last + 1] != string:
                    source.note("formats:strings_differ")
                entities.append(Entity(start, last + 1, label))
    return Record(text, entities, other_keys(row, "text", "label"))


def parse_cmeee(row: JsonObject, source: Source) -> Record:
    """Ends circulate both inclusive and exclusive, and each entity's text tells which."""
    text = field(row, "text", str)
    entities = []
    for mention in items(row, "entities"):
        start, stated_end = field(mention, "start_idx", int), field(mention, "end_idx", int)
        if "entity" not in mention:
            raise RecordError("formats:no_entity_key")
        string, label = field(mention, "entity", str), field(mention, "type", str)
        end = start + len(string)
        if stated_end not in (end, end - 1) or text[start:end] != string:
            raise Claim(Entity(start, stated_end, label), string).misplaced(text)
        entities.append(Entity(start, end, label))
    return Record(text, entities, other_keys(row, "text", "entities"))


def parse_ace(row: JsonObject, source: Source) -> Record:
    text = field(row, "sentence", str)
    claims = [read_claim(one, field(one, "entity-type", str)) for one in items(row, ACE_KEY)]
    extra = skip_relations(row, source, "sentence", ACE_KEY)
    return Record(text, locate(text, claims, source), extra)


def count_chip_marks(line: str) -> int:
    mentions = sum(bool(_MENTION.fullmatch(part)) for part in line.split(_BARS)[1:])
    return mentions + line.rstrip().endswith(_BARS)


def read_chip(source: FileSource) -> Iterator[Record]:
    """`text|||start end type|||`, with ends inclusive."""
    for line in source.filled_lines():
        text, *mentions = line.split(_BARS)
        if not mentions:
            source.bad_span("formats:bars_missing", bars=_BARS)
        entities = []
        for mention in filter(str.strip, mentions):
            if match := _MENTION.fullmatch(mention):
                entities.append(Entity(int(match[1]), int(match[2]) + 1, match[3]))
            else:
                source.bad_span("formats:bad_mention", mention=mention)
        yield Record(text, entities)
