"""What a pipeline made of labelled texts, to be scored at any threshold."""

from collections.abc import Iterable
from typing import NamedTuple

from .entities import Entity, Record
from .partial import complete_labels, judgeable
from .scoring import Scores


class Outcome(NamedTuple):
    gold: Record
    candidates: list[Entity]

    def predicted(self, threshold: float) -> list[Entity]:
        """Those that a partly labelled text cannot judge are left out."""
        kept = [one for one in self.candidates if one.score is None or one.score >= threshold]
        return judgeable(kept, self.gold.entities, complete_labels(self.gold.extra))


def score_outcomes(outcomes: Iterable[Outcome], threshold: float) -> Scores:
    scores = Scores()
    for outcome in outcomes:
        scores.add(outcome.gold.entities, outcome.predicted(threshold))
    return scores
