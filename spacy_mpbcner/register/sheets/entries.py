"""A document as the sheets take it, and a mention as a row."""

from decimal import Decimal
from typing import Any, NamedTuple

from ...core.entities import Record
from ...core.spelling import tidy
from ...documents import describe_place
from ..mentions import Mention
from .words import CHECK, in_words

MENTION_COLUMNS = (
    *("document", "label", "text", "score", "start", "end", "context", "place", "name"),
    *("row", "heading", "yuan", "amount", "amount to", "unit", "date", "date to", "vague"),
    *("unit from", "role", "source", CHECK),
)
_CONTEXT = 20


class IsoDate(str):
    """A year, a month or a day."""


SheetCell = str | int | float | Decimal | None
SheetRow = list[SheetCell]


class Entry(NamedTuple):
    """One record of the register, under the `name` that people know it by."""

    name: str
    record: Record
    mentions: list[Mention]
    #: The input's own keys.
    keys: dict[str, Any]
    #: Why parts of its file were not read.
    unread: list[str]

    def spelling(self, mention: Mention) -> str:
        return mention.written or tidy(mention.text_in(self.record.text))


def mention_row(entry: Entry, one: Mention, lang: str) -> SheetRow:
    """Under MENTION_COLUMNS."""
    text, (start, end, label, score) = entry.record.text, one.entity
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    context = " ".join(f"{before}【{text[start:end]}】{after}".split())
    value: SheetRow = [None] * 6
    if one.value and one.is_amount:
        value[:3] = one.value[:3]
    elif one.value:
        value[3:5] = (IsoDate(end) if end else None for end in one.value[:2])
    value[5] = in_words(lang, "yes") if one.is_vague else None
    return [
        *(entry.name, label, text[start:end], score, start, end, context),
        *(describe_place(one.place, lang), one.name, one.row, one.heading, one.yuan, *value),
        one.unit_from,
        *(in_words(lang, one.role), in_words(lang, one.source), in_words(lang, *one.checks)),
    ]
