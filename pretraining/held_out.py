"""Score a start, from the labels' names alone, on the schemes that it never saw."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from statistics import mean
from typing import NamedTuple

import torch

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.overlaps import NESTED_ACROSS_LABELS, resolve_overlaps

from .lessons import Lesson
from .rewriting import as_form
from .schemes import HELD_OUT, HELD_OUT_SOURCES, Scheme
from .student import Student

OFFSETS = (-1, -0.5, 0, 0.5, 1, 1.5, 2)
_MOST_TEXTS, _MOST_LABELS, _FORMS = 200, 14, 20
_CANDIDATES = 5  # For each gold entity.


class Score(NamedTuple):
    """`parts`: the mean F1 of each group of schemes at the best `offset`. `f1` is their mean."""

    f1: float
    offset: float
    parts: dict[str, float]


class HeldOut:
    """Real sources that people labelled, written passages, and those passages as forms."""

    def __init__(self, schemes: Mapping[str, Scheme]) -> None:
        chance = random.Random(0)
        self._groups: dict[str, list[Lesson]] = {}
        for scheme in (schemes[name] for name in HELD_OUT if name in schemes):
            records = chance.sample(scheme.records, min(len(scheme.records), _MOST_TEXTS))
            groups = {"real" if scheme.name in HELD_OUT_SOURCES else "written": records}
            if "written" in groups:
                groups["forms"] = [as_form(scheme, one, chance) for one in records[:_FORMS]]
            for group, own in groups.items():
                self._groups.setdefault(group, []).append(_lesson(scheme, own))

    def score(self, student: Student) -> Score:
        scores = {
            group: [_f1_by_offset(student, lesson) for lesson in lessons]
            for group, lessons in self._groups.items()
        }
        by_offset = [
            {group: mean(one[offset] for one in own) for group, own in scores.items()}
            for offset in OFFSETS
        ]
        pairs = zip(OFFSETS, by_offset, strict=True)
        return max(Score(mean(parts.values()), offset, parts) for offset, parts in pairs)


def _lesson(scheme: Scheme, records: Sequence[Record]) -> Lesson:
    counts = Counter(one.label for record in records for one in record.entities)
    known = (label for label, _ in counts.most_common() if label in scheme.words)
    words = {label: scheme.words[label][0] for label in sorted(islice(known, _MOST_LABELS))}
    marked = [Record(r.text, [one for one in r.entities if one.label in words]) for r in records]
    return Lesson(marked, words)


@torch.no_grad()
def _f1_by_offset(student: Student, lesson: Lesson) -> dict[float, float]:
    """On the batch's positions, and without the mending of numbers that a pipeline adds."""
    batch = student.network.eval().take(student.stack([lesson]))
    _, logits, answered = student.point(batch)
    # Early in a run nearly every span is likely, and sorting them out would take minutes.
    best = logits.masked_fill(~answered, -torch.inf).flatten().topk(_CANDIDATES * len(batch.gold))
    is_likely = answered & (logits >= best.values[-1].clamp(min=-max(OFFSETS)))
    places, scores = is_likely.nonzero().tolist(), logits[is_likely].tolist()
    candidates = [
        Entity(first, first + extent + 1, str(label), score)
        for (first, label, extent), score in zip(places, scores, strict=True)
    ]
    # A better span is never dropped for a worse one, so one pass serves every offset.
    found = resolve_overlaps(candidates, {NESTED_ACROSS_LABELS})
    gold = {(first, last + 1, str(label)) for first, last, label in batch.gold.tolist()}
    kept = {offset: {one.key for one in found if one.score > -offset} for offset in OFFSETS}
    return {offset: 2 * len(own & gold) / (len(own) + len(gold)) for offset, own in kept.items()}
