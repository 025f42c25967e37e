"""The `mpbcner_verifier` component."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ...core.entities import Entity, Record, in_reading_order
from ...core.errors import MpbcnerError
from ...corpus.doc_blocks import given_blocks
from ...corpus.docs import add_ents, read_group, rewrite_group
from ...model.engine.settings import FROM_0_TO_1, at_least, require
from .. import storage
from ..component import Mpbcner
from ..scorer import MAIN_SCORE
from ..span_pipe import DEFAULTS, SpanPipe
from .bridge import VerifierBridge
from .explanation import Explanation, Precedent, Precedents
from .marking import Marked
from .negatives import Ends, make_lesson
from .review import Offsets, choose_doubtful, reconsider
from .settings import VerifierBlueprint


class MpbcnerVerifier(SpanPipe):
    """Reads a span group's doubtful spans again, and keeps, relabels or drops each."""

    bridge_type = VerifierBridge

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        spans_key: str,
        threshold: float,
        overlaps: str,
        set_ents: bool,
        trust: float,
        certain: float,
        budget: float,
        kept_mentions: int,
    ) -> None:
        self.trust, self.certain, self.budget = trust, certain, budget
        self.kept_mentions = kept_mentions
        super().__init__(nlp, name, model, spans_key, threshold, overlaps, set_ents)
        self._precedents, self._chance = Precedents([]), random.Random(0)
        self._lookalikes: dict[str, list[Ends]] = {}

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def predict(self, docs: Iterable[Doc]) -> list[list[Entity]]:
        """Each doc's entities. The docs are left as they are."""
        self._check_settings()
        groups = []
        chosen: dict[tuple[int, Offsets], Marked] = {}
        for number, doc in enumerate(docs):
            groups.append(self._candidates(doc))
            known = [one for one in groups[-1] if one.label in self.bridge.blueprint.labels]
            marked, size = self.bridge.mark(Record(doc.text, known, blocks=given_blocks(doc)))
            costs = {span: own.length for span, own in marked.items()}
            allowance = self.budget * size
            spans = choose_doubtful(known, costs, certain=self.certain, allowance=allowance)
            chosen |= {(number, span): marked[span] for span in spans}
        vectors = self.model.predict(list(chosen.values()))
        odds = dict(zip(chosen, self.bridge.odds(vectors), strict=True))
        return [
            self._decide(group, [odds.get((number, entity[:2])) for entity in group])
            for number, group in enumerate(groups)
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Sequence[Entity]]) -> None:
        for doc, entities in zip(docs, scores, strict=True):
            rewrite_group(doc, self.spans_key, entities)
            if self.set_ents:
                add_ents(doc, entities)

    def explain(self, span: Span, *, nearest: int = 3) -> Explanation:
        """Why any span of a doc is or is not an entity, whether or not it was proposed."""
        entity = Entity(span.start_char, span.end_char, span.label_)
        return self.explain_all(span.doc.text, [entity], nearest=nearest)[0]

    def explain_all(
        self, text: str, entities: Sequence[Entity], *, nearest: int
    ) -> list[Explanation]:
        return self._precedents.explain(self.bridge, text, entities, nearest)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        """The examples' labels are added to `labels`."""
        examples, records = self._start(get_examples, labels)
        import torch

        from ...model.network.encoder.pretrained import Pretrained
        from .lookalikes import find_lookalikes
        from .trainer import own_randomness

        self._chance = random.Random(torch.initial_seed())
        with own_randomness(self._chance):
            pretrained = Pretrained(self.bridge.settings, self.vocab.lang)
            blueprint = VerifierBlueprint(
                settings=self.bridge.settings,
                labels=list(self.labels),
                shape=pretrained.shape,
                vocabulary=pretrained.vocabulary,
            )
            network = self.bridge.build(blueprint)
        network.bert.start_from(pretrained.weights())
        # A repeated text would be its own nearest neighbour.
        distinct = {r.text: (one.predicted, r) for one, r in zip(examples, records, strict=True)}
        lessons = [make_lesson(blueprint, *pair) for pair in distinct.values()]
        found = find_lookalikes(network, lessons, self._chance)
        self._lookalikes = dict(zip(distinct, found, strict=True))
        self._precedents = Precedents.collect(self.bridge, records, self.kept_mentions)
        for _, other in nlp.components if nlp else ():
            if isinstance(other, Mpbcner) and other.bridge.is_warm:
                network.warm_from(other.bridge.network)

    def finish_training(self) -> None:
        super().finish_training()
        self._lookalikes = {}

    def _learn(self, examples: list[Example], gold: list[Record], drop: float) -> float:
        from .trainer import own_randomness

        self._precedents = Precedents(self._precedents.mentions)  # Their vectors go stale.
        lessons = []
        for example, record in zip(examples, gold, strict=True):
            group = example.predicted.spans.get(self.spans_key)
            proposed = read_group(group) if group else []
            lesson = make_lesson(self.bridge.blueprint, example.predicted, record, proposed)
            hard = [*lesson.proposed, *self._lookalikes.get(record.text, ())]
            lessons.append(lesson._replace(proposed=hard))
        with own_randomness(self._chance):
            return self.bridge.trainer.learn(lessons, self._chance)

    def _learned(self) -> dict[str, Any]:
        return super()._learned() | {"mentions": self._precedents.mentions}

    def _from_files(self, files: storage.Files) -> dict[str, Any]:
        learned = super()._from_files(files)
        self._precedents = Precedents([Precedent(*parts) for parts in learned["mentions"]])
        return learned

    def _candidates(self, doc: Doc) -> list[Entity]:
        if self.spans_key not in doc.spans:
            raise MpbcnerError("pipeline:nothing_to_verify", name=self.name, key=self.spans_key)
        return read_group(doc.spans[self.spans_key])

    def _decide(
        self, group: Sequence[Entity], odds: Sequence[dict[str, float] | None]
    ) -> list[Entity]:
        judged, foreign = [], []
        for entity, own in zip(group, odds, strict=True):
            if entity.label in self.bridge.blueprint.labels:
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


_OWN_DEFAULTS = {"trust": 0.2, "certain": 0.95, "budget": 1.8, "kept_mentions": 1000}
Language.factory(
    "mpbcner_verifier",
    requires=["doc.spans"],
    assigns=["doc.spans"],
    default_config=DEFAULTS | _OWN_DEFAULTS | {"model": {"@architectures": "mpbcner.Verifier.v1"}},
    default_score_weights={MAIN_SCORE: 1.0},
    func=MpbcnerVerifier,
)
