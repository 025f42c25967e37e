"""Hard negatives: the mistakes of a nearest-neighbour pointer that has not seen the text.

A trained pointer knows its training texts by heart, so its own mistakes there teach nothing.
"""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...core.windows import split_windows
from ...model.engine.backend import Rows, pack
from .negatives import Ends, Lesson
from .network import VerifierNetwork

_WINDOW = 200
_LONGEST = 20
# Bounds the work for each text, whatever the sample's size.
_MAX_REFERENCES = 256
_POSITIONS_FOR_EACH = 6
# What a span's score loses for each doubling or halving of the reference's length.
_LENGTH_COST = 0.1


@torch.no_grad()
def find_lookalikes(
    verifier: VerifierNetwork, lessons: Sequence[Lesson], chance: random.Random
) -> list[list[Ends]]:
    """Each lesson's wrong spans whose two ends are most like those of another lesson's entity."""
    verifier.eval()
    mentions = [(index, *one[:2]) for index, lesson in enumerate(lessons) for one in lesson.gold]
    chosen = chance.sample(mentions, min(len(mentions), _MAX_REFERENCES))
    if not chosen:
        return [[] for _ in lessons]
    states = {index: _read(verifier, lessons[index]) for index in {one[0] for one in chosen}}
    openers = torch.stack([states[index][first] for index, first, _ in chosen])
    closers = torch.stack([states[index][last] for index, _, last in chosen])
    owners, firsts, lasts = torch.tensor(chosen, device=verifier.device).unbind(1)
    lengths = torch.arange(1, _LONGEST + 1, device=verifier.device)
    # (longest, references)
    costs = _LENGTH_COST * (lengths[:, None] / (lasts - firsts + 1)).log2().abs()
    found: list[list[Ends]] = []
    for index, lesson in enumerate(lessons):
        others = owners != index
        if not (others.any() and len(lesson.reading.ids)):
            found.append([])
            continue
        own = states.pop(index) if index in states else _read(verifier, lesson)
        opens, closes = own @ openers[others].T, own @ closers[others].T
        found.append(_best_spans(lesson, opens, closes, costs[:, others]))
    return found


def _read(verifier: VerifierNetwork, lesson: Lesson) -> Tensor:
    """(positions, width): the plain text's states, each of length 1."""
    vocabulary, ids, parts = verifier.blueprint.vocabulary, lesson.reading.ids, []
    size = min(_WINDOW, verifier.blueprint.shape.max_positions - 2)
    for start, end, _, _ in split_windows(len(ids), size=size, overlap=0):
        row = np.concatenate([[vocabulary.cls_id], ids[start:end], [vocabulary.sep_id]])
        parts.append(verifier.bert(verifier.take(Rows(**pack([row], [np.arange(len(row))]))))[1:-1])
    return functional.normalize(torch.cat(parts), dim=1)


def _best_spans(lesson: Lesson, opens: Tensor, closes: Tensor, costs: Tensor) -> list[Ends]:
    """`opens` and `closes`: (positions, references), cosines."""
    count = len(opens)
    scores = opens.new_full((count, _LONGEST), -torch.inf)
    for extent, cost in enumerate(costs[:count]):
        by_reference = opens[: count - extent] + closes[extent:] - cost
        scores[: count - extent, extent] = by_reference.amax(1)
    firsts, lasts = set(lesson.firsts), set(lesson.lasts)
    gold = {one[:2] for one in lesson.gold}
    best: list[Ends] = []
    for cell in scores.flatten().argsort(descending=True, stable=True).tolist():
        first, extent = divmod(cell, _LONGEST)
        if first in firsts and first + extent in lasts and (first, first + extent) not in gold:
            best.append((first, first + extent))
            if len(best) > count // _POSITIONS_FOR_EACH:
                break
    return best
