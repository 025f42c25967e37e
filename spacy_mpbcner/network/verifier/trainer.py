"""The verifier's gradients."""

import random
from collections.abc import Sequence

import torch

from ..settings import BertSettings
from ..tuner import Tuner
from .loss import verifier_loss
from .marking import mark
from .model import Verifier
from .negatives import Lesson, draw_negatives

_ENTITY_SHARE = 0.5


class VerifierTrainer(Tuner):
    def __init__(self, verifier: Verifier, settings: BertSettings) -> None:
        super().__init__(verifier, verifier.bert, settings, verifier.settings.head_rate)
        self._verifier = verifier

    def learn(self, lessons: Sequence[Lesson], chance: random.Random) -> float:
        """Draw spans from the lessons, add their mean loss's gradient, and return that loss."""
        verifier = self._verifier
        count, context = verifier.settings.mentions_per_step, verifier.settings.context
        gold = [(lesson, *entity) for lesson in lessons for entity in lesson.gold]
        spans = chance.sample(gold, min(len(gold), int(count * _ENTITY_SHARE)))
        spans += [
            (lessons[index], first, last, len(verifier.blueprint.labels))
            for index, (first, last) in draw_negatives(lessons, count - len(spans), chance)
        ]
        if not spans:
            return 0.0
        marked = [mark(one.ids, first, last, context=context) for one, first, last, _ in spans]
        verifier.train()
        with self.mixed_precision():
            vectors = verifier(verifier.lay_out(marked))
        classes = torch.tensor([span[-1] for span in spans], device=verifier.device)
        loss = verifier_loss(verifier, vectors, classes)
        loss.backward()
        return loss.item()
