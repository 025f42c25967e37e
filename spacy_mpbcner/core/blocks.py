"""A text's paragraphs, headings, list items and cells, each with its place in the file."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple

from .meaning import Meaning

#: Where something stands in its file, such as {"sheet": "明细", "cell": "B7"}.
Place = dict[str, str | int]
NOWHERE: Place = {}
PARAGRAPH, HEADING, LIST_ITEM, CELL = "paragraph", "heading", "list item", "cell"
_START, _END = attrgetter("start"), attrgetter("end")


class Block(NamedTuple):
    """A text's blocks are in order, and do not overlap.

    Tables count from 1 through the file, and rows and columns from 0. An empty cell has no block,
    and the others keep their rows and columns. `holder` is the table, row and column of the cell
    that this paragraph or table stands in. A block that runs on to another page or line has the
    offset and place of each in `later_places`. `stored` is a spreadsheet's number where its cell
    shows fewer digits, on the scale that is shown: 12.345 for 12.3 and for 12.3%.
    """

    start: int
    end: int
    kind: str = PARAGRAPH
    place: Place = NOWHERE
    table: int = 0
    row: int = 0
    column: int = 0
    row_span: int = 1
    column_span: int = 1
    level: int = 0  # Of a heading or a list item, from 1. It is 0 where the file does not say.
    holder: tuple[int, int, int] | None = None
    later_places: tuple[tuple[int, Place], ...] = ()
    meaning: Meaning = Meaning()
    stored: str = ""


def block_at(blocks: Sequence[Block], offset: int) -> Block | None:
    """The block of the character at `offset`. A break belongs to what stands before it."""
    return blocks[max(bisect_right(blocks, offset, key=_START) - 1, 0)] if blocks else None


def place_at(blocks: Sequence[Block], offset: int) -> Place:
    if (block := block_at(blocks, offset)) is None:
        return NOWHERE
    passed = bisect_right(block.later_places, offset, key=itemgetter(0))
    return block.later_places[passed - 1][1] if passed else block.place


def meaning_at(blocks: Sequence[Block], offset: int) -> Meaning:
    """That of the block, but with the key and unit of the field at `offset`, if there is one."""
    if (block := block_at(blocks, offset)) is None:
        return Meaning()
    meaning, at = block.meaning, offset - block.start
    index = bisect_right(meaning.fields, at, key=_START) - 1
    if index < 0 or (field := meaning.fields[index]).end <= at:
        return meaning
    return meaning._replace(key=field.key, holds=field.holds, unit=field.unit)


def blocks_within(blocks: Sequence[Block], start: int, end: int) -> list[Block]:
    """The blocks of `text[start:end]`, with offsets in that stretch."""
    inside = blocks[bisect_right(blocks, start, key=_END) : bisect_left(blocks, end, key=_START)]
    return [
        block if start == 0 and block.end <= end else _clipped(block, start, end)
        for block in inside
    ]


def _clipped(block: Block, start: int, end: int) -> Block:
    """A field that is cut loses its key, since half a figure must get no unit."""
    moved = Block(max(block.start - start, 0), min(block.end, end) - start, *block[2:])
    if block.start < start or end < block.end:
        moved = moved._replace(stored="")
    if block.later_places:
        first = bisect_right(block.later_places, start + moved.start, key=itemgetter(0))
        last = bisect_left(block.later_places, end, key=itemgetter(0))
        later = tuple((at - start, place) for at, place in block.later_places[first:last])
        moved = moved._replace(place=place_at([block], start + moved.start), later_places=later)
    if fields := block.meaning.fields:
        cut = max(start - block.start, 0)
        first = bisect_left(fields, cut, key=_START)
        whole = fields[first : bisect_right(fields, end - block.start, key=_END)]
        fields = tuple(one._replace(start=one.start - cut, end=one.end - cut) for one in whole)
        moved = moved._replace(meaning=block.meaning._replace(fields=fields))
    return moved
