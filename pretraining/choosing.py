"""A pipeline gives a span one label, so the one that fits it best must score highest."""

import torch
from torch import Tensor
from torch.nn import functional

from .stacking import Stack

# A label that is this many times as common as another of the same span is the broader one.
_BROADER = 3


def choice_loss(spans: Tensor, batch: Stack) -> Tensor:
    """Each marked label must beat those that its span lacks, and the broader ones that it has."""
    firsts, lasts, labels = batch.gold.unbind(1)
    is_marked = torch.zeros_like(spans, dtype=torch.bool)
    is_marked[firsts, labels, lasts - firsts] = True
    breadth = batch.breadth[batch.lessons[batch.windows[firsts]]]
    is_broader = breadth >= _BROADER * breadth.gather(1, labels[:, None])
    is_spared = (is_marked[firsts, :, lasts - firsts] & ~is_broader) | (breadth == 0)
    is_spared.scatter_(1, labels[:, None], False)
    logits = spans[firsts, :, lasts - firsts].masked_fill(is_spared, -torch.inf)
    return functional.cross_entropy(logits, labels, reduction="sum")
