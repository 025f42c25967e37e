"""Keep spans from cutting a number, a word or a pair of brackets, or running over a break."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence

from .blocks import Block
from .breaks import find_breaks
from .entities import Entity, Record

# Saved pipelines hold these names.
IN_NUMBER, IN_WORD = "cut number", "cut word"
HALF_A_PAIR, TWO_AMOUNTS = "lone bracket", "second amount"

#: For each label, the faults that its training entities have, and that are none for it.
Habits = Mapping[str, Sequence[str]]
# Fewer are slips, and one slip must not cost every amount its protection.
_SHARE_OF_A_HABIT = 0.05
# In characters. A longer run of digits or letters is data, and no part of an entity.
_MOST_WIDENING = 200

# What a number runs on over: a wrap with its indent, and characters that do not show.
_UNSEEN = re.compile(r"(?<![^\S\r\n])[^\S\r\n]*+[\r\n]\s*|[\xad\u200b-\u200f\u2060\ufeff]")
_CURRENCY = "[美欧港日]?[元圆]"
_GROUPED = r"\d{1,3}(?:[,， \xa0\u2009\u202f]\d{3})+(?!\d)"
# In "1.2023年", the point follows an item's number.
_DECIMAL = rf"(?:{_GROUPED}|\d+)(?:[.．](?!(?:19|20)\d\d年)\d+)*"
_DATE = r"(?:19|20)\d\d[-/]\d\d?[-/]\d\d?(?!\d)"
_DASHES = "-－−–﹣"
# A dash is no sign before a date, or after a word or another dash.
_SIGN = (
    rf"(?<![{_DASHES}—A-Za-z])[{_DASHES}]"
    rf"(?!\d+\s?[年月日]|(?:19|20)\d\d(?!\d|[\d.]{{0,9}} ?(?:[万亿]|{_CURRENCY})))[¥￥$€£]?"
)
# Accounts put a loss in brackets.
_LOSS = rf"[(（]{_DECIMAL}[)）](?=[万亿]?{_CURRENCY})"
_NUMERAL = "[一二两三四五六七八九壹贰叁肆伍陆柒捌玖]"
# Only before a currency, since names hold these characters too.
_IN_NUMERALS = (
    rf"(?={_NUMERAL}|[十拾])(?:[十拾][万亿]?)?(?:[零〇]?{_NUMERAL}[十百千万亿拾佰仟]{{1,3}}){{0,16}}"
    rf"[零〇]?{_NUMERAL}?(?:点(?:[零〇]|{_NUMERAL}){{1,8}}[万亿])?(?=[余多]?[万亿]?{_CURRENCY})"
)
_NUMBER = re.compile(
    rf"({_DATE}|{_LOSS}|(?:{_SIGN})?{_DECIMAL}(?:[千万亿]{{1,2}}零?{_DECIMAL}(?=[千万元]))*"
    rf"|{_IN_NUMERALS})(?: (?=[万亿%％]|{_CURRENCY}))?[十百千万亿余多]*(?:{_CURRENCY}|[%％])?"
)
_UNIT = re.compile(r"(?![年月日至到和与及或])\w")
_WORD = re.compile(r"[\dA-Za-zÀ-ÖØ-öø-ɏＡ-Ｚａ-ｚ]+")
_COMMA = re.compile(r"(?<=元)[,，、;；]|(?<=\d)[,，、;；](?=\s?[-－−]?\d[\d,.]{0,30}[万亿元])")
_OPENERS, _CLOSERS = "(（[［【〔《〈“「『", ")）]］】〕》〉”」』"


class Mender:
    """Judges the spans of one text."""

    def __init__(self, text: str, blocks: Sequence[Block] = ()) -> None:
        self.breaks = find_breaks(text, blocks)
        characters = list(text)
        for start, end, _ in self.breaks:
            characters[start:end] = "\0" * (end - start)  # Or a number would take it for a wrap.
        self._text = "".join(characters)
        words = [(word.start(), word.end(), word.end()) for word in _WORD.finditer(self._text)]
        self._wholes = {IN_NUMBER: _find_numbers(self._text), IN_WORD: words}

    def faults(self, entity: Entity) -> set[str]:
        start, end = entity[:2]
        first, last = (bisect_left(self.breaks, (offset,)) for offset in (start + 1, end))
        faults = {one.kind for one in self.breaks[first:last] if one.end < end}
        for offset in (start, end):
            faults.update([kind for kind in self._wholes if self._around(kind, offset)][:1])
        text = self._text[start:end]
        if _is_unpaired(text):
            faults.add(HALF_A_PAIR)
        if any(not self._around(IN_NUMBER, start + one.start()) for one in _COMMA.finditer(text)):
            faults.add(TWO_AMOUNTS)
        return faults

    def mend(self, candidates: Iterable[Entity], habits: Habits) -> list[Entity]:
        """A wrong amount is worse than none. Spans that become one keep the best score."""
        mended: dict[tuple[int, int, str], Entity] = {}
        for candidate in sorted(candidates, key=lambda one: -(one.score or 0)):
            if entity := self._mend(candidate, habits.get(candidate.label, ())):
                mended.setdefault(entity.key, entity)
        return list(mended.values())

    def _mend(self, entity: Entity, habits: Container[str]) -> Entity | None:
        """Widen a span that cuts a number, a word or a pair, and drop one with any other fault."""
        faults, longest = self.faults(entity), entity.end - entity.start + _MOST_WIDENING
        for kind in self._wholes:
            if kind in faults and kind not in habits:
                left, right = self._around(kind, entity.start), self._around(kind, entity.end)
                entity = entity._replace(start=(left or entity)[0], end=(right or entity)[1])
                if entity.end - entity.start > longest:
                    return None
                faults = self.faults(entity)
        if HALF_A_PAIR in faults and HALF_A_PAIR not in habits:
            entity = self._with_partner(entity)
            faults = self.faults(entity)
        return entity if all(fault in habits for fault in faults) else None

    def _with_partner(self, entity: Entity) -> Entity:
        """Take in the next bracket, unless the name may go on beyond it, as in 望江（上海）公司."""
        text, (start, end) = self._text, entity[:2]
        ends_here = text[start] in _OPENERS or not text[end + 1 : end + 2].isalnum()
        if ends_here and not _is_unpaired(text[start : end + 1]):
            return entity._replace(end=end + 1)
        if start and text[end - 1] in _CLOSERS and not _is_unpaired(text[start - 1 : end]):
            return entity._replace(start=start - 1)
        return entity

    def _around(self, kind: str, offset: int) -> tuple[int, int] | None:
        """The number or word that `offset` cuts."""
        wholes = self._wholes[kind]
        index = bisect_left(wholes, (offset,)) - 1
        return wholes[index][::2] if index >= 0 and offset < wholes[index][1] else None


def find_habits(sample: Iterable[Record]) -> dict[str, list[str]]:
    mentions, faulty = Counter[str](), Counter[tuple[str, str]]()
    for record in sample:
        mender = Mender(record.text, record.blocks)
        for entity in record.entities:
            mentions[entity.label] += 1
            faulty.update((entity.label, fault) for fault in mender.faults(entity))
    habits: dict[str, list[str]] = {}
    for (label, fault), count in sorted(faulty.items()):
        if count > _SHARE_OF_A_HABIT * mentions[label]:
            habits.setdefault(label, []).append(fault)
    return habits


def _find_numbers(text: str) -> list[tuple[int, int, int]]:
    """Each number's start, its end, and the end of the unit that follows."""
    unseen = {at for gap in _UNSEEN.finditer(text) for at in range(*gap.span())}
    offsets = [at for at in range(len(text)) if at not in unseen]
    seen, found, last_end = _UNSEEN.sub("", text), [], -2
    for match in _NUMBER.finditer(seen):
        # The dash of a range, as in 3万元-5万元 or 3吨-5吨, follows a number closely.
        gap, last_end = match.start() - last_end, match.end()
        is_close = not gap or (gap == 1 and _UNIT.match(seen, match.start() - 1))
        start = match.start() + bool(is_close and match[0][0] in _DASHES)
        found.append((offsets[start], offsets[match.end(1) - 1] + 1, offsets[last_end - 1] + 1))
    return found


def _is_unpaired(text: str) -> bool:
    """People close （ with ), so any kind of bracket closes any other."""
    depth = 0
    for character in text:
        depth += (character in _OPENERS) - (character in _CLOSERS)
        if depth < 0:
            return True
    return depth > 0
