"""A web page of texts and their entities, for reading."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial

from ....core.entities import Record
from ....view.pages import passages, render
from ...sink import Sink
from .findings import Finding, findings_of
from .sheets import CHECK, say

_COLUMNS = ("name", "label", "value", "unit", "vague", CHECK)
# A passage, the doubts of its entities, and the rows of the table below it.
_Part = tuple[Record, dict[tuple[int, int, str], str], list[list[str]]]


def write(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    lang = sink.options.headers
    named = ((record.name(sink.count), _parts(record, lang)) for record in records)
    head = map(partial(say, lang), _COLUMNS)
    return render("records.html", records=named, head=[*head], lang=sink.options.lang)


def _parts(record: Record, lang: str) -> Iterator[_Part]:
    findings, offset = {one.entity.key: one for one in findings_of(record)}, 0
    for passage in passages(record):
        own = {
            one.key: findings[offset + one.start, offset + one.end, one.label]
            for one in passage.entities
        }
        doubts = {key: say(lang, *one.doubts) for key, one in own.items() if one.doubts}
        yield passage, doubts, [_row(one, lang) for one in own.values() if one.value or one.doubts]
        offset += len(passage.text)


def _row(one: Finding, lang: str) -> list[str]:
    ends = [end for end in one.value[:2] if end is not None] if one.value else []
    value = " ~ ".join(f"{end.normalize():,f}" if isinstance(end, Decimal) else end for end in ends)
    unit, vague = one.value and one.value.unit, say(lang, "yes") if one.is_vague else ""
    return [one.name, one.entity.label, value, unit or "", vague, say(lang, *one.doubts)]
