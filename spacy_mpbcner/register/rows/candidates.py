"""All that might fill a cell: the model's spans, figures, dates, codes, fields and whole cells."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

from ...core.entities import Entity
from ...core.matching import Matcher, is_whole
from ...core.overlaps import resolve_overlaps
from ...core.spelling import fold, narrow, tidy
from ..marking.steps import find_mentions
from ..mentions import RULE, SHORT_NAME, Mention
from ..values.alone import value_of
from ..values.figures import Figures
from ..values.value import Value
from .scoring import plain

#: The model is asked for these beside the columns, since it knows their edges best.
NAME_LABELS = ("ORG", "PER")
FIGURE, DATE, TEXT = "figure", "date", "text"
#: In characters. No longer text is a candidate.
LONGEST_ANSWER = 200

_SURE_NAME, _PIECE = 0.4, 0.3
# The texts that these patterns read have been through `narrow`.
_CLAUSE_END = re.compile(r"[。;,!?\t\n]|\s\s")
_PAUSE = re.compile(r'[。;,!?\t\n》"]|\s\s')
_REMARK = re.compile(r" ?\([^()\t\n:]{1,30}\)")
_BARE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_CODE = re.compile(r"[A-Za-z\d](?:[-−–—/_.]?(?:[A-Za-z\d]|[(\[][A-Za-z\d]+[)\]])){3,}+")
_NUMBERED = re.compile(r"[(\[] ?\d{4} ?[)\]] ?第? ?[-A-Za-z\d]+ ?号?")
_QUOTED = re.compile(r'"([^"\t]+)"|《([^《》\t]+)》')
_AFTER_COLON = re.compile(r"(?<=:)(?=\s*([^\s。;][^。;\t\n]*?)(?:[。;\t\n]|\s\s|\Z))")
_WITHIN_FIELD = re.compile(r"[,(]| (?=\D)")
_CLAUSE_START = re.compile(r'[。;,:!?\t\n"《)]\s*|\s\s+|\A')
_MOST_STARTS = 8


class Edges(NamedTuple):
    """The columns of long names, and what several of their answers follow, end in and precede."""

    columns: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


@dataclass(eq=False)
class Candidate:
    start: int
    end: int
    #: In full, where the document defines it as a short name.
    name: str
    kinds: frozenset[str] = frozenset([TEXT])
    value: Value | None = None
    #: What proposed it, and the model's score for each label.
    sources: set[str] = field(default_factory=set)
    scores: dict[str, float] = field(default_factory=dict)

    @property
    def identity(self) -> object:
        """Equal for the candidates that would fill a cell alike."""
        return self.value[:3] if self.value else plain(self.name)


def find_candidates(
    figures: Figures, entities: Sequence[Entity], edges: Edges, ruled: Sequence[Mention] = ()
) -> list[Candidate]:
    """In reading order. `ruled` is what the user's rules mark."""
    text, narrowed = figures.text, narrow(figures.text)
    valued = sorted([*_sums(figures), *_dates(figures)], key=lambda one: one.start)
    found = {(one.start, one.end): one for one in valued}

    def offer(start: int, end: int, source: str) -> Candidate | None:
        words = text[start:end]
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
        if (start, end) not in found:
            if not (0 < end - start <= LONGEST_ANSWER and is_whole(text, start, end)):
                return None
            if _overlapping(valued, start, end) and value_of(words):
                return None
            found[start, end] = Candidate(start, end, tidy(words))
        found[start, end].sources.add(source)
        return found[start, end]

    for start, end, label, score in entities:
        touched = [one for one in _overlapping(valued, start, end) if _is_most(one, start, end)]
        for own in filter(None, [offer(start, end, "model"), *touched]):
            own.scores[label] = max(own.scores.get(label, 0), score or 1)
    names = sure_names(entities)
    for mention in find_mentions(figures, [_up_to_definition(narrowed, one) for one in names]):
        is_short = mention.source == SHORT_NAME or mention.name != mention.text_in(text)
        if one := offer(*mention.entity[:2], "name"):
            one.scores.setdefault(mention.entity.label, mention.entity.score or 1)
            if is_short and plain(mention.name) != plain(one.name):
                one.name = mention.name
                one.sources.add(SHORT_NAME)
    for mention in ruled:
        if one := offer(*mention.entity[:2], RULE):
            one.name, one.scores[mention.entity.label] = mention.name, 1
    for name, following in zip_longest(names, names[1:]):
        # A branch or a legal form is often cut off, as in 青岚投资中心（有限合伙）.
        if remark := _REMARK.match(narrowed, name.end):
            offer(name.start, remark.end(), "name and remark")
        if following and following.start == name.end:
            offer(name.start, following.end, "two names")
    for start, end, source in _by_form(figures, narrowed):
        offer(start, end, source)
    for start, end in _by_edges(narrowed, entities, edges):
        offer(start, end, "edges")
    sure = (one for one in found.values() if max(one.scores.values(), default=0) >= _SURE_NAME)
    repeated = {fold(text[one.start : one.end]) for one in sure if one.kinds == {TEXT}}
    for start, end, _ in Matcher(key for key in repeated if len(key) > 1).find(text):
        if (start, end) not in found:
            offer(start, end, "repeat")
    return sorted(found.values(), key=lambda one: (one.start, -one.end))


def sure_names(entities: Iterable[Entity]) -> list[Entity]:
    """Organisations and people, none inside another."""
    names = (one for one in entities if one.label in NAME_LABELS)
    return resolve_overlaps((one for one in names if (one.score or 1) >= _SURE_NAME), ())


def _up_to_definition(text: str, name: Entity) -> Entity:
    """Of two brackets after a name, the first belongs to it: 青岚中心（有限合伙）（下称“青岚”）."""
    remark = _REMARK.match(text, name.end)
    return name._replace(end=remark.end()) if remark and _REMARK.match(text, remark.end()) else name


def _overlapping(valued: list[Candidate], start: int, end: int) -> list[Candidate]:
    first = bisect_right(valued, start, key=lambda one: one.end)
    return valued[first : bisect_left(valued, end, key=lambda one: one.start)]


def _is_most(figure: Candidate, start: int, end: int) -> bool:
    """Whether the figure is most of the span, or one end of a range that is."""
    shared = min(figure.end, end) - max(figure.start, start)
    return shared * (3 if DATE in figure.kinds else 2) >= end - start


def _sums(figures: Figures) -> Iterator[Candidate]:
    flat = figures.flat
    for written in figures.found[0]:
        start, end, value = written.sum.start, written.sum.end, written.value
        words = flat.text[start:end]
        if not (value or written.doubt) and _BARE.fullmatch(words) and not re.match(r"0\d", words):
            value = Value(Decimal(words.replace(",", "")))
        if value or written.doubt:
            kinds = frozenset([FIGURE, TEXT] if words.isdigit() else [FIGURE])
            yield _valued(figures, start, end, kinds, value)


def _dates(figures: Figures) -> Iterator[Candidate]:
    """Each end of a range is a date of its own."""
    for match in figures.found[1]:
        first = figures.date_between(match.start(), match.end("first"))
        yield _valued(figures, *match.span("first"), frozenset([DATE]), first)
        if match["last"]:
            whole = figures.date_between(match.start(), match.end("last"))
            last = Value(whole.to) if whole and whole.to else None
            last = last or figures.date_between(*match.span("last"))
            yield _valued(figures, *match.span("last"), frozenset([DATE]), last)


def _valued(
    figures: Figures, start: int, end: int, kinds: frozenset[str], value: Value | None
) -> Candidate:
    start, end = figures.flat.to_original(start), figures.flat.to_original(end - 1) + 1
    return Candidate(start, end, tidy(figures.text[start:end]), kinds, value)


def _by_form(figures: Figures, text: str) -> Iterator[tuple[int, int, str]]:
    for block in figures.blocks:
        yield block.start, block.end, block.kind
        for one in block.meaning.fields:
            yield block.start + one.start, block.start + one.end, "field"
    for match in _CODE.finditer(text):
        yield *match.span(), "code"
        if text.startswith("号", match.end()):
            yield match.start(), match.end() + 1, "code"
    for match in _NUMBERED.finditer(text):
        # The office's letters stand before the year, as in 青财采〔2023〕12号.
        letters = re.search(r"\w{0,10}\Z", text[max(match.start() - 10, 0) : match.start()])
        yield match.start() - len(letters[0] if letters else ""), match.end(), "code"
    for match in _QUOTED.finditer(text):
        yield *match.span(match.lastindex or 0), "quoted"
    for match in _AFTER_COLON.finditer(text):
        start, end = match.span(1)
        if ":" not in match[1]:
            yield start, end, "to the end"
        cut = _WITHIN_FIELD.search(text, start + 1, end)
        if cut and ":" not in text[start : cut.start()]:
            yield start, cut.start(), "to a pause"


def _by_edges(text: str, entities: Sequence[Entity], edges: Edges) -> Iterator[tuple[int, int]]:
    """The model cuts a long name into pieces, so likely starts are tried with likely ends."""
    pieces = [one for one in entities if one.label in edges.columns and (one.score or 1) >= _PIECE]
    if not edges.columns:
        return
    starts = {match.end() for match in _CLAUSE_START.finditer(text)}
    starts |= {one.start for one in (*pieces, *sure_names(entities))}
    starts |= {end for _, end in _found(text, edges.before)}
    ends = {one.end for one in pieces} | {end for _, end in _found(text, edges.endings)}
    ends |= {start for start, _ in _found(text, edges.after)}
    ends |= {match.end() for end in ends if (match := _REMARK.match(text, end))}
    stops, ordered = [0, *(match.end() for match in _CLAUSE_END.finditer(text))], sorted(starts)
    pauses = [*(match.start() for match in _PAUSE.finditer(text)), len(text)]
    ends |= {pauses[bisect_left(pauses, one.end)] for one in pieces}
    for end in sorted(ends):
        floor = stops[bisect_right(stops, end - 1) - 1]
        own = ordered[bisect_left(ordered, floor) : bisect_left(ordered, end - 3)]
        yield from ((start, end) for start in own[-_MOST_STARTS:])


def _found(text: str, words: Iterable[str]) -> Iterator[tuple[int, int]]:
    return (match.span() for one in words for match in re.finditer(re.escape(one), text))
