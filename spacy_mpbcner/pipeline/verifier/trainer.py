"""The verifier's gradients."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from thinc.util import get_torch_default_device

from ...model.network.trainer import Trainer
from .loss import verifier_loss
from .marking import collate_marked, mark
from .negatives import Lesson, draw_negatives
from .network import VerifierNetwork

_ENTITY_SHARE = 0.5


class VerifierTrainer(Trainer):
    _network: VerifierNetwork

    def learn(self, lessons: Sequence[Lesson], chance: random.Random) -> float:
        """Draw spans from the lessons, add their mean loss's gradient, and return that loss."""
        network, blueprint = self._network.train(), self._network.blueprint
        count, context = blueprint.settings.mentions_per_step, blueprint.settings.context
        gold = [(lesson, *entity) for lesson in lessons for entity in lesson.gold]
        spans = chance.sample(gold, min(len(gold), int(count * _ENTITY_SHARE)))
        spans += [
            (lessons[index], first, last, len(blueprint.labels))
            for index, (first, last) in draw_negatives(lessons, count - len(spans), chance)
        ]
        if not spans:
            return 0.0
        marked = [mark(one.reading, first, last, context=context) for one, first, last, _ in spans]
        with self.mixed_precision():
            vectors = network(network.take(collate_marked(blueprint, marked)))
        classes = torch.tensor([span[-1] for span in spans], device=network.device)
        loss = verifier_loss(network, vectors, classes)
        loss.backward()
        return loss.item()


@contextmanager
def own_randomness(chance: random.Random) -> Iterator[None]:
    """The components that train beside the verifier then learn just what they would alone."""
    device, seed = get_torch_default_device(), chance.getrandbits(32)
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.default_generator.manual_seed(seed)
        if device.type == "cuda":
            torch.cuda.manual_seed(seed)
        yield
