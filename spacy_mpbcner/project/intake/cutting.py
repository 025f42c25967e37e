"""Cut a document into the passages that are offered."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.entities import Entity, Record
from ...core.passages import PASSAGE_LENGTH, split_passages
from ...documents import blocks_of

_OPEN_LINE = re.compile(r"(?<=[^\s。！？；!?])[^\S\n]*\n\s*")


class Excerpt(NamedTuple):
    start: int
    text: str
    entities: list[Entity]


def cut(record: Record, size: int = PASSAGE_LENGTH) -> Iterator[Excerpt]:
    """Never inside an entity, nor at a line end that only wraps a paragraph or a cell."""
    text = record.text
    wraps = [
        Entity(gap.start(), gap.end() + 1, "")
        for block in (blocks_of(record) if len(text) > size else ())
        for gap in _OPEN_LINE.finditer(text, block.start, block.end)
    ]
    offset = 0
    for passage in split_passages(Record(text, record.entities + wraps), size):
        own, whole = [one for one in passage.entities if one.label], passage.text
        start = min([len(whole) - len(whole.lstrip()), *(one.start for one in own)])
        end = max([len(whole.rstrip()), *(one.end for one in own)])
        if start < end:
            moved = [Entity(one.start - start, one.end - start, one.label) for one in own]
            yield Excerpt(offset + start, whole[start:end], moved)
        offset += len(whole)
