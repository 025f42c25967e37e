"""What a pipeline made of labelled texts, to be scored at any threshold."""

from collections.abc import Iterable
from typing import NamedTuple

from .entities import Entity, Record
from .messages import Message
from .partial import complete_labels, judgeable
from .scoring import Scores


class Outcome(NamedTuple):
    gold: Record
    candidates: list[Entity]

    def predicted(self, threshold: float) -> list[Entity]:
        """Those that a partly labelled text cannot judge are left out."""
        complete = complete_labels(self.gold.extra)
        return judgeable(self.passing(threshold), self.gold.entities, complete)

    def passing(self, threshold: float) -> list[Entity]:
        return [one for one in self.candidates if one.score is None or one.score >= threshold]


def score_outcomes(outcomes: Iterable[Outcome], threshold: float) -> Scores:
    scores = Scores()
    for outcome in outcomes:
        scores.add(outcome.gold.entities, outcome.predicted(threshold))
    return scores


def describe_unjudged(outcomes: Iterable[Outcome], threshold: float) -> Message | None:
    count = sum(len(one.passing(threshold)) - len(one.predicted(threshold)) for one in outcomes)
    if not count:
        return None
    return Message("core:unjudged", count=count)
