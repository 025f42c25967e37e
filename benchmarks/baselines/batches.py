"""Training batches, steps and precision, as the `default` preset has them."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from spacy.training.batchers import minibatch_by_words

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.core.passages import PASSAGE_LENGTH, split_passages
from spacy_mpbcner.model.engine.blueprint import choose_offset
from spacy_mpbcner.model.network.trainer import has_fast_half

_BATCH_CHARACTERS = 120


@dataclass(frozen=True)
class RunSettings:
    """What both baselines have to set."""

    depth: int = 8
    rate: float = 6e-5
    base_steps: int = 110
    steps_per_1000_characters: float = 30
    calibration: float = 0.0
    calibration_slope: float = 0.0

    def offset(self, sample: Sequence[Record]) -> float:
        """What prediction adds to each entity's score. It follows the sample's size."""
        return choose_offset(sample, at_ten=self.calibration, slope=self.calibration_slope)


def plan_batches(
    sample: Sequence[Record], settings: RunSettings, *, seed: int
) -> list[list[Record]]:
    passages = [one for record in sample for one in split_passages(record, PASSAGE_LENGTH)]
    passages = [one for one in passages if one.text.strip()]
    characters = sum(len(one.text) for one in passages)
    steps = math.ceil(settings.base_steps + settings.steps_per_1000_characters * characters / 1000)
    shuffler = random.Random(seed)

    def epochs() -> Iterator[list[Record]]:
        while True:
            shuffled = shuffler.sample(passages, len(passages))
            yield from minibatch_by_words(
                shuffled, _BATCH_CHARACTERS, get_length=lambda one: len(one.text)
            )

    return list(islice(epochs(), steps))


def mixed_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_fast_half(torch.device("cpu")))
