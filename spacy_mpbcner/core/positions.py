"""The network's positions, each a character or a word piece, mapped back to the text."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from .entities import Entity, Record, overlapping_pairs
from .messages import Message
from .overlaps import CROSSING, overlap_kind

DEFAULT_MAX_SPAN = 64
STRAY_WHITESPACE = Message("core:stray_whitespace")
_INVISIBLE = {"Cc", "Cf", "Zs", "Zl", "Zp"}
_COMBINING = {"Mn", "Me"}
_IN_WORDS = {"Lu", "Ll", "Lt", "Nd"}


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


def splits_word(text: str, offset: int) -> bool:
    """Whether `offset` lies between two letters or digits. A script without case never counts."""
    pair = text[max(offset - 1, 0) : offset + 1]
    return len(pair) == 2 and all(unicodedata.category(one) in _IN_WORDS for one in pair)


def find_words(text: str) -> Positions:
    """One position for each word, for a caller that has no encoder to cut it into pieces."""
    starts, ends = find_positions(text)
    return Positions(
        [start for start in starts if not splits_word(text, start)],
        [end for end in ends if not splits_word(text, end)],
    )


def word_edges(text: str, positions: Positions) -> list[tuple[bool, bool]]:
    """Whether each position opens a word, and whether it closes one."""
    starts, ends = positions
    # Byte-level pieces can share one character.
    apart = [True, *(end <= start for end, start in zip(ends, starts[1:], strict=False)), True]
    return [
        (apart[n] and not splits_word(text, start), apart[n + 1] and not splits_word(text, end))
        for n, (start, end) in enumerate(zip(starts, ends, strict=True))
    ]


def out_of_reach(
    record: Record, positions: Positions, max_span: int, *, whole_words: bool
) -> Iterator[tuple[Entity, Message]]:
    """The entities that the model can never give exactly, each with the reason."""
    text, pairs = record.text, overlapping_pairs(record.entities)
    crossing = {pair[1] for pair in pairs if overlap_kind(*pair) == CROSSING}
    for entity in record.entities:
        own = positions.of(entity)
        is_exact = own and (positions.starts[own[0]], positions.ends[own[-1]]) == entity[:2]
        if len(own) > max_span:
            unit = Message("core:word_pieces") if whole_words else Message("core:characters")
            yield entity, Message("core:too_long", max_span=max_span, unit=unit)
        elif not is_exact and not (whole_words and _has_visible_edges(text, entity)):
            yield entity, STRAY_WHITESPACE
        elif not is_exact or (whole_words and any(splits_word(text, at) for at in entity[:2])):
            yield entity, Message("core:inside_word")
        elif entity in crossing:
            yield entity, Message("core:crossing")


def _has_visible_edges(text: str, entity: Entity) -> bool:
    edges = text[entity.start], text[entity.end - 1]
    return not any(unicodedata.category(edge) in _INVISIBLE for edge in edges)
