"""Rename, merge and drop labels, and say which are marked in full."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from ..core.entities import Record, in_reading_order
from ..core.errors import warn
from ..core.messages import Message
from ..core.partial import complete_labels, partial_keys, without_partial_keys
from .notes import Notes


def relabel(
    records: Iterable[Record], renames: Mapping[str, str], drops: Collection[str], name: str
) -> Iterator[Record]:
    """Both take the labels as the input has them, so two can swap names."""
    notes, seen = Notes(name), set()
    for number, record in enumerate(records, 1):
        kept, details = {}, {}
        for entity in record.entities:
            seen.add(entity.label)
            renamed = entity._replace(label=renames.get(entity.label, entity.label))
            if entity.label in drops:
                notes.add(
                    Message("corpus:label_dropped", label=entity.label),
                    Message("corpus:record", number=number),
                )
            elif renamed.key in kept:
                notes.add("corpus:merged_duplicates", Message("corpus:record", number=number))
            else:
                kept[renamed.key] = renamed
                if entity.key in record.details:
                    details[renamed.key] = record.details[entity.key]
        extra = _relabel_keys(record, renames, drops)
        yield Record(record.text, in_reading_order(kept.values()), extra, details, record.blocks)
    notes.report()
    for label in sorted({*renames, *drops} - seen):
        warn("corpus:no_such_label", name=name, label=label, labels=sorted(seen))


def mark_partial(
    records: Iterable[Record], complete: Collection[str], name: str
) -> Iterator[Record]:
    """`complete` holds the labels that are marked in full. Without any, a record keeps its own."""
    seen: set[str] = set()
    for record in records:
        seen.update(entity.label for entity in record.entities)
        own = set(complete or complete_labels(record.extra) or ())
        extra = without_partial_keys(record.extra) | partial_keys(own)
        yield Record(record.text, record.entities, extra, record.details, record.blocks)
    for label in sorted(set(complete) - seen):
        warn("corpus:complete_but_absent", name=name, label=label)


def _relabel_keys(
    record: Record, renames: Mapping[str, str], drops: Collection[str]
) -> dict[str, Any]:
    """A merged label is marked in full only if each of its sources was."""
    if (complete := complete_labels(record.extra)) is None:
        return record.extra

    def renamed(labels: Iterable[str]) -> set[str]:
        return {renames.get(label, label) for label in labels if label not in drops}

    incomplete = {*renames, *(entity.label for entity in record.entities)} - set(complete)
    keys = partial_keys(renamed(complete) - renamed(incomplete))
    return without_partial_keys(record.extra) | keys
