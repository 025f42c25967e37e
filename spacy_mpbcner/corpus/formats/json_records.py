"""Tell the JSON formats apart, record by record.

A file's first records may have no entities, so one guess for the whole file could miss them all.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...core.entities import Record
from ..source import FileSource, RecordError, Source
from . import cluener, native
from .json_values import JsonObject, read_objects


class Dialect(NamedTuple):
    """`parse` gives None for a record that it skips, and notes why."""

    matches: Callable[[JsonObject], bool]
    parse: Callable[[JsonObject, Source], Record | None]


DIALECTS = {
    "jsonl": Dialect(native.matches, native.parse),
    "cluener": Dialect(cluener.matches, cluener.parse),
}


def parse_object(record: JsonObject, source: Source) -> Record | None:
    if source.options.format in DIALECTS:
        return DIALECTS[source.options.format].parse(record, source)
    names = [name for name, dialect in DIALECTS.items() if dialect.matches(record)] or ["jsonl"]
    if len(names) > 1:
        choices = " or ".join(f"--format {name}" for name in names)
        raise RecordError(f"the record has the keys of several formats. Choose {choices}.")
    return DIALECTS[names[0]].parse(record, source)


def read(source: FileSource) -> Iterator[Record]:
    for value in read_objects(source):
        if (record := parse_object(value, source)) is not None:
            yield record
