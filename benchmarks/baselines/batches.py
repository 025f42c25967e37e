"""Training batches, cut and counted as the `default` preset's are."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import islice

from spacy.training.batchers import minibatch_by_words

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.core.passages import PASSAGE_LENGTH, split_passages

_BATCH_CHARACTERS = 120


def plan_batches(
    sample: Sequence[Record], *, base_steps: int, steps_per_1000_characters: float, seed: int
) -> list[list[Record]]:
    passages = [one for record in sample for one in split_passages(record, PASSAGE_LENGTH)]
    passages = [one for one in passages if one.text.strip()]
    characters = sum(len(one.text) for one in passages)
    steps = math.ceil(base_steps + steps_per_1000_characters * characters / 1000)
    shuffler = random.Random(seed)

    def epochs() -> Iterator[list[Record]]:
        while True:
            shuffled = shuffler.sample(passages, len(passages))
            yield from minibatch_by_words(
                shuffled, _BATCH_CHARACTERS, get_length=lambda one: len(one.text)
            )

    return list(islice(epochs(), steps))
