"""CMeEE, as JSON and as CHIP 2020's `text|||start end type|||` lines."""

import re
from collections.abc import Iterator
from typing import Any

from ...core.entities import Entity, Record
from ..source import FileSource, RecordError, Source
from .json_values import JsonObject, field, items, objects_with, other_keys
from .offsets import Claim, misplaced

_BARS = "|||"
_MENTION = re.compile(r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s+(\S+)\s*")


def annotations(record: JsonObject) -> list[Any] | None:
    return objects_with(record, "entities", "start_idx") if "text" in record else None


def parse(record: JsonObject, source: Source) -> Record:
    """Ends circulate both inclusive and exclusive, and each entity's text tells which."""
    text = field(record, "text", str)
    entities = []
    for mention in items(record, "entities"):
        start, stated_end = field(mention, "start_idx", int), field(mention, "end_idx", int)
        if "entity" not in mention:
            raise RecordError(
                "an entity has no 'entity' key, so nothing tells whether end_idx is inclusive. "
                "Add each entity's text."
            )
        string = field(mention, "entity", str)
        end = start + len(string)
        if stated_end not in (end, end - 1) or text[start:end] != string:
            raise misplaced(text, Claim(start, stated_end, string))
        entities.append(Entity(start, end, field(mention, "type", str)))
    return Record(text, entities, other_keys(record, "text", "entities"))


def matches_line(line: str) -> bool:
    return line.rstrip().endswith(_BARS) or any(map(_MENTION.fullmatch, line.split(_BARS)[1:]))


def read_lines(source: FileSource) -> Iterator[Record]:
    for line in source.filled_lines():
        text, *mentions = line.split(_BARS)
        if not mentions:
            raise RecordError(f"the text must be followed by {_BARS}. Is the line cut short?")
        entities = []
        for mention in filter(str.strip, mentions):
            if not (match := _MENTION.fullmatch(mention)):
                raise RecordError(f"{mention!r:.60} must be a start, an end and a type.")
            entities.append(Entity(int(match[1]), int(match[2]) + 1, match[3]))
        yield Record(text, entities)
