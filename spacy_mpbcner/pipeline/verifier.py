"""The `mpbcner_verifier` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..core.entities import DEFAULT_SPANS_KEY, Entity, Record, in_reading_order
from ..core.errors import MpbcnerError
from ..core.review import Offsets, choose_doubtful, reconsider
from ..corpus.docs import add_ents, read_group, rewrite_group
from ..network.settings import require
from ..network.verifier.marking import Marked
from .explanation import Explanation, Precedents
from .scorer import MAIN_SCORE
from .span_pipe import SpanPipe
from .verifier_architecture import VerifierModel, verifier_shim_of
from .verifier_shim import VerifierShim


@Language.factory(
    "mpbcner_verifier",
    requires=["doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "spans_key": DEFAULT_SPANS_KEY,
        "threshold": 0.5,
        "overlaps": "auto",
        "set_ents": False,
        "trust": 0.2,
        "certain": 0.95,
        "budget": 1.8,
        "kept_mentions": 1000,
        "model": {"@architectures": "mpbcner.Verifier.v1"},
    },
    default_score_weights={MAIN_SCORE: 1.0},
)
def make_verifier(
    nlp: Language,
    name: str,
    model: VerifierModel,
    spans_key: str,
    threshold: float,
    overlaps: str,
    set_ents: bool,
    trust: float,
    certain: float,
    budget: float,
    kept_mentions: int,
) -> "MpbcnerVerifier":
    return MpbcnerVerifier(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        threshold=threshold,
        overlaps=overlaps,
        set_ents=set_ents,
        trust=trust,
        certain=certain,
        budget=budget,
        kept_mentions=kept_mentions,
    )


class MpbcnerVerifier(SpanPipe):
    """Reads a span group's doubtful spans again, and keeps, relabels or drops each."""

    def __init__(
        self,
        vocab: Vocab,
        model: VerifierModel,
        name: str,
        *,
        trust: float,
        certain: float,
        budget: float,
        kept_mentions: int,
        **settings: Any,
    ) -> None:
        self.trust, self.certain, self.budget = trust, certain, budget
        self.kept_mentions = kept_mentions
        super().__init__(vocab, model, name, **settings)
        self._labels: set[str] = set()
        self._precedents = Precedents([])

    @property
    def shim(self) -> VerifierShim:
        return verifier_shim_of(self.model)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted(self._labels))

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
            known = [entity for entity in groups[-1] if entity.label in self._labels]
            marked, size = self.shim.mark(doc.text, known)
            costs = {span: own.length for span, own in marked.items()}
            spans = choose_doubtful(
                known, costs, certain=self.certain, allowance=self.budget * size
            )
            chosen |= {(number, span): marked[span] for span in spans}
        vectors = self.model.predict(list(chosen.values()))
        odds = dict(zip(chosen, self.shim.odds(vectors), strict=True))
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
        return self._precedents.explain(self.shim, text, entities, nearest)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        """The examples' labels are added to `labels`."""
        examples, records = self._take_sample(get_examples)
        self._labels |= {*(labels or ()), *(one.label for r in records for one in r.entities)}
        if not self._labels:
            raise self._no_entities()
        self._intern_labels()
        docs = [example.predicted for example in examples]
        self.shim.build(docs, records, list(self.labels), self.vocab.lang)
        self._precedents = Precedents.collect(self.shim, records, self.kept_mentions)

    def _add_label(self, label: str) -> None:
        self._labels.add(label)

    def _learn(self, examples: list[Example], gold: list[Record], drop: float) -> float:
        self._precedents.forget_vectors()
        docs = [example.predicted for example in examples]
        groups = [doc.spans.get(self.spans_key) for doc in docs]
        return self.shim.learn(docs, gold, [read_group(one) if one else [] for one in groups])

    def _learned(self) -> dict[str, Any]:
        own = {"labels": self.labels, "mentions": self._precedents.to_json()}
        return own | super()._learned()

    def _restore(self, learned: dict[str, Any]) -> None:
        super()._restore(learned)
        self._labels = set(learned["labels"])
        self._precedents = Precedents.from_json(learned["mentions"])

    def _candidates(self, doc: Doc) -> list[Entity]:
        if self.spans_key not in doc.spans:
            raise MpbcnerError(
                f"{self.name} has no doc.spans[{self.spans_key!r}] to check. Put it after the "
                "component that proposes spans, and give both the same spans_key."
            )
        return read_group(doc.spans[self.spans_key])

    def _decide(
        self, group: Sequence[Entity], odds: Sequence[dict[str, float] | None]
    ) -> list[Entity]:
        judged, foreign = [], []
        for entity, own in zip(group, odds, strict=True):
            if entity.label in self._labels:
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
        require(0 <= self.trust <= 1, "trust", self.trust, "from 0 to 1")
        for name in ("certain", "budget", "kept_mentions"):
            require(getattr(self, name) >= 0, name, getattr(self, name), "0 or more")
