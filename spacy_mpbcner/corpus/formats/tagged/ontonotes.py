"""OntoNotes 5's `*.gold_conll`: the word in column 4, and entities in column 11 as brackets."""

import re
from collections.abc import Iterator
from itertools import groupby

from ....core.entities import Record
from ...source import FileSource, RecordError
from .tokens import join_tokens

_WORD, _ENTITIES = 3, 10
_MARK = re.compile(r"((?:\([^\s()*]+)*)\*?(\)*)")
_DOCUMENT_MARKS = ("#begin document", "#end document")


def matches_line(line: str) -> bool:
    return line.startswith(_DOCUMENT_MARKS) or _split(line) is not None


def read(source: FileSource) -> Iterator[Record]:
    for _, lines in groupby(source.lines(), key=lambda line: not line.strip()):
        words: list[str] = []
        spans, opened = [], []
        for line in lines:
            if line.startswith(_DOCUMENT_MARKS) or not line.strip():
                continue
            if (row := _split(line)) is None:
                raise RecordError("formats:bad_ontonotes_mark", line=line)
            word, openings, closings = row
            opened += [(len(words), label) for label in openings.split("(")[1:]]
            words.append(word)
            for _ in closings:
                if opened:
                    start, label = opened.pop()
                    spans.append((start, len(words), label))
                else:
                    source.bad_span("formats:unopened_parenthesis")
        if opened:
            source.bad_span("formats:unclosed_parenthesis", label=opened[0][1])
        if words:
            yield join_tokens(words, spans)


def _split(line: str) -> tuple[str, str, str] | None:
    cells = re.findall(r"[^ \t]+", line)
    if len(cells) <= _ENTITIES or not cells[2].isdigit():
        return None
    mark = _MARK.fullmatch(cells[_ENTITIES])
    return (cells[_WORD], mark[1], mark[2]) if mark else None
