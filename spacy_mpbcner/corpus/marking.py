"""Mark records as partly labelled, and mark known names in them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from ..core.entities import Entity, Record, in_reading_order
from ..core.errors import warn
from ..core.partial import partial_keys, without_partial_keys
from ..core.positions import splits_word


def mark_partial(
    records: Iterable[Record], complete: Collection[str], name: str
) -> Iterator[Record]:
    """`complete` holds the labels that are marked in full all the same."""
    seen: set[str] = set()
    for record in records:
        seen.update(entity.label for entity in record.entities)
        extra = without_partial_keys(record.extra) | partial_keys(set(complete))
        yield Record(record.text, record.entities, extra)
    for label in sorted(set(complete) - seen):
        warn(f"{name} has no label {label}, so it teaches that there is none. Check the spelling.")


def mark_names(records: Iterable[Record], names: Mapping[str, Collection[str]]) -> Iterator[Record]:
    """`names` maps each to its labels. The leftmost wins, and then the longest.

    No name is marked inside another, or on an entity that the record already has.
    """
    lengths: dict[str, set[int]] = defaultdict(set)
    for name in names:
        lengths[name[0]].add(len(name))
    for record in records:
        text, entities, start = record.text, list(record.entities), 0
        taken = bytearray(len(text))
        for entity in entities:
            taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
        while start < len(text):
            ends = [
                end
                for end in (start + length for length in lengths.get(text[start], ()))
                if end <= len(text) and text[start:end] in names and not any(taken[start:end])
                if not (splits_word(text, start) or splits_word(text, end))
            ]
            end = max(ends, default=start + 1)
            if ends:
                entities += [Entity(start, end, label) for label in names[text[start:end]]]
            start = end
        yield Record(text, in_reading_order(entities), record.extra)
