"""Rename, merge and drop labels."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from ..core.entities import Record, in_reading_order
from ..core.errors import warn
from .notes import Notes


def relabel(
    records: Iterable[Record], renames: Mapping[str, str], drops: Collection[str], name: str
) -> Iterator[Record]:
    """Both take the labels as the input has them, so two can swap names."""
    notes, seen = Notes(name), set()
    for number, record in enumerate(records, 1):
        kept = {}
        for entity in record.entities:
            seen.add(entity.label)
            renamed = entity._replace(label=renames.get(entity.label, entity.label))
            if entity.label in drops:
                notes.add(f"{entity.label} entities dropped", f"record {number}")
            elif renamed.key in kept:
                notes.add("entities that merging made duplicates dropped", f"record {number}")
            else:
                kept[renamed.key] = renamed
        yield Record(record.text, in_reading_order(kept.values()), record.extra)
    notes.report()
    for label in sorted({*renames, *drops} - seen):
        warn(f"{name} has no label {label}. Its labels are: {', '.join(sorted(seen))}.")
