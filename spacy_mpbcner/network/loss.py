"""Binary cross-entropy on starts, ends, links and whole spans."""

import torch
from torch import Tensor
from torch.nn import functional

from .batch import Batch
from .pointer import END, LINK, START, Pointed

# The paper's λ, which shares the pointer's loss between starts and ends.
_START_SHARE = 0.5


def pointer_loss(pointed: Pointed, batch: Batch, *, links: bool, positive_weight: float) -> Tensor:
    """The sum over all that the batch's windows own, so that overlaps count once."""
    firsts, lasts, labels = batch.gold.unbind(1)
    points = torch.zeros_like(pointed.points)
    points[firsts, labels, START] = 1
    points[lasts, labels, END] = 1
    steps = torch.zeros_like(points[:, :, LINK])
    steps.index_put_((firsts, labels), steps.new_ones(1), accumulate=True)
    steps.index_put_((lasts, labels), -steps.new_ones(1), accumulate=True)
    points[:, :, LINK] = steps.cumsum(0) > 0
    spans = torch.zeros_like(pointed.spans)
    spans[firsts, labels, lasts - firsts] = 1

    def cross_entropy(logits: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            logits, truth, weight, reduction="sum", pos_weight=logits.new_tensor(positive_weight)
        )

    shares = points.new_tensor([_START_SHARE, 1 - _START_SHARE, float(links)])
    point_loss = cross_entropy(pointed.points, points, batch.owned[:, None, None] * shares)
    return point_loss + cross_entropy(pointed.spans, spans, pointed.answered.to(spans.dtype))
