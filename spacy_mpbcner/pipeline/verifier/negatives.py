"""Spans that are no entity, of the kinds that a pointer proposes in texts that it has not seen."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...core.entities import Entity, Record
from ...core.labels import label_index
from ...core.languages import reads_by_character
from ...core.partial import complete_labels, is_complete
from ...core.positions import word_edges
from ...model.engine.shown_text import ShownText
from ...model.graph.embedded import Words
from .marking import read
from .settings import VerifierBlueprint

if TYPE_CHECKING:
    from spacy.tokens import Doc

#: A span's first and last positions.
Ends = tuple[int, int]

_STEPS = (1, 1, 1, 2, 2, 3)
_WORDS_IN_A_STRAY = (1, 1, 1, 2, 2, 3, 4)
# The share of near misses that may cut a word, where an entity may.
_OFF_WORD_SHARE = 0.2


class Lesson(NamedTuple):
    """A training text on its positions.

    `gold`: each entity's ends and class. `firsts`, `lasts`: where words open and close, sorted.
    `proposed`: wrong spans that look right. `whole_words`: whether an entity never cuts a word.
    `complete`: whether every label is marked in full. If not, no span is known to be wrong.
    """

    reading: ShownText
    gold: Sequence[tuple[int, int, int]]
    firsts: Sequence[int]
    lasts: Sequence[int]
    whole_words: bool
    proposed: Sequence[Ends] = ()
    complete: bool = True


def make_lesson(
    blueprint: VerifierBlueprint, doc: "Doc", gold: Record, proposed: Iterable[Entity] = ()
) -> Lesson:
    """`proposed` are another component's spans. Those that are not gold become negatives."""
    reading = positions, ids, _ = read(blueprint, gold)
    if whole_words := not reads_by_character(doc.lang_):
        edges = word_edges(gold.text, positions)
        firsts, lasts = ([n for n, own in enumerate(edges) if own[side]] for side in (0, 1))
    else:
        [words] = Words().parse([doc])
        cuts = sorted({0, len(ids), *(bisect_left(positions.starts, one.start) for one in words)})
        firsts, lasts = cuts[:-1], [cut - 1 for cut in cuts[1:]]
    placed = {
        (own[0], own[-1], label_index(blueprint.labels, entity.label))
        for entity in gold.entities
        if (own := positions.of(entity))
    }
    others = [(own[0], own[-1]) for entity in proposed if (own := positions.of(entity))]
    complete = all(is_complete(label, complete_labels(gold.extra)) for label in blueprint.labels)
    return Lesson(reading, sorted(placed), firsts, lasts, whole_words, others, complete)


def near_miss(lesson: Lesson, chance: random.Random) -> Ends | None:
    """An entity with an end or both moved by a few words, or run on to the next entity's end."""
    if not lesson.gold:
        return None
    index = chance.randrange(len(lesson.gold))
    first, last, _ = lesson.gold[index]
    firsts, lasts = lesson.firsts, lesson.lasts
    if not lesson.whole_words and chance.random() < _OFF_WORD_SHARE:
        firsts = lasts = range(len(lesson.reading.ids))
    how = chance.choice(("first", "first", "first", "last", "last", "last", "both", "run on"))
    if how == "run on":
        next_first, next_last, _ = lesson.gold[(index + 1) % len(lesson.gold)]
        return (first, next_last) if 0 < next_first - last <= max(_STEPS) else None
    if how != "last":
        first = _move(first, firsts, chance)
    if how != "first":
        last = _move(last, lasts, chance)
    return (first, last) if first <= last else None


def stray(lesson: Lesson, chance: random.Random) -> Ends | None:
    """A few words that overlap no entity."""
    if not lesson.firsts:
        return None
    first = chance.choice(lesson.firsts)
    index = bisect_left(lesson.lasts, first) + chance.choice(_WORDS_IN_A_STRAY) - 1
    if index >= len(lesson.lasts):
        return None
    last = lesson.lasts[index]
    overlaps = any(start <= last and first <= end for start, end, _ in lesson.gold)
    return None if overlaps else (first, last)


def proposed(lesson: Lesson, chance: random.Random) -> Ends | None:
    return chance.choice(lesson.proposed) if lesson.proposed else None


_KINDS = {near_miss: 0.45, proposed: 0.45, stray: 0.1}
_TRIES_FOR_EACH = 10


def draw_negatives(
    lessons: Sequence[Lesson], count: int, chance: random.Random
) -> list[tuple[int, Ends]]:
    """Up to `count` different spans, each with its lesson's index."""
    gold = {(index, one[:2]) for index, lesson in enumerate(lessons) for one in lesson.gold}
    weights = [one.complete * (len(one.reading.ids) + 10 * len(one.gold)) for one in lessons]
    drawn: dict[tuple[int, Ends], None] = {}
    tries = count * _TRIES_FOR_EACH if any(weights) else 0
    for index in chance.choices(range(len(lessons)), weights, k=tries) if tries else ():
        [kind] = chance.choices(list(_KINDS), list(_KINDS.values()))
        ends = kind(lessons[index], chance)
        if ends is not None and (index, ends) not in gold:
            drawn[index, ends] = None
        if len(drawn) == count:
            break
    return list(drawn)


def _move(position: int, stops: Sequence[int], chance: random.Random) -> int:
    step = chance.choice(_STEPS)
    back, on = bisect_left(stops, position) - step, bisect_right(stops, position) + step - 1
    index = chance.choice((back, on))
    return stops[index] if 0 <= index < len(stops) else position
