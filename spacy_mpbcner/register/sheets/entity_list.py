"""The sheet with a row for each name and label."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ...core.spelling import fold
from ...documents import describe_place
from .entries import Entry, SheetRow
from .spool import sorted_on_disk
from .words import CHECK, JOINT, in_words

ENTITY_COLUMNS = (
    *("name", "label", "other spellings", "count", "file count", "files"),
    *("first document", "first place", CHECK),
)
_MOST_FILES = 100


class Sighting(NamedTuple):
    """Those of one entity have the same label and `identity`, and sort in reading order."""

    label: str
    identity: str
    number: int
    name: str
    spelling: str
    document: str
    place: str
    checks: tuple[str, ...]


def sightings(entry: Entry, first_number: int, lang: str) -> Iterator[Sighting]:
    for number, one in enumerate(entry.mentions, first_number):
        is_unnamed = one.name == one.written
        identity = json.dumps(one.value.to_json() if one.value and is_unnamed else fold(one.name))
        facts = one.name, entry.spelling(one), entry.name, describe_place(one.place, lang)
        yield Sighting(one.entity.label, identity, number, *facts, one.checks)


def entity_rows(seen: Iterable[Sighting], lang: str) -> Iterator[SheetRow]:
    """By label, the commonest first."""
    entities = groupby(sorted_on_disk(seen), key=lambda one: one[:2])
    return (row for _, row in sorted_on_disk(_ranked_row(own, lang) for _, own in entities))


def _ranked_row(seen: Iterator[Sighting], lang: str) -> tuple[tuple[str, int, int], SheetRow]:
    first = next(seen)
    spellings, files = {first.spelling: None}, {first.document: None}
    checks, count = {*first.checks}, 1
    for one in seen:
        spellings[one.spelling] = files[one.document] = None
        # One mention that needs no check settles it.
        checks, count = checks | {*one.checks} if checks and one.checks else set(), count + 1
    others = JOINT.join(one for one in spellings if one != first.name)
    listed = JOINT.join([*files][:_MOST_FILES] + ["…"] * (len(files) > _MOST_FILES))
    return (first.label, -count, first.number), [
        *(first.name, first.label, others, count, len(files), listed),
        *(first.document, first.place, in_words(lang, *sorted(checks))),
    ]
