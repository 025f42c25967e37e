"""YEDDA's marks, a text a line: `[@[@北京#LOC*]银行#ORG*]`. Its own guesses open with `[$`."""

import re
from collections.abc import Iterator

from ....core.entities import Entity, Record
from ...source import FileSource

CLOSING = re.compile(r"#([^#*\[\]]{1,200})\*\]")
_MARK = re.compile(rf"\[[@$]|{CLOSING.pattern}")


def read(source: FileSource) -> Iterator[Record]:
    for line in source.filled_lines():
        opened, entities, removed = [], [], 0
        for mark in _MARK.finditer(line):
            at, removed = mark.start() - removed, removed + len(mark[0])
            if not mark[1]:
                opened.append(at)
                source.note_spans("formats:yedda_recommendations", mark[0] == "[$")
            elif opened:
                entities.append(Entity(opened.pop(), at, mark[1]))
            else:
                source.bad_span("formats:yedda_unopened", mark=mark[0])
        if opened:
            source.bad_span("formats:yedda_unclosed")
        yield Record(_MARK.sub("", line), entities)
