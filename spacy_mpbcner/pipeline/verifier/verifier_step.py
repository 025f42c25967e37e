"""Read doubtful spans again, and keep, relabel or drop each."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ...core.entities import Entity, Record, in_reading_order
from ...model.engine.settings import FROM_0_TO_1, at_least, require
from .. import storage
from ..steps.span_step import SpanStep
from ..steps.step import Findings
from .explanation import Explanation, Precedent, Precedents
from .holder import VerifierHolder
from .marking import Marked
from .review import Offsets, choose_doubtful, reconsider

_OWN_DEFAULTS = {"trust": 0.2, "certain": 0.95, "budget": 1.8, "kept_mentions": 1000}


class VerifierStep(SpanStep):
    factory = VerifierHolder.factory
    defaults: ClassVar[dict[str, Any]] = SpanStep.defaults | _OWN_DEFAULTS
    trust: float
    certain: float
    budget: float
    kept_mentions: int

    def __init__(self, name: str, holder: VerifierHolder, **settings: Any) -> None:
        super().__init__(name, holder, **settings)
        self._precedents = Precedents([])

    def apply(self, batch: Sequence[Findings]) -> None:
        chosen: dict[tuple[int, Offsets], Marked] = {}
        for number, (record, _) in enumerate(batch):
            known = [one for one in record.entities if one.label in self.holder.blueprint.labels]
            marked, size = self.holder.mark(Record(record.text, known, blocks=record.blocks))
            costs = {span: own.length for span, own in marked.items()}
            allowance = self.budget * size
            spans = choose_doubtful(known, costs, certain=self.certain, allowance=allowance)
            chosen |= {(number, span): marked[span] for span in spans}
        vectors = self.holder.vectors(list(chosen.values()))
        odds = dict(zip(chosen, self.holder.odds(vectors), strict=True))
        for number, (record, _) in enumerate(batch):
            own = [odds.get((number, entity[:2])) for entity in record.entities]
            record.entities = self._decide(record.entities, own)

    def explain_all(
        self, text: str, entities: Sequence[Entity], *, nearest: int
    ) -> list[Explanation]:
        return self._precedents.explain(self.holder, text, entities, nearest)

    def _learned(self) -> dict[str, Any]:
        return super()._learned() | {"mentions": self._precedents.mentions}

    def _from_files(self, files: storage.Files) -> dict[str, Any]:
        learned = super()._from_files(files)
        self._precedents = Precedents([Precedent(*parts) for parts in learned["mentions"]])
        return learned

    def _decide(
        self, group: Sequence[Entity], odds: Sequence[dict[str, float] | None]
    ) -> list[Entity]:
        judged, foreign = [], []
        for entity, own in zip(group, odds, strict=True):
            if entity.label in self.holder.blueprint.labels:
                judged.append(reconsider(entity, own, trust=self.trust) if own else entity)
            else:
                foreign.append(entity)
        # Relabelling can make two candidates one. The better comes last, and stays.
        best = {one.key: one for one in sorted(judged, key=lambda one: one.score or 0)}
        kept = self._resolve(filter(self._passes, best.values()))
        return in_reading_order([*kept, *filter(self._passes, foreign)])

    def _passes(self, entity: Entity) -> bool:
        return entity.score is None or entity.score >= self.threshold

    def _check_settings(self) -> None:
        super()._check_settings()
        require(self, "trust", FROM_0_TO_1)
        require(self, "certain budget kept_mentions", at_least(0))
