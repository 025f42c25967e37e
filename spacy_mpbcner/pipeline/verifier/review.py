"""Which candidates the verifier reads, and what its opinion does to them."""

import math
from collections.abc import Iterable, Mapping

from ...core.entities import Entity

Offsets = tuple[int, int]

# What a logit loses when the proposer did not propose that label.
_RELABELLING_COST = 3.0
_LARGEST_LOGIT = 12.0


def choose_doubtful(
    candidates: Iterable[Entity], costs: Mapping[Offsets, int], *, certain: float, allowance: float
) -> list[Offsets]:
    """Spans, the most doubtful first, until their costs pass the allowance.

    A span with no cost cannot be read. One with no score is always read, as nothing else speaks
    for it.
    """
    doubts: dict[Offsets, float] = {}
    for start, end, _, score in candidates:
        if (start, end) in costs and (score is None or score < certain):
            doubt = math.inf if score is None else -abs(_logit(score))
            doubts[start, end] = max(doubt, doubts.get((start, end), doubt))
    chosen = []
    for span in sorted(doubts, key=lambda span: (-doubts[span], span)):
        if allowance <= 0 and doubts[span] < math.inf:
            break
        chosen.append(span)
        allowance -= costs[span]
    return chosen


def reconsider(candidate: Entity, odds: Mapping[str, float], *, trust: float) -> Entity:
    """`odds` are the verifier's, as each label's logit, and `trust` is their share of the score."""
    if candidate.score is None:
        logits = dict(odds)
    else:
        given = _logit(candidate.score)
        logits = {
            label: trust * own
            + (1 - trust) * (given - _RELABELLING_COST * (label != candidate.label))
            for label, own in odds.items()
        }
    label = max(logits, key=logits.__getitem__)
    return candidate._replace(label=label, score=(1 + math.tanh(logits[label] / 2)) / 2)


def _logit(score: float) -> float:
    least = math.exp(-_LARGEST_LOGIT)
    return math.log(max(score, least) / max(1 - score, least))
