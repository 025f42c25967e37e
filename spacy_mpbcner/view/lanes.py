"""Lay entities out as labelled lines under a text, which keeps its own spacing."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..core.entities import Entity

# A label's letters against the text's, with room for bold capitals and for a gap after it.
_LABEL_SCALE, _LABEL_GAP = 0.85, 0.5


class Underline(NamedTuple):
    entity: Entity
    lane: int
    #: Whether the entity begins in this stretch, which then carries its label.
    opens: bool


class UnderlinedText(NamedTuple):
    """A part of the text in which no entity begins or ends."""

    text: str
    lines: list[Underline]

    @property
    def lanes(self) -> int:
        return max((line.lane + 1 for line in self.lines), default=0)


def width_of(text: str) -> int:
    """A Chinese character takes two columns."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def lay_out(text: str, entities: Sequence[Entity]) -> list[UnderlinedText]:
    opening: dict[int, list[Underline]] = defaultdict(list)
    for line in _assign_lanes(text, entities):
        opening[line.entity.start].append(line)
    stretches: list[UnderlinedText] = []
    lines: list[Underline] = []
    for start, end in pairwise(sorted({0, len(text), *(at for e in entities for at in e[:2])})):
        going_on = [line._replace(opens=False) for line in lines if line.entity.end > start]
        lines = going_on + opening[start]
        stretches.append(UnderlinedText(text[start:end], lines))
    return stretches


def _assign_lanes(text: str, entities: Sequence[Entity]) -> Iterator[Underline]:
    """Inner entities lie nearest the text. A label that outruns its entity keeps its room."""
    columns = [0, *accumulate(map(width_of, text))]
    lanes: list[set[int]] = []
    for entity in sorted(entities, key=lambda one: (one.end - one.start, one.key)):
        left = columns[entity.start]
        label = round(_LABEL_SCALE * width_of(entity.label) + _LABEL_GAP)
        own = range(left, max(columns[entity.end], left + label))
        lane = next((n for n, taken in enumerate(lanes) if taken.isdisjoint(own)), len(lanes))
        if lane == len(lanes):
            lanes.append(set())
        lanes[lane].update(own)
        yield Underline(entity, lane, opens=True)
