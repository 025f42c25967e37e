"""Each visible character takes one position in the network. These map back to the text."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .entities import Entity, overlapping_pairs
from .overlaps import CROSSING, overlap_kind

DEFAULT_MAX_SPAN = 64
STRAY_WHITESPACE = "with whitespace or an invisible character at an edge"
_INVISIBLE = {"Cc", "Cf", "Zs", "Zl", "Zp"}
_COMBINING = {"Mn", "Me"}


class Positions(NamedTuple):
    """Each position's character offsets in the untouched text."""

    starts: list[int]
    ends: list[int]

    def of(self, entity: Entity) -> range:
        """The positions that start within the entity."""
        return range(bisect_left(self.starts, entity.start), bisect_left(self.starts, entity.end))


def find_positions(text: str) -> Positions:
    """Whitespace and zero-width characters get none, and a combining mark joins its base."""
    starts: list[int] = []
    ends: list[int] = []
    for offset, character in enumerate(text):
        category = unicodedata.category(character)
        if category in _COMBINING:
            if ends and ends[-1] == offset:
                ends[-1] += 1
        elif category not in _INVISIBLE:
            starts.append(offset)
            ends.append(offset + 1)
    return Positions(starts, ends)


def out_of_reach(
    text: str, entities: Sequence[Entity], max_span: int
) -> Iterator[tuple[Entity, str]]:
    """The entities that the model can never give exactly, each with the reason."""
    positions = find_positions(text)
    crossing = {pair[1] for pair in overlapping_pairs(entities) if overlap_kind(*pair) == CROSSING}
    for entity in entities:
        own = positions.of(entity)
        if len(own) > max_span:
            yield entity, f"longer than max_span, {max_span} characters"
        elif not own or (positions.starts[own[0]], positions.ends[own[-1]]) != entity[:2]:
            yield entity, STRAY_WHITESPACE
        elif entity in crossing:
            yield entity, "crossing another entity, neither inside it nor around it"
