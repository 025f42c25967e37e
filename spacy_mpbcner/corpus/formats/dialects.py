"""Tell the JSON formats apart, row by row.

A file's first rows may have no entities, so one guess for the whole file could miss them all.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from ...core.entities import Record
from ..source import RecordError, Source
from . import native
from .json_values import JsonObject, has_objects, other_keys
from .research import by_character, by_token
from .tools import doccano, label_studio, prodigy, uie

SpanKeys = Callable[[JsonObject], list[str]]
Reader = Callable[[Iterable[JsonObject], Source], Iterable[Record]]


def _under(key: str, inner_key: str, *, beside: str | None = None) -> SpanKeys:
    return lambda row: [key] if has_objects(row, key, inner_key) and (beside or key) in row else []


def _each(parse: Callable[[JsonObject, Source], Record | None]) -> Reader:
    return lambda rows, source: filter(None, (parse(row, source) for row in rows))


#: The keys that hold a row's spans, which are none for another dialect's row, and the reader,
#: which takes rows without them too.
DIALECTS: dict[str, tuple[SpanKeys, Reader]] = {
    "prodigy": (prodigy.span_keys, _each(prodigy.parse)),
    "jsonl": (lambda row: ["spans"] if "spans" in row else [], _each(native.parse)),
    "doccano": (doccano.span_keys, doccano.read),
    "label-studio": (label_studio.span_keys, label_studio.read),
    "uie": (_under("result_list", "start", beside="prompt"), uie.read),
    "cluener": (by_character.cluener_keys, _each(by_character.parse_cluener)),
    "cmeee": (_under("entities", "start_idx", beside="text"), _each(by_character.parse_cmeee)),
    "w2ner": (_under("ner", "index", beside="sentence"), _each(by_token.parse_w2ner)),
    "spert": (by_token.spert_keys, _each(by_token.parse_spert)),
    "oneie": (_under("entity_mentions", "entity_type"), _each(by_token.parse_oneie)),
    "ace": (_under(by_character.ACE_KEY, "entity-type"), _each(by_character.parse_ace)),
}


def read_rows(rows: Iterable[JsonObject], source: Source) -> Iterator[Record]:
    for name, run in groupby((_sort(row, source) for row in rows), key=lambda pair: pair[0]):
        _, read = DIALECTS[name]
        yield from read((row for _, row in run), source)


def _sort(row: JsonObject, source: Source) -> tuple[str, JsonObject]:
    """A row's dialect, and the row. Spans that are not wanted go, so that none can be at fault."""
    chosen = source.options.format
    tried = {chosen: DIALECTS[chosen]} if chosen in DIALECTS else DIALECTS
    found = {name: keys for name, (span_keys, _) in tried.items() if (keys := span_keys(row))}
    if "prodigy" in found:
        found.pop("jsonl", None)
    filled = [name for name, keys in found.items() if any(map(row.get, keys))]
    if not source.options.uses_spans:
        row = other_keys(row, *(key for name in filled or [*found][:1] for key in found[name]))
    elif len(filled) > 1:
        choices = [f"--format {name}" for name in filled]
        raise RecordError("formats:several_formats", choices=choices)
    return [*filled, *found, chosen if chosen in DIALECTS else "jsonl"][0], row
