"""brat's standoff: a `.txt` document, with its spans in an `.ann` file beside it."""

import re
from itertools import pairwise

from ....core.entities import Entity
from ...source import FileSource, RecordError
from ..offsets import Claim, locate

_NUMBERS = r"[0-9]{1,9} [0-9]{1,9}"
SPAN = re.compile(rf"T\S+[ \t]+(\S+)[ \t]+({_NUMBERS}(?:;{_NUMBERS})*)(?:\t| +)(.*)")
_OTHER = re.compile(r"([REAMN#][0-9]+|\*)\s")


def read_entities(source: FileSource, text: str) -> list[Entity]:
    claims: list[Claim] = []
    folded = text.replace("\r\n", "\n")
    unquoted = 0  # How much of the last span its line left out, by ending at a line break.
    for line in source.filled_lines():
        if match := SPAN.fullmatch(line):
            fragments = sorted([*map(int, one.split())] for one in match[2].split(";"))
            # brat cuts a span into fragments at each line break, and those are one entity.
            gaps = (slice(before[1], after[0]) for before, after in pairwise(fragments))
            if any(text[gap].strip() and folded[gap].strip() for gap in gaps):
                source.note("formats:discontinuous_skipped")
                continue
            entity = Entity(fragments[0][0], fragments[-1][1], match[1])
            claims.append(Claim(entity, match[3], source.place))
            unquoted = entity.end - entity.start - len(match[3])
        elif _OTHER.match(line):
            source.note(
                "formats:relations_skipped"
                if line[0] in "R*"
                else "formats:events_and_notes_skipped"
            )
        elif len(line) < unquoted:
            claims[-1] = claims[-1]._replace(text=f"{claims[-1].text}\n{line}")
            unquoted -= len(line)
        else:
            raise RecordError("formats:bad_brat_line", line=line)
    return locate(text, claims, source)
