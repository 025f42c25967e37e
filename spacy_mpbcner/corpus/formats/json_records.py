"""Tell the JSON formats apart, record by record.

A file's first records may have no entities, so one guess for the whole file could miss them all.
"""

from collections.abc import Callable, Iterator, Sized
from typing import NamedTuple

from ...core.entities import Record
from ..source import FileSource, RecordError, Source
from . import cluener, cmeee, doccano, label_studio, native, prodigy, research
from .json_values import JsonObject, read_objects


class Dialect(NamedTuple):
    """`annotations` gives None for another dialect's record, and `parse` for one that it skips."""

    annotations: Callable[[JsonObject], Sized | None]
    parse: Callable[[JsonObject, Source], Record | None]


DIALECTS = {
    "prodigy": Dialect(prodigy.annotations, prodigy.parse),
    "jsonl": Dialect(native.annotations, native.parse),
    "doccano": Dialect(doccano.annotations, doccano.parse),
    "label-studio": Dialect(label_studio.annotations, label_studio.parse),
    "cluener": Dialect(cluener.annotations, cluener.parse),
    "cmeee": Dialect(cmeee.annotations, cmeee.parse),
    "w2ner": Dialect(research.w2ner_annotations, research.parse_w2ner),
    "spert": Dialect(research.spert_annotations, research.parse_spert),
    "oneie": Dialect(research.oneie_annotations, research.parse_oneie),
    "ace": Dialect(research.ace_annotations, research.parse_ace),
}


def parse_object(record: JsonObject, source: Source) -> Record | None:
    name = source.options.format or _choose_dialect(record)
    parsed = DIALECTS[name].parse(record, source)
    if parsed is not None and not parsed.entities and source.options.labelled:
        for key, values in parsed.extra.items():
            if isinstance(values, list) and any(isinstance(value, dict | list) for value in values):
                source.note(f"records with no entity, whose {key!r} was not read as spans")
    return parsed


def read(source: FileSource) -> Iterator[Record]:
    for value in read_objects(source):
        if (record := parse_object(value, source)) is not None:
            yield record


def _choose_dialect(record: JsonObject) -> str:
    found = {name: dialect.annotations(record) for name, dialect in DIALECTS.items()}
    if found["prodigy"] is not None:
        del found["jsonl"]
    filled = [name for name, annotations in found.items() if annotations]
    if len(filled) > 1:
        choices = " or ".join(f"--format {name}" for name in filled)
        raise RecordError(f"the record has the entities of several formats. Choose {choices}.")
    empty = [name for name, annotations in found.items() if annotations is not None]
    return (*filled, *empty, "jsonl")[0]
