"""Put what a reader found together, into texts of a length that spaCy takes, and their blocks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ..core.blocks import CELL, Block, Place, blocks_within
from ..core.meaning import Caveat, Meaning
from ..core.passages import split_sentences
from . import limits
from .frames import without_frames
from .radicals import mender
from .tables import interpret
from .text import BLOCK_BREAK, CELL_BREAK, Content, Paragraph, Sequel, Table

_BLANK_RUN = re.compile(r"\s{2,}|[^\S \u3000\xa0]")
_LINE_BREAKS = frozenset("\n\r\v\f\x85\u2028\u2029")
_UNPRINTABLE = (*range(0x09), *range(0x0E, 0x20), 0x7F, 0xAD, *range(0xD800, 0xE000))
_mended = mender(dict.fromkeys([*_UNPRINTABLE, 0xFEFF, 0xFFFE, 0xFFFF], ""))

_Holder = tuple[int, int, int] | None
# A block that has no offsets or place yet, and its text.
_Draft = tuple[Block, list[Sequel]]


class Document(NamedTuple):
    """A file's text, or a part of a long one, with the blocks of this text."""

    text: str
    blocks: list[Block]


def assemble(contents: Iterable[Content]) -> list[Document]:
    """Cut between paragraphs or rows. Only one that is too long by itself is cut inside.

    Meaning is found before the cut, so a later part's cells have the headings of the first.
    """
    writer = _Writer()
    writer.add(without_frames(contents), None)
    text = "".join(writer.texts)
    blocks = interpret(text, writer.blocks)
    return [Document(text[a:b], blocks_within(blocks, a, b)) for a, b in writer.parts]


class _Writer:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.blocks: list[Block] = []
        self.parts: list[list[int]] = []
        self._length = self._tables = self._cells = 0

    def add(self, contents: Iterable[Content], holder: _Holder) -> None:
        for one in contents:
            if isinstance(one, Paragraph):
                block = Block(0, 0, one.kind, level=one.level, holder=holder, stored=one.stored)
                self._add_line([(block, _tidied([one]))])
            else:
                self._add_table(one, holder)

    def _add_table(self, table: Table, holder: _Holder) -> None:
        number = self._tables = self._tables + 1
        self._cells += sum(bool(cell.content) for cell in table.cells)
        limits.refuse_past(limits.CELLS, self._cells, "files:filled_cells")
        for _, row in groupby(table.cells, attrgetter("row")):
            line: list[_Draft] = []
            for cell in row:
                paragraphs = [one for one in cell.content if isinstance(one, Paragraph)]
                if len(paragraphs) == len(cell.content):
                    caveat = next((one.caveat for one in paragraphs if one.caveat), None)
                    known = _declared(cell.is_header, caveat), paragraphs[0].stored
                    block = Block(0, 0, CELL, {}, number, *cell[1:5], 0, holder, (), *known)
                    line.append((block, _tidied(paragraphs)))
                else:  # The words above a nested table must stay above it: they may give its unit.
                    self._add_line(line)
                    self.add(cell.content, (number, cell.row, cell.column))
                    line = []
            self._add_line(line)

    def _add_line(self, drafts: Sequence[_Draft]) -> None:
        """A paragraph, or the cells of a row."""
        ahead = 1 + sum(len(text) + len(joint) for _, own in drafts for text, _, joint in own)
        limits.refuse_past(limits.CHARACTERS, self._length + ahead, "files:characters")
        for block, sequels in drafts:
            places: list[tuple[int, Place]] = []
            for text, place, joint in sequels:
                start = self._write(BLOCK_BREAK if ahead else joint, text, ahead)
                if not places or places[-1][1] != place:
                    places.append((start, place))
                ahead = 0
            if places:
                (start, place), later = places[0], tuple(places[1:])
                block = block._replace(
                    start=start, end=self._length, place=place, later_places=later
                )
                self.blocks.append(block)

    def _write(self, joint: str, text: str, ahead: int) -> int:
        joint = joint if self.parts else ""
        start = self._length + len(joint)
        reach = max(self._length + ahead, start + len(text))
        if not self.parts or reach - self.parts[-1][0] > limits.PART_LENGTH:
            self.parts.append([start, start])
        self.texts.append(joint + text)
        self._length = self.parts[-1][1] = start + len(text)
        return start


@cache
def _declared(is_header: bool, caveat: Caveat | None) -> Meaning:
    """What the file says of a cell, which `interpret` weighs."""
    return Meaning("header" if is_header else None, caveat=caveat)


def _tidied(paragraphs: Sequence[Paragraph]) -> list[Sequel]:
    found: list[Sequel] = []
    for paragraph in paragraphs:
        opening = "\n" if found else CELL_BREAK
        for text, place, joint in ((paragraph.text, paragraph.place, ""), *paragraph.sequels):
            if text := _BLANK_RUN.sub(_one_break, _mended(text).strip()):
                found += _fitting(Sequel(text, place, opening or joint))
                opening = ""
    return found


def _fitting(sequel: Sequel) -> Iterator[Sequel]:
    if len(sequel.text) <= limits.PART_LENGTH:
        yield sequel
        return
    for offset, sentence in split_sentences(sequel.text, limits.PART_LENGTH):
        yield Sequel(sentence, sequel.place, "" if offset else sequel.joint)


def _one_break(match: re.Match[str]) -> str:
    """A blank line inside a paragraph or a cell would read as its end."""
    blank = match[0]
    if CELL_BREAK in blank:
        return CELL_BREAK
    return blank if _LINE_BREAKS.isdisjoint(blank) else "\n"
