"""A sentence a line, with its tokens in one cell and its tags in another."""

import re
from collections.abc import Iterator

from ....core.entities import Record
from ...source import FileSource, RecordError
from .column_roles import split_cells
from .tags import TAG, TagReader

# PaddleNLP parts its tokens with U+0002.
_SEPARATOR = re.compile("[ \xa0\x02]+")


def count_marks(line: str) -> int:
    tags = _split(line)[1]
    return len(tags) if len(tags) > 1 else 0


def read(source: FileSource) -> Iterator[Record]:
    reader = TagReader(source, (tag for line in source.head for tag in _split(line)[1]))
    has_begun = False
    for line in source.filled_lines():
        tokens, tags = _split(line)
        if not tags and not has_begun:
            source.note("formats:rows_above_skipped")
            continue
        if not tags:
            raise RecordError("formats:no_tags", line=line)
        has_begun = True
        if len(tokens) != len(tags) or not all(map(TAG.fullmatch, tags)):
            source.bad_span(
                "formats:bad_tags", tokens=len(tokens), count=len(tags), tags=" ".join(tags)
            )
        yield reader.read(tokens, [tags], [source.place] * len(tags))


def _split(line: str) -> tuple[list[str], list[str]]:
    """The tags are the last cell that is mostly tags, and the tokens the nearest with as many."""
    for cells in (split_cells(line, delimiter) for delimiter in "\t,;"):
        for index in reversed(range(len(cells) if len(cells) > 1 else 0)):
            tags = _SEPARATOR.split(cells[index])
            if 2 * sum(bool(TAG.fullmatch(tag)) for tag in tags) > len(tags):
                texts = [*reversed(cells[:index]), *cells[index + 1 :]]
                readings = [text.split("\x02" if "\x02" in text else None) for text in texts]
                readings += [[*text] for text in texts]
                return next((one for one in readings if len(one) == len(tags)), readings[0]), tags
    return [], []
