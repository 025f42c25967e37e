"""Sort a text's errors into kinds."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.entities import Entity, overlapping_pairs
from ...core.messages import Message

MISSED, SPURIOUS = Message("workflow:missed"), Message("workflow:spurious")
BOUNDARY, LABEL = Message("workflow:wrong_boundary"), Message("workflow:wrong_label")
KINDS = MISSED, SPURIOUS, BOUNDARY, LABEL


class Mistake(NamedTuple):
    """`entities` holds the gold one and then the predicted one, or the only one that there is."""

    kind: Message
    entities: tuple[Entity, ...]

    def describe(self, text: str) -> str:
        return " → ".join(f"{text[one.start : one.end]} ({one.label})" for one in self.entities)


def find_mistakes(gold: Sequence[Entity], predicted: Sequence[Entity]) -> list[Mistake]:
    """An entity is in one mistake at most. Those that overlap the most pair up first."""
    wanted, given = ({Entity(*entity.key) for entity in side} for side in (gold, predicted))
    missed, spurious = wanted - given, given - wanted
    pairs = [
        (one, other) if one in missed else (other, one)
        for one, other in overlapping_pairs(missed | spurious)
        if (one in missed) != (other in missed)
        if one[:2] == other[:2] or one.label == other.label
    ]
    mistakes = []
    for right, wrong in sorted(pairs, key=lambda pair: -_shared(*pair)):
        if right in missed and wrong in spurious:
            missed.remove(right)
            spurious.remove(wrong)
            mistakes.append(Mistake(LABEL if right[:2] == wrong[:2] else BOUNDARY, (right, wrong)))
    mistakes += [Mistake(MISSED, (entity,)) for entity in missed]
    mistakes += [Mistake(SPURIOUS, (entity,)) for entity in spurious]
    return sorted(mistakes, key=lambda mistake: mistake.entities[0].key)


def _shared(one: Entity, other: Entity) -> float:
    both = min(one.end, other.end) - max(one.start, other.start)
    return both / (max(one.end, other.end) - min(one.start, other.start))
