"""Unlabelled text, as a text on each line or as one document."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice

from ....core.blocks import blocks_within
from ....core.entities import Record
from ....core.messages import Message
from ....documents import limits
from ....documents.inferring import infer_blocks
from ....documents.places import Placed, with_places
from ...source import MAX_TEXT_LENGTH, FileSource, RecordError
from ...validation import check_length
from .. import inline
from .wraps import are_wrapped, ends_sentence

_SEARCHED_FOR_TABLES = 100_000  # In characters.


def read(source: FileSource) -> Iterator[Record]:
    """Blank lines are records too, so that output lines up with input, but for a document's."""
    source.is_plain = True
    is_guess = source.options.format is None
    lines = _checked_lines(source, may_be_labelled=is_guess and source.options.labelled)
    first = _take(lines, MAX_TEXT_LENGTH) if is_guess else []
    if are_wrapped(first) or _have_table_of_sums(first):
        yield from _parts(chain(first, lines), source.path.name)
        return
    for number, line in enumerate(chain(first, lines), 1):
        source.place = Message("core:line", number=number)
        yield Record(line.rstrip("\r\n"))


def read_document(source: FileSource, name: str) -> Iterator[Record]:
    """The text as it is, in as many parts as its length takes."""
    source.is_plain = True
    return _parts(_checked_lines(source, may_be_labelled=False), name)


def _checked_lines(source: FileSource, *, may_be_labelled: bool) -> Iterator[str]:
    for line in source.raw_lines():
        check_length(line.rstrip("\r\n"))
        if may_be_labelled and inline.matches_line(line):
            raise RecordError("texts:late_brackets")
        source.note_spans("texts:lines_as_plain", may_be_labelled)
        yield line


def _have_table_of_sums(lines: list[str]) -> bool:
    """Its figures would lose their unit if each row were read alone."""
    text = "".join(lines)[:_SEARCHED_FOR_TABLES]
    blocks = infer_blocks(text) if any(wall in text for wall in "\t|│") else ()
    meanings = (block.meaning for block in blocks if block.row)
    return any(one.holds == "money" and one.unit and one.headings for one in meanings)


def _take(lines: Iterator[str], length: int) -> list[str]:
    """The next lines, up to the one that reaches `length` characters."""
    taken = []
    while length > 0 and (line := next(lines, None)) is not None:
        taken.append(line)
        length -= len(line)
    return taken


def _parts(lines: Iterator[str], name: str) -> Iterator[Record]:
    """Meaning is found before the cut, so a later part's cells have the headings of the first."""
    parts, number = _cut(lines), 1
    while together := [*islice(parts, limits.CHARACTERS // MAX_TEXT_LENGTH)]:
        whole, start = "".join(chain(*together)), 0
        blocks = infer_blocks(whole)
        for own in together:
            *starts, length = 0, *accumulate(map(len, own))
            places: list[Placed] = [(at, {"line": n}) for n, at in enumerate(starts, number)]
            # Only the end of a line that is as long as a text may be can stand past the limit.
            end = start + min(length, MAX_TEXT_LENGTH)
            placed = with_places(blocks_within(blocks, start, end), places)
            yield Record(whole[start:end], [], {"file": name}, blocks=placed)
            start, number = start + length, number + len(own)


def _cut(lines: Iterable[str]) -> Iterator[list[str]]:
    held: list[str] = []
    length = 0
    for line in lines:
        while held and length + len(line) > MAX_TEXT_LENGTH:
            # After a sentence, if any line ends one, so that no name or sum is cut.
            ends = (n for n, one in enumerate(held, 1) if one.isspace() or ends_sentence(one))
            count = max(ends, default=len(held))
            yield held[:count]
            held = held[count:]
            length = sum(map(len, held))
        held.append(line)
        length += len(line)
    yield held or [""]
