"""The blocks of a text that came with none, from its line ends, tabs and drawn tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..core.blocks import CELL, HEADING, LIST_ITEM, PARAGRAPH, Block
from ..core.breaks import SPACE, find_breaks, is_drawn_row, stops_at
from ..core.entities import Record
from ..core.meaning import Meaning
from .tables import interpret

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_BLANK = r"\s\u200b\ufeff"
_FILLED = re.compile(rf"[^{_BLANK}](?:.*[^{_BLANK}])?", re.DOTALL)
_CELL_END, _BAR = re.compile(r"\t"), re.compile(r"(?<!\\)\||│")
_RULE = re.compile(r"(?=.*(?:-{2}|[─━═]|\|[ :]*-[ :]*\|))[-=+|:\s\u2500-\u257f]+")
_HASHES = re.compile(r"(#{1,6}) +(?=\S)")
_BULLET = re.compile(r"[-*+] |[•·▪■-◊◎-◿★☆✓✔➢➤\uf000-\uf0ff]")
# What word processors put before a tab at the start of an item.
_ITEM_LABEL = re.compile(
    rf"{_BULLET.pattern}|[-*①-⒛]|第.{{1,5}}[章节条]|[(（]?(?:\d+|[a-z]|[一二三四五六七八九十]+)[.．、)）]"
)

_Span = tuple[int, int]


def blocks_of(record: Record) -> Sequence[Block]:
    return record.blocks or infer_blocks(record.text)


def infer_blocks(text: str, known: Sequence[Block] = ()) -> list[Block]:
    """With their meaning. Only the text that the `known` blocks leave over is looked at."""
    blocks: list[Block] = []
    done, tables = 0, max((block.table for block in known), default=0)
    for block in [*known, Block(len(text), len(text))]:
        if _FILLED.search(text, done, block.start):
            found = list(bare_blocks(text[done : block.start], tables))
            blocks += [one._replace(start=one.start + done, end=one.end + done) for one in found]
            tables = max([tables, *(one.table for one in found)])
        blocks.append(block)
        done = block.end
    return interpret(text, blocks[:-1])


def trimmed(text: str, start: int, end: int) -> _Span | None:
    """The stretch without its blank edges, if anything is left."""
    filled = _FILLED.search(text, start, end)
    return filled.span() if filled else None


def bare_blocks(text: str, tables: int = 0) -> Iterator[Block]:
    """With no meaning yet. `tables` is how many came before this text."""
    lines = [line.span() for line in _LINE.finditer(text) if _FILLED.search(line[0])]
    is_one_line = len(lines) < 2
    parted = set() if is_one_line else {one.end for one in find_breaks(text) if one.kind != SPACE}
    held: list[Block] = []  # The last paragraph or row, which the next line may add to.
    width = last_end = 0
    for start, end in lines:
        is_next = text[last_end:start] in ("\n", "\r\n", "\r")
        last, last_end = held[-1] if held else Block(0, 0), end
        in_table = last.kind == CELL and is_next
        if _RULE.fullmatch(text, start, end) and (in_table or text[start] in "+┌┏╔"):
            if in_table and last.row == 0 and "|" in text[start:end]:
                held = [one._replace(meaning=Meaning(role="header")) for one in held]
            continue
        if cells := _cells(text, start, end, in_table):
            # Past a blank line, only its width says that a row is of the same table.
            goes_on = last.kind == CELL and (is_next or len(cells) == width)
            tables, row = (tables, last.row + 1) if goes_on else (tables + 1, 0)
            own = [Block(*at, CELL, table=tables, row=row, column=n) for n, at in cells if at]
            if own:
                yield from held
                held, width = own, len(cells)
            else:
                tables -= not goes_on
            continue
        block = _paragraph(text, start, end)
        may_wrap = held and block.kind == PARAGRAPH and last.kind in (PARAGRAPH, LIST_ITEM)
        if may_wrap and block.start not in parted and not stops_at(text, last.end):
            held = [last._replace(end=block.end)]
        else:
            yield from held
            held = [block]
    yield from held


def _cells(text: str, start: int, end: int, in_table: bool) -> list[tuple[int, _Span | None]]:
    """Each column and what is in it, or nothing if the line is no row."""
    is_drawn = is_drawn_row(text[start:end])
    walls = [one.start() for one in (_BAR if is_drawn else _CELL_END).finditer(text, start, end)]
    cells = [trimmed(text, left + 1, right) for left, right in pairwise([start - 1, *walls, end])]
    if is_drawn:
        return list(enumerate(cells[cells[0] is None : len(cells) - (cells[-1] is None)]))
    filled = [one for one in cells if one]
    if not walls or (len(filled) < 2 and not in_table):
        return []  # A tab before or after a lone text only indents it.
    is_item = not in_table and len(filled) == 2 and _ITEM_LABEL.fullmatch(text, *filled[0])
    return [] if is_item else list(enumerate(cells))


def _paragraph(text: str, start: int, end: int) -> Block:
    start, end = trimmed(text, start, end) or (start, end)
    if hashes := _HASHES.match(text, start, end):
        return Block(hashes.end(), end, HEADING, level=len(hashes[1]))
    return Block(start, end, LIST_ITEM if _BULLET.match(text, start, end) else PARAGRAPH)
