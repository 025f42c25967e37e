"""Exact-match precision, recall and F1 on character offsets."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .entities import Entity, inner_entities
from .partial import Complete, judgeable


@dataclass
class Tally:
    gold: int = 0
    found: int = 0
    predicted: int = 0
    right: int = 0

    def to_dict(self) -> dict[str, float]:
        precision = self.right / self.predicted if self.predicted else 0.0
        recall = self.found / self.gold if self.gold else 0.0
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return {
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "gold": self.gold,
            "predicted": self.predicted,
        }


class Scores:
    """Micro-averaged scores: overall, by label, and for entities that lie inside another.

    Nested recall counts the gold entities inside a gold one, and nested precision the predicted
    entities inside a predicted one. So a right inner entity is found even if its outer is missed.
    """

    def __init__(self) -> None:
        self.overall = Tally()
        self.nested = Tally()
        self.by_label: dict[str, Tally] = defaultdict(Tally)

    def add(
        self, gold: Sequence[Entity], predicted: Sequence[Entity], complete: Complete = None
    ) -> None:
        """Count one text."""
        wanted = {Entity(*entity.key) for entity in gold}
        given = {Entity(*entity.key) for entity in judgeable(predicted, gold, complete)}
        inner_wanted, inner_given = inner_entities(wanted), inner_entities(given)
        for entity in wanted:
            for tally in self._tallies(entity, entity in inner_wanted):
                tally.gold += 1
                tally.found += entity in given
        for entity in given:
            for tally in self._tallies(entity, entity in inner_given):
                tally.predicted += 1
                tally.right += entity in wanted

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.overall.to_dict(),
            "nested": self.nested.to_dict(),
            "labels": {label: self.by_label[label].to_dict() for label in sorted(self.by_label)},
        }

    def _tallies(self, entity: Entity, is_inner: bool) -> list[Tally]:
        tallies = [self.overall, self.by_label[entity.label]]
        return [*tallies, self.nested] if is_inner else tallies
