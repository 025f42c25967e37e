"""Offsets that count something other than code points."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import regex

from ...core.entities import Entity
from ...core.messages import Message
from ..source import RecordError, Source
from .json_values import field, optional


class Counting(NamedTuple):
    """Each match of `unit` counts as one. With `utf16`, an emoji counts as two."""

    name: Message
    unit: str = "."
    utf16: bool = False
    first: int = 0

    def offsets(self, text: str) -> dict[int, int]:
        """Each offset that this counting can give, and the same place in code points."""
        units = regex.findall(self.unit, text, regex.DOTALL)
        widths = (1 + (self.utf16 and unit > "\uffff") for unit in units)
        theirs = accumulate(widths, initial=self.first)
        return dict(zip(theirs, accumulate(map(len, units), initial=0), strict=True))


CODE_POINTS = Counting(Message("formats:code_points"))
UTF16 = Counting(Message("formats:utf16_units"), utf16=True)
GRAPHEMES = Counting(Message("formats:graphemes"), r"\X")
_OTHERS = (
    UTF16,
    Counting(Message("formats:crlf_as_one"), r"\r\n|."),
    Counting(Message("formats:utf16_and_crlf"), r"\r\n|.", utf16=True),
    Counting(Message("formats:from_one"), first=1),
)


class Claim(NamedTuple):
    """A span as a tool gives it. `text` is None where the tool does not say."""

    entity: Entity
    text: str | None
    #: Where the span stands, if that is not where the record does.
    place: Message | str | None = None

    def misplaced(self, text: str) -> RecordError:
        start, end = self.entity[:2]
        return RecordError(
            "formats:misplaced", start=start, end=end, claimed=self.text, found=text[start:end]
        )

    def fits(self, found: str) -> bool:
        """Tools trim a span's text, and write a line break in it as a space or as \\n."""
        if self.text is None:
            return True
        spellings = (self.text, self.text.replace("\\n", ""))
        return "".join(found.split()) in ("".join(one.split()) for one in spellings)


def read_claim(span: Any, label: str, score: float | None = None) -> Claim:
    """From an object with `start`, `end` and perhaps `text`."""
    entity = Entity(field(span, "start", int), field(span, "end", int), label, score)
    return Claim(entity, optional(span, "text", str))


def recount(entities: Sequence[Entity], offsets: dict[int, int]) -> list[Entity] | None:
    """None if an entity starts or ends where the counting has no offset."""
    if not all(one.start in offsets and one.end in offsets for one in entities):
        return None
    return [one._replace(start=offsets[one.start], end=offsets[one.end]) for one in entities]


def locate(text: str, claims: Sequence[Claim], source: Source) -> list[Entity]:
    """The entities, by the first way of counting that puts every span on its own text."""
    given = [claim.entity for claim in claims]
    misfits = [
        claim
        for claim, (start, end, _, _) in zip(claims, given, strict=True)
        if not claim.fits(text[start:end]) or (claim.text and end > len(text))
    ]
    if not misfits:
        return given
    for counting in _OTHERS if all(claim.text is not None for claim in claims) else ():
        moved = recount(given, counting.offsets(text))
        if moved and all(map(Claim.fits, claims, (text[one.start : one.end] for one in moved))):
            source.note("formats:recounted", counting=counting.name)
            return moved
    source.place = misfits[0].place or source.place
    raise misfits[0].misplaced(text)
