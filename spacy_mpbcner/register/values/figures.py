"""The values of a text's spans. Each is read with what stands around it, and a sum counts once."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...core.blocks import CELL, Block
from ...core.entities import Entity, in_reading_order
from ...core.meaning import Holds, Meaning
from ...core.spelling import tidy
from ...documents.inferring import infer_blocks
from .alone import value_of
from .dates import read_date, read_known_date
from .expressions import find_expressions
from .flat_text import FlatText
from .numerals import NUMERAL
from .rates import is_rate
from .restatements import WrittenSum
from .sums import CAPITALS, Sum
from .value import COUNTED_ELSEWHERE, LONGEST, UNCLEAR_DATE, UNCLEAR_FIGURE, Value

_NO_NAME = re.compile(rf"\d|[{CAPITALS}].")
_FULL_YEAR = re.compile(r"(?:\d{4}|[一二][九〇○零O]..)[年./-]|(?<=民国)")
_DURATION = re.compile(r"约?.{1,3}年\D*")
# Words that a span may take in around a sum, as in 合同金额：860万元的, and still be that sum.
_MOST_BEFORE, _MOST_BEYOND, _AFTER = 12, 3, re.compile(r"[\W的]*")


class SpanValue(NamedTuple):
    """`written` is all that was read. With a `doubt`, there is no value."""

    value: Value | None
    doubt: str | None = None
    written: str = ""
    #: The spans of one sum have the same number here.
    sum: int | None = None
    is_conversion: bool = False
    #: And those of one date here.
    date: int | None = None
    holds: Holds | None = None
    #: The unit's words where they stand elsewhere, and all that stands there.
    unit_words: str = ""
    unit_from: str = ""
    is_rate: bool = False


class NamedFigure(NamedTuple):
    """A sum or a date under a heading or a key that says so."""

    start: int
    end: int
    #: Its table and column.
    column: tuple[int, int]
    meaning: Meaning


class Figures:
    """A text's sums and dates. They are found once, and with no regard to any span."""

    def __init__(self, text: str, blocks: Sequence[Block] = ()) -> None:
        self.text, self._given_blocks = text, blocks
        self._dates: dict[tuple[int, int], Value | None] = {}

    @cached_property
    def blocks(self) -> Sequence[Block]:
        return self._given_blocks or infer_blocks(self.text)

    @cached_property
    def flat(self) -> FlatText:
        return FlatText(self.text, self.blocks)

    @cached_property
    def found(self) -> tuple[list[WrittenSum], list[re.Match[str]]]:
        return find_expressions(self.flat)

    def date_between(self, start: int, end: int) -> Value | None:
        """The offsets are those of `flat`."""
        if (start, end) not in self._dates:
            read = read_known_date if self.flat.meaning_at(end - 1).holds == "date" else read_date
            self._dates[start, end] = read(self.flat.text[start:end])
        return self._dates[start, end]

    def named(self) -> Iterator[NamedFigure]:
        """Past the first of a cell or a field, one among words is a remark, as in 其中税款5万元."""
        if not any(one.meaning.holds or one.meaning.fields for one in self.blocks):
            return
        flat, (sums, dates) = self.flat, self.found
        spans = [
            *(("money", one.sum.start, one.sum.end) for one in sums if _may_be_money(one.sum)),
            *(("date", *one.span()) for one in dates if not _DURATION.fullmatch(one[0])),
        ]
        earlier = None
        for holds, start, end in spans:
            if (meaning := flat.meaning_at(start)).holds != holds:
                continue
            block = flat.block_at(start)
            if earlier != (block.start, meaning.key) or flat.stands_free(start, end):
                offsets = flat.to_original(start), flat.to_original(end - 1) + 1
                column = (block.table, block.column) if block.kind == CELL else (0, 0)
                yield NamedFigure(*offsets, column, meaning)
            earlier = block.start, meaning.key

    def read(self, entities: Sequence[Entity]) -> dict[Entity, SpanValue]:
        """For the entities that are amounts or dates. Of one sum's, the best has the value."""
        readings = _SpanReader(self, entities).read_all()
        for own in _by_sum(readings):
            for entity in own[1:]:
                if (reading := readings[entity]).value:
                    readings[entity] = reading._replace(value=None, doubt=COUNTED_ELSEWHERE)
        return readings

    def second_readings(self, entities: Sequence[Entity]) -> set[Entity]:
        """The entities that mark a sum or a date again, or a piece of it, with the same label."""
        reader = _SpanReader(self, entities)
        readings, again = reader.read_all(), set()
        kept: dict[tuple[int | None, str], Entity] = {}
        for own in _by_sum(readings):
            for entity in own:
                if not readings[entity].is_conversion:
                    kept.setdefault((readings[entity].sum, entity.label), entity)
        for entity in entities if kept else ():
            touched = reader.sums_at(entity)
            is_sum = touched and (entity in readings or reader.is_piece(entity, touched[0]))
            if is_sum and all(
                not one.is_conversion and kept.get((one.group, entity.label), entity) != entity
                for one in touched
            ):
                again.add(entity)
        dates: dict[tuple[object, ...], Entity] = {}
        for entity in _best_first(readings):
            if readings[entity].date is not None:
                same = readings[entity].date, readings[entity].value, entity.label
                if dates.setdefault(same, entity) != entity:
                    again.add(entity)
        return again


def _may_be_money(one: Sum) -> bool:
    last = one.high or one
    return last.is_money or (not last.unit and (one.is_quantity or last.figure[-1] in "万亿"))


def _best_first(readings: dict[Entity, SpanValue]) -> list[Entity]:
    """One with a value, then the surest, then the one that fits what was read best."""

    def rank(entity: Entity) -> tuple[object, ...]:
        reading = readings[entity]
        misfit = abs(entity.end - entity.start - len(reading.written))
        score = 1 if entity.score is None else entity.score
        return reading.value is None, reading.is_conversion, -score, misfit, entity.key

    return sorted(readings, key=rank)


def _by_sum(readings: dict[Entity, SpanValue]) -> Iterable[list[Entity]]:
    groups = defaultdict(list)
    for entity in _best_first(readings):
        if readings[entity].sum is not None:
            groups[readings[entity].sum].append(entity)
    return groups.values()


class _SpanReader:
    def __init__(self, figures: Figures, entities: Sequence[Entity]) -> None:
        self._figures, self._text, self._entities = figures, figures.text, entities

    @cached_property
    def _ending_at(self) -> dict[int, Entity]:
        """The longest entity that ends at each offset of the flat text."""
        return {self._edges(one)[1]: one for one in reversed(in_reading_order(self._entities))}

    def read_all(self) -> dict[Entity, SpanValue]:
        numbered = (one for one in self._entities if NUMERAL.search(self._text, *one[:2]))
        return {one: reading for one in numbered if (reading := self._read(one))}

    def sums_at(self, entity: Entity) -> list[WrittenSum]:
        (start, end), sums = self._edges(entity), self._figures.found[0]
        first = bisect_right(sums, start, key=lambda one: one.sum.end)
        return sums[first : bisect_left(sums, end, key=lambda one: one.sum.start)]

    def is_piece(self, entity: Entity, written: WrittenSum) -> bool:
        """As 港币 of 50万元港币 is, or 50万元拨. The name 三元食品 is none of 三元."""
        (start, end), whole = self._edges(entity), written.sum
        beyond = max(whole.start - start, 0) + max(end - whole.end, 0)
        return beyond <= (_MOST_BEYOND if _NO_NAME.match(whole.figure) else 0)

    def _edges(self, entity: Entity) -> tuple[int, int]:
        flat = self._figures.flat
        return flat.from_original(entity.start), flat.from_original(entity.end)

    def _read(self, entity: Entity) -> SpanValue | None:
        (start, end), dates = self._edges(entity), self._figures.found[1]
        first = bisect_right(dates, start, key=re.Match.end)
        dates = dates[first : bisect_left(dates, end, key=re.Match.start)]
        sums = [one for one in self.sums_at(entity) if one.value or one.doubt]
        if dates and not any(one.sum.is_money for one in sums):
            return self._read_date(start, end, dates)
        return self._read_sum(entity, sums) if sums else None

    def _read_date(self, start: int, end: int, dates: list[re.Match[str]]) -> SpanValue | None:
        flat, date = self._figures.flat, dates[0]
        whole = min(start, date.start()), max(end, dates[-1].end())
        # A span of just one end of a range is that date: its label may say "from" or "until".
        is_an_end = date["last"] and (
            (start == date.start("last") and date.end("last") <= end <= date.end())
            or (
                date.start() <= start <= date.start("first")
                and date.end("first") <= end < date.start("last")
                and any(at in self._ending_at for at in range(date.end("last"), date.end() + 1))
            )
        )
        for first, last in [(start, end), whole] if is_an_end else [whole]:
            if value := self._figures.date_between(first, last):
                written = tidy(flat.as_written(first, last))
                return SpanValue(value, None, written, date=date.start(), holds="date")
        is_known = flat.meaning_at(date.start()).holds == "date"
        if whole == date.span() and (is_known or _FULL_YEAR.match(flat.text, date.start("first"))):
            written = tidy(flat.as_written(*whole))
            return SpanValue(None, UNCLEAR_DATE, written, date=date.start(), holds="date")
        return None

    def _read_sum(self, entity: Entity, sums: list[WrittenSum]) -> SpanValue | None:
        flat, (start, end) = self._figures.flat, self._edges(entity)
        sums = [one for one in sums if one.sum.core[0] < end and start < one.sum.end] or sums
        found, last = sums[0], sums[-1].sum
        if start < found.sum.start or end > last.end:
            has_words = found.sum.start - start <= _MOST_BEFORE and _AFTER.fullmatch(
                flat.text[last.end : end]
            )
            is_sum = has_words and last.is_money and _NO_NAME.search(flat.text, start, end)
            if not (is_sum or value_of(self._text[entity.start : entity.end])):
                return None
        if any(one.group != found.group for one in sums):
            return SpanValue(None, UNCLEAR_FIGURE)
        value, doubt, first = found.value, found.doubt, found.sum.start
        # A name may end like the beginning of a sum, as in 付给王五三万元.
        name = self._ending_at.get(start)
        is_cut = name and name.label != entity.label and self._edges(name)[0] < first < start
        if (
            is_cut
            and flat.text[start - 1].isalpha()
            and (rest := value_of(flat.text[start : last.end]))
        ):
            if value and value[:3] != rest[:3]:
                value, doubt = None, UNCLEAR_FIGURE
            elif doubt in (None, UNCLEAR_FIGURE):
                value, doubt, first = rest, None, start
        written = tidy(flat.as_written(first, last.end)) if last.end - first <= LONGEST else ""
        own = found.sum
        holds: Holds | None = "money" if _may_be_money(own) else None
        facts = found.group, found.is_conversion, None, holds, own.unit_words, own.unit_from
        return SpanValue(
            value, doubt, written, *facts, bool(value and value.is_money and is_rate(flat, own))
        )
