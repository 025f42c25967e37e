"""Binary cross-entropy on starts, ends, links and whole spans."""

import torch
from torch import Tensor
from torch.nn import functional

from ...engine.batches import Batch
from ...engine.settings import HeadSettings
from .spans import END, LINK, START, Pointed

# The paper's λ, which shares the pointer's loss between starts and ends.
_START_SHARE = 0.5
# Points outside entities far outnumber those inside, so their targets move far less.
_OUTSIDE_SMOOTHING = 0.015


def pointer_loss(
    pointed: Pointed, batch: Batch, gold: Tensor, complete: Tensor, settings: HeadSettings
) -> Tensor:
    """The sum over all that the batch's windows own, so that overlaps count once."""
    firsts, lasts, labels = gold.unbind(1)
    points = torch.zeros_like(pointed.points)
    points[firsts, labels, START] = 1
    points[lasts, labels, END] = 1
    steps = torch.zeros_like(points[:, :, LINK])
    steps.index_put_((firsts, labels), steps.new_ones(1), accumulate=True)
    steps.index_put_((lasts, labels), -steps.new_ones(1), accumulate=True)
    points[:, :, LINK] = steps.cumsum(0) > 0
    spans = torch.zeros_like(pointed.spans)
    spans[firsts, labels, lasts - firsts] = 1
    # Where a label is not marked in full, only what is marked is known.
    complete = complete[batch.windows, :, None]
    known_points = batch.owned[:, None, None] & (complete | (points > 0))
    known_spans = pointed.answered & (complete | (spans > 0))
    # Hard targets on a few sentences drive the logits apart for ever, and recall falls.
    points.clamp_(settings.smoothing * _OUTSIDE_SMOOTHING, 1 - settings.smoothing)
    spans.clamp_(max=1 - settings.smoothing)
    positive_weight = points.new_tensor(settings.positive_weight)

    def cross_entropy(logits: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            logits, truth, weight, reduction="sum", pos_weight=positive_weight
        )

    shares = points.new_tensor([_START_SHARE, 1 - _START_SHARE, float(settings.links)])
    point_loss = cross_entropy(pointed.points, points, known_points * shares)
    span_loss = cross_entropy(pointed.spans, spans, known_spans.to(spans.dtype))
    return point_loss + settings.span_weight * span_loss
