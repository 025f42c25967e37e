"""Cut a long text at its sentence ends."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .blocks import blocks_within
from .entities import Entity, Record, in_reading_order

PASSAGE_LENGTH = 200
# Takes in the closing quotes and the blank space that follow.
_SENTENCE_END = re.compile(r"(?:[。！？；!?\n]|\.\s)[\s。！？!?”’」』）)]*")
_FULL_STOP = re.compile(r"。[”’」』）)]*")
_PATIENCE = 4


def sentence_ends(text: str) -> list[int]:
    return [match.end() for match in _SENTENCE_END.finditer(text)]


def full_stops(text: str, entities: Sequence[Entity] = ()) -> list[int]:
    """The offset after each 。 that no entity runs past. Titles and names hold the other marks."""
    in_entity = inner_offsets(text, entities)
    return [match.end() for match in _FULL_STOP.finditer(text) if not in_entity[match.end()]]


def split_passages(record: Record, size: int) -> Iterator[Record]:
    """Cut a labelled text, so that it gives many training steps and not one.

    Cuts fall at the last sentence end within `size` characters, and never inside an entity.
    Failing that, at the next one, or after a few times `size` wherever no entity is.
    """
    text, entities = record.text, in_reading_order(record.entities)
    if len(text) <= size:
        yield record
        return
    in_entity = inner_offsets(text, entities)
    ends = [*(end for end in sentence_ends(text) if not in_entity[end]), len(text)]
    entity_starts = [entity.start for entity in entities]
    start = 0
    while start < len(text):
        beyond = bisect_left(ends, start + size + 1)
        end = ends[beyond - 1] if beyond and ends[beyond - 1] > start else ends[beyond]
        if end - start > _PATIENCE * size:
            end = in_entity.index(0, start + _PATIENCE * size)
        inside = entities[bisect_left(entity_starts, start) : bisect_left(entity_starts, end)]
        moved = [one._replace(start=one.start - start, end=one.end - start) for one in inside]
        blocks = blocks_within(record.blocks, start, end)
        yield Record(text[start:end], moved, record.extra, blocks=blocks)
        start = end


def split_sentences(text: str, limit: int) -> Iterator[tuple[int, str]]:
    """Each sentence that is not blank, with its offset. One over `limit` is cut anywhere."""
    for start, end in pairwise([0, *sentence_ends(text), len(text)]):
        for offset in range(start, end, limit):
            if (sentence := text[offset : min(offset + limit, end)]).strip():
                yield offset, sentence


def inner_offsets(text: str, entities: Sequence[Entity]) -> bytearray:
    """1 at each offset that would cut an entity."""
    inner = bytearray(len(text) + 1)
    for entity in entities:
        inner[entity.start + 1 : entity.end] = b"\1" * (entity.end - entity.start - 1)
    return inner
