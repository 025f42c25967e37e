"""What the chooser knows of a candidate: the words around it, its shape, place and repeats."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import count, pairwise
from math import log
from operator import itemgetter
from typing import NamedTuple

from ...core.blocks import CELL, block_at, meaning_at
from ...core.entities import Entity
from ...core.spelling import GAP, narrow
from ..mentions import SHORT_NAME, Mention
from ..values.figures import Figures
from .candidates import DATE, NAME_LABELS, TEXT, Candidate, Edges, find_candidates, sure_names
from .contests import Features
from .user_table import UserColumn

#: Features whose names hold this quote the documents, up to three characters at a time.
QUOTE = "="
_STOPS = "。;¶"
_SENTENCE_END = re.compile(f"[{_STOPS}]")
_CLAUSE_END = re.compile(f"[{_STOPS},]")
_ASIDE = re.compile(r"\([^()¶]{0,30}\)")
_QUALIFIER = re.compile(r'\([^()¶:"称]{1,20}\)')
_NEAR, _FAR = 12, 40
_FAINTEST, _MOST_REPEATS = 0.03, 20
_WHOLE = {"field", "to the end", "quoted", CELL}
_SHAPES = [(r"[A-Za-z]+", "A"), (r"\d+", "0"), (r"[^\W\dA]+", "字"), (r"\s", "")]


class Outline:
    """A text with no spaces, and with one symbol for each name, figure, date and break.

    So the words around a candidate are those that its kind of document uses, whoever it is about.
    """

    def __init__(self, text: str, symbols: Sequence[tuple[int, int, str]]) -> None:
        own = list(re.sub(r"\d", "0", narrow(text)))
        for gap in GAP.finditer(text):
            mark = "¶" if "\n" in gap[0] else "→" if "\t" in gap[0] else ""
            own[gap.start() : gap.end()] = [""] * len(gap[0])
            own[gap.start()] = mark or "¶" * (len(gap[0]) > 1)
        for start, end, symbol in symbols:
            own[start:end] = [symbol] + [""] * (end - start - 1)
        self.text, self.offsets = "".join(own), [0]
        for one in own:
            self.offsets.append(self.offsets[-1] + len(one))
        self._stops = [match.start() for match in _SENTENCE_END.finditer(self.text)]

    def before(self, offset: int) -> str:
        return self.text[max(self.offsets[offset] - _FAR, 0) : self.offsets[offset]]

    def after(self, offset: int) -> str:
        return self.text[self.offsets[offset] : self.offsets[offset] + _FAR]

    def sentence(self, offset: int) -> int:
        return bisect_right(self._stops, self.offsets[offset] - 1)


class Spot(NamedTuple):
    """Under no heading, `table` and `column` are 0, and `line` is its sentence, not its row."""

    table: int
    column: int
    line: int
    sentence: int


class Evidence:
    """A document's candidates, and their features."""

    def __init__(
        self,
        figures: Figures,
        entities: Sequence[Entity],
        edges: Edges,
        ruled: Sequence[Mention] = (),
    ) -> None:
        self.figures, self.text = figures, figures.text
        self.candidates = find_candidates(figures, entities, edges, ruled)
        #: Candidates that would fill a cell alike have the same number here.
        numbers: dict[object, int] = {}
        self.alike = {
            one: numbers.setdefault(one.identity, len(numbers)) for one in self.candidates
        }
        self._alike: dict[int, list[Candidate]] = defaultdict(list)
        for one in self.candidates:
            self._alike[self.alike[one]].append(one)
        self._best_scores = {number: _best(own) for number, own in self._alike.items()}
        self._names = sure_names(entities)
        symbols = [(one.start, one.end, _symbol(one)) for one in self.candidates]
        symbols = [one for one in symbols if one[2]]
        self.outline = Outline(self.text, symbols + [(*one[:2], "§") for one in self._names])
        self._inside_names = {at for one in self._names for at in range(one.start + 1, one.end)}
        counters: dict[str, Iterator[int]] = defaultdict(count)
        self._ranks = {own[0]: next(counters[_symbol(own[0])]) for own in self._alike.values()}
        self._at_edges: dict[tuple[str, int, str], float] = defaultdict(float)
        for start, end, label, score in entities:
            for key in (("start", start, label), ("end", end, label)):
                self._at_edges[key] = max(self._at_edges[key], score or 1)
        wholes = [one for one in self.candidates if not one.sources.isdisjoint(_WHOLE)]
        self._inside_wholes = {at for one in wholes for at in range(one.start + 1, one.end)}
        self._elsewhere: dict[int, Features] = {}
        self._extremes = _extremes(self.candidates)
        self._common: dict[Candidate, tuple[dict[str, float], tuple[str, str, str]]] = {}

    def spot(self, one: Candidate) -> Spot:
        block, sentence = block_at(self.figures.blocks, one.start), self.outline.sentence(one.start)
        if block and block.meaning.headings:
            return Spot(block.table, block.column, block.row, sentence)
        return Spot(0, 0, sentence, sentence)

    def features(
        self, column: UserColumn, kinds: Collection[str], columns: Sequence[UserColumn]
    ) -> Iterator[tuple[Candidate, Features]]:
        """Of the candidates of those kinds, for one of the `columns`."""
        name, others = column.words, tuple(one.words for one in columns if one != column)
        for one in self.candidates:
            if not one.kinds.isdisjoint(kinds):
                if one not in self._common:
                    self._common[one] = dict(self._common_features(one)), self._naming_words(one)
                common, words = self._common[one]
                own = *self._model_features(one, column.name), *_naming(name, others, *words)
                yield one, common | {key: value for key, value in own if value}

    def _model_features(self, one: Candidate, column: str) -> Iterator[tuple[str, float]]:
        others = (s for label, s in one.scores.items() if label not in (column, *NAME_LABELS))
        yield "model", _strength(one.scores.get(column, 0))
        yield "model elsewhere", _strength(self._best_scores[self.alike[one]].get(column, 0))
        yield "model for another", _strength(max(others, default=0))
        if one.kinds == {TEXT}:
            for edge, at in (("start", one.start), ("end", one.end)):
                yield f"model's {edge}", _strength(self._at_edges.get((edge, at, column), 0))

    def _naming_words(self, one: Candidate) -> tuple[str, str, str]:
        """Where a column's name may stand: its key, and the words before and after it."""
        meaning = meaning_at(self.figures.blocks, one.start)
        before, after = self.outline.before(one.start), self.outline.after(one.end)
        key = meaning.key + "".join(meaning.headings)
        return key, _ASIDE.sub("", before), _CLAUSE_END.split(_ASIDE.sub("", after))[0][:_NEAR]

    def _common_features(self, one: Candidate) -> Iterator[tuple[str, float]]:
        alike = self._alike[self.alike[one]]
        yield "bias", 1
        yield "repeats", log(len(alike))
        yield "position", one.start / len(self.text)
        yield "first of its repeats", float(one is alike[0])
        yield f"rank {min(self._ranks[alike[0]], 3)}", 1
        yield from ((name, 1) for name in self._extremes.get(one.identity, ()))
        for label in NAME_LABELS:
            yield label, _strength(self._best_scores[self.alike[one]].get(label, 0))
        yield from ((f"from {source}", 1) for source in sorted(one.sources))
        yield from ((name, 1) for name in self._shape(one))
        yield from self._words_around(one)
        yield from self._meaning(one)
        yield from self._of_all_places(self.alike[one]).items()

    def _of_all_places(self, number: int) -> Features:
        """What stands at any place of a text counts for all, as 董事会 after a signature does."""
        if number not in self._elsewhere:
            alike = self._alike[number]
            found = {"whole somewhere": float(any(one.sources & _WHOLE for one in alike))}
            for one in alike[:_MOST_REPEATS]:
                before, after = self.outline.before(one.start), self.outline.after(one.end)
                found[f"ever before{QUOTE}{before[-2:]}"] = 0.5
                found[f"ever after{QUOTE}{after[:2]}"] = 0.5
                if SHORT_NAME in one.sources and one.end - one.start <= 3:
                    found[f"called{QUOTE}{self.text[one.start : one.end]}"] = 1
            self._elsewhere[number] = found
        return self._elsewhere[number]

    def _shape(self, one: Candidate) -> Iterator[str]:
        words = narrow(self.text[one.start : one.end])
        if one.kinds != {TEXT}:
            yield "is date" if DATE in one.kinds else "is figure"
            yield f"unit {one.value.unit}" if one.value else "no value"
            if one.value and isinstance(one.value.value, str):
                yield f"date of {len(one.value.value)}"
            elif one.value:
                yield f"magnitude {one.value.value.adjusted() // 2}"  # type: ignore[union-attr]
            if TEXT not in one.kinds:
                return
        yield f"length {len(one.name).bit_length()}"
        shape = words
        for pattern, symbol in _SHAPES:
            shape = re.sub(pattern, symbol, shape)
        yield f"shape {shape[:4]}"
        masked = re.sub(r"\d", "0", narrow(one.name))
        yield from (f"ends{QUOTE}{masked[-size:]}" for size in (1, 2))
        yield f"begins{QUOTE}{masked[:1]}"
        if {one.start, one.end} & self._inside_names:
            yield "cuts a name"
        if one.sources.isdisjoint(_WHOLE) and {one.start, one.end} & self._inside_wholes:
            yield "part of a field"
        if _QUALIFIER.match(self.outline.after(one.end)):
            yield "cut before a bracket"
        if re.search(r"[。;,:\t\n]", words):
            yield "several clauses"
        if words.count("(") != words.count(")") or words.count("《") != words.count("》"):
            yield "open bracket"

    def _words_around(self, one: Candidate) -> Iterator[tuple[str, float]]:
        before, after = self.outline.before(one.start), self.outline.after(one.end)
        for size in (1, 2, 3):
            yield f"just before{QUOTE}{before[-size:]}", 0.6
            yield f"just after{QUOTE}{after[:size]}", 0.6
        yield from _pairs("before", _last_clause(before), 0.7)
        yield from _pairs("after", _CLAUSE_END.split(after)[0][:_NEAR], 0.5)
        yield from _pairs("earlier", before, 0.5)
        yield from _pairs("later", _SENTENCE_END.split(after)[0], 0.3)
        if TEXT in one.kinds:
            length = self.outline.offsets[one.end] - self.outline.offsets[one.start]
            yield from _pairs("inside", self.outline.after(one.start)[:length], 0.3)

    def _meaning(self, one: Candidate) -> Iterator[tuple[str, float]]:
        meaning = meaning_at(self.figures.blocks, one.start)
        if meaning.role:
            yield f"role {meaning.role}", 1
        if meaning.holds:
            yield f"holds {meaning.holds}", 1
        for name, words, weight in (
            ("key", meaning.key + "".join(meaning.headings), 1.1),
            ("row", meaning.row_name, 0.3),
            ("section", "".join(meaning.section[-1:]), 0.5),
        ):
            yield from _pairs(name, re.sub(r"[\d\s]", "", narrow(words))[:_FAR], weight)


def _symbol(one: Candidate) -> str:
    if TEXT in one.kinds:
        return ""
    unit = one.value and one.value.unit
    return "◷" if DATE in one.kinds else {"%": "%", "CNY": "¥"}.get(unit or "", "#")


def _extremes(candidates: Sequence[Candidate]) -> dict[object, list[str]]:
    """The greatest and the least of the dates, and of the figures in each unit."""
    by_unit, found = defaultdict(list), defaultdict(list)
    for one in candidates:
        if one.value:
            by_unit[one.kinds, one.value.unit].append((one.value.value, one.identity))
    for own in by_unit.values():
        for name, pick in (("greatest", max), ("least", min)):
            found[pick(own, key=itemgetter(0))[1]].append(name)
    return found


def _best(candidates: Sequence[Candidate]) -> dict[str, float]:
    return dict(sorted(pair for one in candidates for pair in one.scores.items()))


def _strength(score: float) -> float:
    """0 for a span that the model did not give, and about 1 for a score of a half."""
    score = min(max(score, _FAINTEST), 0.995)
    return log(score / (1 - score) * (1 - _FAINTEST) / _FAINTEST) / 3.5


def _last_clause(words: str) -> str:
    return _CLAUSE_END.split(words.rstrip("¶"))[-1][-_NEAR:]


def _pairs(name: str, words: str, weight: float) -> Iterator[tuple[str, float]]:
    return ((f"{name}{QUOTE}{first}{second}", weight) for first, second in pairwise(words))


def _naming(
    name: str, others: Sequence[str], key: str, before: str, after: str
) -> Iterator[tuple[str, float]]:
    clause = _last_clause(before)
    own = _likeness(name, key + clause)
    yield "key is the name", _likeness(name, key)
    yield "name before", _likeness(name, clause)
    yield "name earlier", _likeness(name, before[-30:])
    yield "name after", _likeness(name, after)
    yield "name of another", max([own, *(_likeness(one, key + clause) for one in others)]) - own
    yield "key of something else", bool(key) and own < 0.2


@lru_cache(4096)
def _likeness(name: str, words: str) -> float:
    """The share of the name's characters, and of its pairs of them, that stand in `words`."""
    pieces = [*name, *map("".join, pairwise(name))]
    return sum(piece in words for piece in pieces) / len(pieces)
