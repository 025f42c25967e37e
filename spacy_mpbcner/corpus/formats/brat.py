"""brat's standoff: a `.txt` document, with its spans in an `.ann` file beside it."""

import re
from itertools import pairwise

from ...core.entities import Entity
from ..source import FileSource, RecordError
from .offsets import CODE_POINTS, Claim, locate

_NUMBERS = r"[0-9]{1,9} [0-9]{1,9}"
_SPAN = re.compile(rf"T\S+[ \t]+(\S+)[ \t]+({_NUMBERS}(?:;{_NUMBERS})*)(?:\t| +)(.*)")
_BREAKS = ("\n", "\r\n", " ")
_OTHER = re.compile(r"([REAMN#][0-9]+|\*)\s")


def matches_line(line: str) -> bool:
    return bool(_SPAN.fullmatch(line))


def read_entities(source: FileSource, text: str) -> list[Entity]:
    claims, labels = [], []
    folded = text.replace("\r\n", "\n")
    for line in source.filled_lines():
        if _OTHER.match(line):
            source.note("relations skipped" if line[0] in "R*" else "events and notes skipped")
            continue
        if not (match := _SPAN.fullmatch(line)):
            raise RecordError(
                f"expected a line like 'T1<tab>LOC 0 2<tab>北京', but got {line!r:.80}."
            )
        fragments = [[*map(int, fragment.split())] for fragment in match[2].split(";")]
        # brat also cuts a span into fragments at each line break, and those are one entity.
        gaps = (slice(before[1], after[0]) for before, after in pairwise(fragments))
        if not all(text[gap] in _BREAKS or folded[gap] in _BREAKS for gap in gaps):
            source.note("discontinuous entities skipped")
            continue
        claims.append(Claim(fragments[0][0], fragments[-1][1], match[3], source.place))
        labels.append(match[1])
    places = locate(text, claims, CODE_POINTS, source)
    return [Entity(*place, label) for place, label in zip(places, labels, strict=True)]
