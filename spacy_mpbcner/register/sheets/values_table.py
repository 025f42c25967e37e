"""The values and reasons that a web page lists under each passage."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from ...core.entities import Record
from ..mentions import Mention
from .entries import Entry
from .words import CHECK, in_words

_COLUMNS = ("name", "label", "value", "unit", "vague", "row", "heading", "unit from", "role", CHECK)


def values_head(lang: str) -> list[str]:
    return [in_words(lang, column) for column in _COLUMNS]


def passages_with_values(
    entry: Entry, passages: Iterable[Record], lang: str
) -> Iterator[tuple[Record, dict[tuple[int, int, str], str], list[list[str]]]]:
    """Each of the entry's passages, the reasons to check its entities, and its table's rows."""
    mentions, offset = {one.entity.key: one for one in entry.mentions}, 0
    for passage in passages:
        own = {
            one.key: mentions[offset + one.start, offset + one.end, one.label]
            for one in passage.entities
        }
        checks = {key: in_words(lang, *one.checks) for key, one in own.items() if one.checks}
        yield passage, checks, [_row(one, lang) for one in own.values() if one.value or one.checks]
        offset += len(passage.text)


def _row(one: Mention, lang: str) -> list[str]:
    ends = [end for end in one.value[:2] if end is not None] if one.value else []
    value = " ~ ".join(f"{end.normalize():,f}" if isinstance(end, Decimal) else end for end in ends)
    unit, vague = one.value and one.value.unit, in_words(lang, "yes") if one.is_vague else ""
    return [
        *(one.name, one.entity.label, value, unit or "", vague),
        *(
            one.row,
            one.heading,
            one.unit_from,
            in_words(lang, one.role),
            in_words(lang, *one.checks),
        ),
    ]
