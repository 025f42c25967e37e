"""The records that every layer passes around."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .blocks import Block

DEFAULT_SPANS_KEY = "sc"
#: The score of a span that no model gave, such as a rule's or a person's.
CERTAIN = 1.0


class Entity(NamedTuple):
    """A labelled stretch of text. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    label: str
    score: float | None = None

    @property
    def key(self) -> tuple[int, int, str]:
        """What must be equal for two entities to match."""
        return self.start, self.end, self.label


@dataclass
class Record:
    """A text, its entities, and the keys (such as `id`) that only pass through.

    `details` holds the other keys of entities, such as `source` and `value`, by their `key`.
    A text that came as a bare string has no `blocks`.
    """

    text: str
    entities: list[Entity] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    details: dict[tuple[int, int, str], dict[str, Any]] = field(default_factory=dict)
    blocks: Sequence[Block] = ()

    def name(self, number: int) -> str:
        """What people know it by: its file, or else its id, or else its number in the input."""
        names = self.extra.get("file"), self.extra.get("id"), number
        return next(str(name) for name in names if name not in (None, ""))


def text_length(records: Iterable[Record]) -> int:
    return sum(len(record.text) for record in records)


def in_reading_order(entities: Iterable[Entity]) -> list[Entity]:
    """Sort by start, with an outer entity before those inside it."""
    return sorted(entities, key=lambda entity: (entity.start, -entity.end, entity.label))


def overlapping_pairs(entities: Iterable[Entity]) -> Iterator[tuple[Entity, Entity]]:
    """Yield each two entities that share a character, in reading order."""
    still_open: list[Entity] = []
    for entity in in_reading_order(entities):
        still_open = [earlier for earlier in still_open if earlier.end > entity.start]
        for earlier in still_open:
            yield earlier, entity
        still_open.append(entity)


def contains(outer: Entity, inner: Entity) -> bool:
    """Whether `inner` lies within `outer` and is shorter."""
    return outer.start <= inner.start and inner.end <= outer.end and outer[:2] != inner[:2]


def inner_entities(entities: Iterable[Entity]) -> set[Entity]:
    """The entities that lie inside a longer one."""
    return {second for first, second in overlapping_pairs(entities) if contains(first, second)}
