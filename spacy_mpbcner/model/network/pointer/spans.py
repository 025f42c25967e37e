"""The pointer decoder: a score for every span and label, in one pass."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...engine.batches import Batch
from ...engine.blueprint import PointerBlueprint
from .fusion import Fused

START, END, LINK = range(3)
_PAIR_RANK = 32
# About one character in twenty opens an entity. Starting there spares the first steps.
_PRIOR_LOGIT = -3.0
_FIRST_SPAN_BIAS = 2.0


class Pointed(NamedTuple):
    """Logits. `points`: (positions, labels, 3), for START, END and LINK.

    A link says that a position and the next lie in one entity. `spans`: (positions, labels,
    longest), by first position and length less one. `answered`: (positions, 1, longest), True
    for the spans that lie in a window, belong to it, and cut no word that must stay whole.
    """

    points: Tensor
    spans: Tensor
    answered: Tensor


class Pointer(nn.Module):
    """A span's logit is `log P(start) + log P(end) + Σ log P(link) + bilinear(start, end) + b`.

    No span excludes another, so entities can nest, share a start, or take two labels.
    """

    def __init__(self, blueprint: PointerBlueprint) -> None:
        super().__init__()
        labels, encoder_width = len(blueprint.labels), blueprint.encoder_width
        width, self.links = blueprint.settings.width, blueprint.settings.links
        self.readout = nn.Parameter(torch.randn(labels, width, 3) * 0.02)
        self.residual = nn.Linear(encoder_width, labels * 3)
        nn.init.zeros_(self.residual.weight)
        nn.init.constant_(self.residual.bias, _PRIOR_LOGIT)
        # What opens or closes a name is much the same for all labels, so they learn it together.
        self.shared = nn.Linear(encoder_width, 3, bias=False)
        nn.init.zeros_(self.shared.weight)
        # The character across a boundary says as much about it as the one inside.
        self.across = nn.Linear(encoder_width, 3, bias=False)
        nn.init.zeros_(self.across.weight)
        self.pair_ends = nn.Linear(width, 2 * _PAIR_RANK)
        self.pair_weights = nn.Parameter(torch.zeros(labels, _PAIR_RANK))
        self.span_bias = nn.Parameter(torch.full((labels, 1), _FIRST_SPAN_BIAS))

    def forward(self, fused: Fused, batch: Batch) -> Pointed:
        points = torch.einsum("plw,lwk->plk", fused.by_label, self.readout)
        points = points + self.residual(fused.states).view_as(points)
        return self.join(points, self.pair_weights, self.span_bias, fused, batch)

    def join(
        self, points: Tensor, pair_weights: Tensor, span_bias: Tensor, fused: Fused, batch: Batch
    ) -> Pointed:
        """From the labels' own `points` to spans. Their weights may differ by position."""
        longest = batch.longest

        def ahead(values: Tensor) -> Tensor:
            """(positions, n) to (positions, n, longest): each row and those after it."""
            return functional.pad(values, (0, 0, 0, longest - 1)).unfold(0, longest, 1)

        shared = self.shared(fused.states) + _from_neighbours(self.across(fused.states), batch.room)
        points = points + shared[:, None]
        starts, ends, links = functional.logsigmoid(points).unbind(2)
        openers, closers = self.pair_ends(functional.gelu(fused.characters)).chunk(2, dim=1)
        pairs = (openers[:, None] * pair_weights) @ ahead(closers)
        spans = starts[:, :, None] + ahead(ends) + pairs + span_bias
        if self.links:
            spans = spans + functional.pad(ahead(links)[:, :, :-1].cumsum(2), (1, 0))
        extents = torch.arange(longest, device=spans.device)
        owns_middle = ahead(batch.owned[:, None])[:, :, extents // 2]
        on_edges = batch.edges[:, :1, None] & ahead(batch.edges[:, 1:])
        fits = extents < batch.room[:, None, None]
        return Pointed(points, spans, owns_middle & on_edges & fits)


def _from_neighbours(points: Tensor, room: Tensor) -> Tensor:
    """(positions, 3): START from the position before, END and LINK from the one after."""
    goes_on = (room > 1)[:, None]
    before = (points[:, :END] * goes_on).roll(1, 0)
    return torch.cat([before, points[:, END:].roll(-1, 0) * goes_on], 1)
