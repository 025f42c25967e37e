"""The bridge from Thinc to the verifier's network."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from spacy.tokens import Doc
from torch import Tensor

from ..core.entities import Entity, Record
from ..core.errors import MpbcnerError
from ..core.review import Offsets
from ..network.onnx.exported import ExportedJudge
from ..network.settings import BertSettings
from ..network.verifier.judge import Judge
from ..network.verifier.lookalikes import find_lookalikes
from ..network.verifier.marking import Marked, mark
from ..network.verifier.model import Verifier
from ..network.verifier.negatives import Ends
from ..network.verifier.settings import VerifierBlueprint, VerifierSettings
from ..network.verifier.trainer import VerifierTrainer
from .base_shim import BaseShim, open_checkpoint
from .lessons import make_lesson


class VerifierShim(BaseShim):
    factory = "mpbcner_verifier"
    _trainer: VerifierTrainer | None
    _lookalikes: dict[str, list[Ends]]

    def __init__(self, settings: VerifierSettings, encoder: BertSettings) -> None:
        self.settings, self.encoder_settings = settings, encoder
        self._chance = random.Random(0)
        super().__init__()

    @property
    def judge(self) -> Judge:
        self._require_built()
        judge: Judge = self._model
        return judge

    @property
    def network(self) -> Verifier:
        self._require_torch()
        network: Verifier = self._model
        return network

    def build(
        self, docs: Sequence[Doc], gold: Sequence[Record], labels: list[str], lang: str
    ) -> None:
        """Make a new network, and find the hard negatives in these training docs."""
        self.forget_training()
        self._chance = random.Random(torch.initial_seed())
        with self._own_randomness():
            checkpoint = open_checkpoint(self.encoder_settings, lang)
            blueprint = VerifierBlueprint(
                labels=labels, shape=checkpoint.shape, vocabulary=checkpoint.vocabulary
            )
            network = Verifier(blueprint, self.settings, self.encoder_settings)
        network.bert.load_state_dict(checkpoint.weights())
        self._adopt(network)
        # A repeated text would be its own nearest neighbour.
        distinct = {doc.text: (doc, own) for doc, own in zip(docs, gold, strict=True)}
        lessons = [make_lesson(network.blueprint, *pair) for pair in distinct.values()]
        found = find_lookalikes(network, lessons, self._chance)
        self._lookalikes = dict(zip(distinct, found, strict=True))

    def learn(
        self, docs: Sequence[Doc], gold: Sequence[Record], proposed: Sequence[Sequence[Entity]]
    ) -> float:
        """Add to the gradients, and return the loss."""
        lessons = []
        for doc, record, spans in zip(docs, gold, proposed, strict=True):
            lesson = make_lesson(self.network.blueprint, doc, record, spans)
            hard = [*lesson.proposed, *self._lookalikes.get(doc.text, ())]
            lessons.append(lesson._replace(proposed=hard))
        with self._own_randomness():
            if self._trainer is None:
                self._trainer = VerifierTrainer(self.network, self.encoder_settings)
            return self._trainer.learn(lessons, self._chance)

    def mark(self, text: str, spans: Iterable[Entity]) -> tuple[dict[Offsets, Marked], int]:
        """Each span that holds something visible, and the text's number of positions."""
        positions, ids = self.judge.blueprint.vocabulary.read(text)
        marked = {
            span[:2]: mark(ids, own[0], own[-1], context=self.settings.context)
            for span in spans
            if (own := positions.of(span))
        }
        return marked, len(ids)

    def mark_all(self, text: str, spans: Sequence[Entity]) -> list[Marked]:
        marked, _ = self.mark(text, spans)
        if blank := [span for span in spans if span[:2] not in marked]:
            start, end = blank[0][:2]
            raise MpbcnerError(f"The span {text[start:end]!r}, at {start}, holds nothing to read.")
        return [marked[span[:2]] for span in spans]

    @torch.no_grad()
    def odds(self, vectors: Tensor) -> list[dict[str, float]]:
        """For each span, the logit of each label against all the other classes."""
        logits, labels = self.judge.logits(vectors), self.judge.blueprint.labels
        itself = torch.eye(len(labels), len(labels) + 1, dtype=torch.bool, device=logits.device)
        rivals = logits[:, None].masked_fill(itself, -torch.inf).logsumexp(2)
        odds = logits[:, :-1] - rivals + self.settings.calibration
        return [dict(zip(labels, row, strict=True)) for row in odds.tolist()]

    def forget_training(self) -> None:
        super().forget_training()
        self._lookalikes = {}

    def _rebuild(self, blueprint: dict[str, Any], graph: bytes | None) -> Judge:
        saved = VerifierBlueprint.from_json(blueprint)
        if graph is not None:
            return ExportedJudge(saved, self.settings, graph)
        return Verifier(saved, self.settings, self.encoder_settings)

    def _trace(self, int8: bool) -> bytes:
        from ..network.onnx.tracing import trace_judge

        return trace_judge(self.network, int8=int8)

    @contextmanager
    def _own_randomness(self) -> Iterator[None]:
        """The components that train beside this one then learn just what they would alone."""
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self._chance.getrandbits(32))
            yield
