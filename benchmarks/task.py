"""What every system is given, what it hands back, and how that is scored."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.scoring import Scores

#: Each text's entities.
Found = list[list[Entity]]
#: What is found when this much is added to the logit of every entity.
Decoder = Callable[[float], Found]
#: A trained system. It reads the texts once, so that trying another offset costs little.
Reader = Callable[[Sequence[str]], Decoder]
#: A system that scores spans keeps those from here up, for the offsets to choose among.
LOWEST_SCORE = 0.01


class Task(NamedTuple):
    sample: list[Record]
    label_words: dict[str, str] | None
    unlabelled: list[str]
    encoder: str
    seed: int
    lang: str = "zh"
    gpu_id: int = -1


def decode_by_score(found: Found) -> Decoder:
    """Overlaps are resolved best first, so a higher threshold only takes entities away."""

    def decode(offset: float) -> Found:
        threshold = 1 / (1 + math.exp(offset))
        return [[one for one in entities if (one.score or 0) >= threshold] for entities in found]

    return decode


def score(gold: Sequence[Record], found: Found) -> dict[str, Any]:
    scores = Scores()
    for record, entities in zip(gold, found, strict=True):
        scores.add(record.entities, entities)
    return scores.to_dict()
