"""The `mpbcner_verifier` component."""

import random
from collections.abc import Callable, Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ...core.entities import Entity, Record
from ...core.errors import MpbcnerError
from ...corpus.docs import add_ents, read_group, rewrite_group
from ..component import Mpbcner
from ..doc_findings import findings_of
from ..scorer import MAIN_SCORE
from ..span_pipe import SpanPipe
from ..steps.step import Findings
from .explanation import Explanation, Precedents
from .negatives import Ends, make_lesson
from .settings import VerifierBlueprint
from .verifier_step import VerifierStep


class MpbcnerVerifier(SpanPipe, VerifierStep):
    """Reads a span group's doubtful spans again, and keeps, relabels or drops each."""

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
        shared = {"spans_key": spans_key, "threshold": threshold, "overlaps": overlaps}
        own = {"trust": trust, "certain": certain, "budget": budget, "kept_mentions": kept_mentions}
        super().__init__(nlp, name, model, set_ents=set_ents, **shared, **own)
        self._chance = random.Random(0)
        self._lookalikes: dict[str, list[Ends]] = {}

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def predict(self, docs: Iterable[Doc]) -> list[list[Entity]]:
        """Each doc's entities. The docs are left as they are."""
        self._check_settings()
        self.apply(batch := [*map(self._findings_of, docs)])
        return [findings.record.entities for findings in batch]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Sequence[Entity]]) -> None:
        for doc, entities in zip(docs, scores, strict=True):
            rewrite_group(doc, self.spans_key, entities)
            if self.set_ents:
                add_ents(doc, entities)

    def explain(self, span: Span, *, nearest: int = 3) -> Explanation:
        """Why any span of a doc is or is not an entity, whether or not it was proposed."""
        entity = Entity(span.start_char, span.end_char, span.label_)
        return self.explain_all(span.doc.text, [entity], nearest=nearest)[0]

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
            pretrained = Pretrained(self.holder.settings, self.vocab.lang)
            blueprint = VerifierBlueprint(
                settings=self.holder.settings,
                labels=list(self.labels),
                shape=pretrained.shape,
                vocabulary=pretrained.vocabulary,
            )
            network = self.holder.build(blueprint)
        network.bert.start_from(pretrained.weights())
        # A repeated text would be its own nearest neighbour.
        distinct = {r.text: (one.predicted, r) for one, r in zip(examples, records, strict=True)}
        lessons = [make_lesson(blueprint, *pair) for pair in distinct.values()]
        found = find_lookalikes(network, lessons, self._chance)
        self._lookalikes = dict(zip(distinct, found, strict=True))
        self._precedents = Precedents.collect(self.holder, records, self.kept_mentions)
        for _, other in nlp.components if nlp else ():
            if isinstance(other, Mpbcner) and other.holder.is_warm:
                network.warm_from(other.holder.network)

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
            lesson = make_lesson(self.holder.blueprint, example.predicted, record, proposed)
            hard = [*lesson.proposed, *self._lookalikes.get(record.text, ())]
            lessons.append(lesson._replace(proposed=hard))
        with own_randomness(self._chance):
            return self.holder.trainer.learn(lessons, self._chance)

    def _findings_of(self, doc: Doc) -> Findings:
        if self.spans_key not in doc.spans:
            raise MpbcnerError("pipeline:nothing_to_verify", name=self.name, key=self.spans_key)
        return findings_of(doc, self.spans_key)


Language.factory(
    VerifierStep.factory,
    requires=["doc.spans"],
    assigns=["doc.spans"],
    default_config=VerifierStep.defaults | {"model": {"@architectures": "mpbcner.Verifier.v1"}},
    default_score_weights={MAIN_SCORE: 1.0},
    func=MpbcnerVerifier,
)
