"""The student's training steps."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...core.entities import Entity, Record, inner_entities

_STEP_CHARACTERS = 400
_SWAPPED_SHARE = 0.5


def steps_over(passages: Sequence[Record], characters: int) -> Iterator[list[Record]]:
    """That many characters, the same on each call.

    Names change places after the first reading, or the student would learn the passages by heart.
    """
    rng, names = random.Random(0), defaultdict(list)
    for passage in passages:
        for entity in _outermost(passage):
            names[entity.label].append(_cut_out(passage, entity))
    step: list[Record] = []
    is_first = True
    while True:
        for passage in rng.sample(passages, len(passages)):
            step.append(passage if is_first else swap_names(passage, names, rng))
            if (size := sum(len(one.text) for one in step)) >= min(_STEP_CHARACTERS, characters):
                yield step
                step, characters = [], characters - size
                if characters <= 0:
                    return
        is_first = False


def swap_names(
    passage: Record, names: Mapping[str, Sequence[Record]], rng: random.Random
) -> Record:
    """Put others of the same label in the place of some entities, with all that is inside them."""
    text, entities = passage.text, passage.entities
    for old in sorted(_outermost(passage), reverse=True):
        if rng.random() < _SWAPPED_SHARE:
            new = rng.choice(names[old.label])
            growth = len(new.text) - (old.end - old.start)
            text = text[: old.start] + new.text + text[old.end :]
            entities = [
                *(one for one in entities if one.end <= old.start),
                *(_moved(one, old.start) for one in new.entities),
                *(_moved(one, growth) for one in entities if one.start >= old.end),
            ]
    return Record(text, entities, passage.extra)


def _outermost(passage: Record) -> list[Entity]:
    """Those that hold all that they touch, one for each stretch of text."""
    outer = {one[:2]: one for one in sorted({*passage.entities} - inner_entities(passage.entities))}
    return [
        one
        for one in outer.values()
        if not any(start < one.end and one.start < end for start, end in outer.keys() - {one[:2]})
    ]


def _cut_out(passage: Record, outer: Entity) -> Record:
    inside = [one for one in passage.entities if outer.start <= one.start < outer.end]
    return Record(passage.text[outer.start : outer.end], [_moved(e, -outer.start) for e in inside])


def _moved(entity: Entity, by: int) -> Entity:
    return entity._replace(start=entity.start + by, end=entity.end + by)
