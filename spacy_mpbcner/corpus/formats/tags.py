"""BIO, IOB1, BIOES, BMES and BILOU tags. One reading serves them all."""

import re
from collections.abc import Iterator, Sequence

from ..source import Source
from .tokens import TokenSpan

TAG = re.compile(r"O|[BIMESLU][-_].+")
_OPENS, _CLOSES = "BSU", "ELSU"


def closes_entities(tag: str) -> bool:
    return tag[0] in _CLOSES


def decode_tags(tags: Sequence[str], source: Source, *, closed: bool) -> Iterator[TokenSpan]:
    """`closed` says that this file's entities should end with E-, L-, S- or U-."""
    start, label = 0, None
    for index, tag in enumerate([*tags, "O"]):
        if label is not None and (tag[0] in _OPENS or tag[2:] != label):
            source.note("entities with no closing tag, ended at their last token", closed)
            yield TokenSpan(start, index, label)
            label = None
        if tag == "O":
            continue
        if label is None:
            start, label = index, tag[2:]
            source.note("entities that open with I-, M- or E-, as in IOB1", tag[0] not in _OPENS)
        if closes_entities(tag):
            yield TokenSpan(start, index + 1, label)
            label = None
