"""Mark records as partly labelled, and mark known names in them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from ..core.entities import Entity, Record, in_reading_order
from ..core.errors import warn
from ..core.partial import complete_labels, partial_keys, without_partial_keys
from ..core.passages import inner_offsets
from ..core.positions import splits_word
from .notes import Notes


def mark_partial(
    records: Iterable[Record], complete: Collection[str], name: str
) -> Iterator[Record]:
    """`complete` holds the labels that are marked in full. Without any, a record keeps its own."""
    seen: set[str] = set()
    for record in records:
        seen.update(entity.label for entity in record.entities)
        own = set(complete or complete_labels(record.extra) or ())
        extra = without_partial_keys(record.extra) | partial_keys(own)
        yield Record(record.text, record.entities, extra)
    for label in sorted(set(complete) - seen):
        warn(f"{name} has no label {label}, so it teaches that there is none. Check the spelling.")


def mark_names(
    records: Iterable[Record], names: Mapping[str, Collection[str]], name: str
) -> Iterator[Record]:
    """`names` maps each to its labels. The leftmost wins, and then the longest.

    A name may hold entities that the record already has, but may not cut one or lie in one.
    """
    lengths: dict[str, set[int]] = defaultdict(set)
    for one in names:
        lengths[one[0]].add(len(one))
    notes, unused = Notes(name), {label for labels in names.values() for label in labels}
    for number, record in enumerate(records, 1):
        text, entities, start = record.text, set(record.entities), 0
        inner, keys = inner_offsets(text, record.entities), {one.key for one in entities}
        while start < len(text):
            found = [
                end
                for end in (start + length for length in lengths.get(text[start], ()))
                if end <= len(text) and text[start:end] in names
                if not (splits_word(text, start) or splits_word(text, end))
            ]
            ends = [end for end in found if not (inner[start] or inner[end])]
            end = max(ends, default=start + 1)
            if ends:
                labels = names[text[start:end]]
                new = {(start, end, label) for label in labels} - keys
                entities.update(Entity(*key) for key in new)
                unused.difference_update(labels)
            elif found:
                notes.add("names in or across an entity left unmarked", f"record {number}")
            start = end
        yield Record(text, in_reading_order(entities), record.extra)
    notes.report()
    for label in sorted(unused):
        warn(f"No {label} name was marked in {name}. --encoding applies to the list too.")
