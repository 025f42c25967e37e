"""JSON objects from JSON Lines or an array, and typed access to their keys."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from numbers import Real
from typing import Any, TypeVar

from ...core.messages import Message
from ..source import FileSource, RecordError, Source

JsonObject = dict[str, Any]
T = TypeVar("T")

MAX_JSON_DEPTH = 100
_OPENS_JSON = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(\{|\]\s*$|$))')
_OPENS_RECORDS = re.compile(r'\[?\{"|\[$')
_SPACE = re.compile(r"\s*")
_RELATION_KEYS = {
    **dict.fromkeys(
        ("relations", "relation_mentions", "golden-relation-mentions"), "formats:relations_skipped"
    ),
    **dict.fromkeys(("event_mentions", "golden-event-mentions"), "formats:events_skipped"),
}
_TYPE_NAMES = {
    str: "formats:a_string",
    int: "formats:a_number",
    list: "formats:a_list",
    dict: "formats:an_object",
}


def looks_like_json(head: list[str]) -> bool:
    """A comment or a code fence above the JSON then gets an error, and is not taken for text."""
    return any(map(_OPENS_JSON.match, head[:1])) or any(map(_OPENS_RECORDS.match, head[1:3]))


def read_objects(source: FileSource) -> Iterator[JsonObject]:
    """JSON Lines stream. An array, or objects indented over several lines, are read whole."""
    first = source.head[0].strip() if source.head else ""
    values = _whole_values if first.startswith("[") or first == "{" else _line_values
    for value in values(source):
        yield expect(value, dict, Message("formats:a_record"))


def expect(value: Any, kind: type[T], name: Message | str) -> T:
    """Check a value's type. Spreadsheets and pandas write the offset 2 as 2.0, which passes."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if kind is int and is_number and value % 1 == 0:
        value = int(value)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise RecordError(
            "formats:wrong_type", name=name, kind=Message(_TYPE_NAMES[kind]), value=f"{value!r:.60}"
        )
    return value


def field(parent: Any, key: str, kind: type[T]) -> T:
    if key not in _holder(parent, key):
        raise RecordError("formats:key_missing", key=key, keys=", ".join(parent)[:200])
    return expect(parent[key], kind, repr(key))


def optional(parent: Any, key: str, kind: type[T]) -> T | None:
    absent = _holder(parent, key).get(key) is None
    return None if absent else field(parent, key, kind)


def _holder(parent: Any, key: str) -> JsonObject:
    if isinstance(parent, dict):
        return parent
    return expect(parent, dict, Message("formats:holder_of", key=key))


def has_objects(row: JsonObject, key: str, *inner_keys: str) -> bool:
    """Whether `key` holds a list that is empty or has an object with the inner keys."""
    values = row.get(key)
    return isinstance(values, list) and (
        not values or any(isinstance(one, dict) and one.keys() >= {*inner_keys} for one in values)
    )


def skip_relations(row: JsonObject, source: Source, *used: str) -> JsonObject:
    """The keys that pass through. Relations and events do not: they point at ids that are lost."""
    for key, what in _RELATION_KEYS.items():
        if isinstance(row.get(key), list | dict):
            source.note_spans(what, len(row[key]))
    return other_keys(row, *used, *_RELATION_KEYS)


def group_rows(
    rows: Iterable[JsonObject], key: Callable[[JsonObject], object], source: Source
) -> Iterator[list[JsonObject]]:
    """The rows that share a key, at the first one's place. With the key None, a row is alone."""
    groups: dict[object, tuple[Message | str, list[JsonObject]]] = {}
    for number, row in enumerate(rows):
        if (own := key(row)) is None and not groups:
            yield [row]
        else:
            name = number if own is None else repr(own)
            groups.setdefault(name, (source.place, []))[1].append(row)
    reached = source.place
    for source.place, group in groups.values():
        yield group
    source.place = reached


def items(parent: JsonObject, key: str) -> list[Any]:
    """A list that may be null or absent."""
    return optional(parent, key, list) or []


def other_keys(record: JsonObject, *used: str) -> JsonObject:
    return {key: value for key, value in record.items() if key not in used}


def _line_values(source: FileSource) -> Iterator[Any]:
    for line in source.raw_lines():
        # Joining files with `cat` leaves their byte-order marks at the starts of lines.
        if line := line.removeprefix("\ufeff").strip():
            value, end = decode(line, 0)
            if end < len(line):
                raise RecordError("formats:more_after_record", column=end + 1)
            yield value


def _whole_values(source: FileSource) -> Iterator[Any]:
    """Decode one element at a time, which is how each gets its line number."""
    text = source.whole()
    at = _after_space(text, 0)
    in_array = text.startswith("[", at)
    at = _after_space(text, at + in_array)
    line, counted_to, number = 1, 0, 0
    while text[at : at + 1] != ("]" if in_array else ""):
        line, counted_to, number = line + text.count("\n", counted_to, at), at, number + 1
        source.place = Message("formats:line_and_record", line=line, number=number)
        value, at = decode(text, at)
        yield value
        at = _after_space(text, at)
        if in_array and text.startswith(",", at):
            at = _after_space(text, at + 1)
        elif in_array and not text.startswith("]", at):
            raise RecordError("formats:comma_missing")
    if text[at + 1 :].strip():
        raise RecordError("formats:more_after_array")


def _after_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def _unique_keys(pairs: list[tuple[str, Any]]) -> JsonObject:
    """json keeps only the last of a repeated key, which would lose annotations."""
    unique: JsonObject = {}
    for key, value in pairs:
        if unique.setdefault(key, value) != value:
            raise RecordError("formats:key_twice", key=key)
    return unique


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys, parse_constant=lambda _: None)


def decode(text: str, at: int) -> tuple[Any, int]:
    too_deep = RecordError("formats:json_too_deep", limit=MAX_JSON_DEPTH)
    try:
        value, end = _DECODER.raw_decode(text, at)
    except json.JSONDecodeError as error:
        where = Message("formats:column", number=error.colno)
        if error.lineno > 1:
            line = Message("core:line", number=error.lineno)
            where = Message("core:within", outer=line, inner=where)
        raise RecordError("formats:json_broken", where=where, cause=error.msg) from None
    except ValueError:
        raise RecordError("formats:huge_number") from None
    except RecursionError:
        raise too_deep from None
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        if not (containers := [item for item in level if isinstance(item, dict | list)]):
            return value, end
        children = (item.values() if isinstance(item, dict) else item for item in containers)
        level = [child for own in children for child in own]
    raise too_deep
