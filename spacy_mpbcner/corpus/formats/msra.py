"""MSRA: a sentence a line, as `word/tag`. Each tagged word is a whole entity."""

import re
from collections.abc import Iterator

from ...core.entities import Entity, Record
from ..source import FileSource, RecordError

_LABELS = {"nr": "PER", "ns": "LOC", "nt": "ORG", "o": None}
_TOKEN = re.compile(r"[^ \t]+")
_TAGGED = re.compile(r"/(nr|ns|nt|o)([ \t]|$)")


def matches_line(line: str) -> bool:
    return bool(_TAGGED.search(line))


def read(source: FileSource) -> Iterator[Record]:
    for line in source.lines():
        words, entities, length = [], [], 0
        for token in _TOKEN.findall(line):
            word, slash, tag = token.rpartition("/")
            if not slash or tag not in _LABELS:
                raise RecordError(f"{token!r:.60} must end in /nr, /ns, /nt or /o. Add its tag.")
            if label := _LABELS[tag]:
                entities.append(Entity(length, length + len(word), label))
            words.append(word)
            length += len(word)
        if words:
            yield Record("".join(words), entities)
