"""The fusion layer: each character, as each label sees it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..graph.characters import GraphLabels
from .batch import Batch
from .boundary import BoundaryGAT
from .encoder import Encoded


class Fused(NamedTuple):
    """`states`: (positions, encoder width), the residual. `characters`: (positions, width).

    `by_label`: (positions, labels, width).
    """

    states: Tensor
    characters: Tensor
    by_label: Tensor


class Fusion(nn.Module):
    """`gelu(W·h + W_G·GAT + W_S·MLP(S_i) + W_E·MLP(E_i) + v_i)`.

    The paper's plain sum would only give each label a bias. The activation lets the label's
    slots and the character interact. Without prompts, the free vector `v_i` is all of the label.
    """

    def __init__(
        self,
        *,
        labels: int,
        encoder_width: int,
        width: int,
        prompted: bool,
        graph: GraphLabels | None,
        graph_heads: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(encoder_width, width)
        self.label_vectors = nn.Parameter(torch.randn(labels, width) * 0.1)
        self.slot_mlps = nn.ModuleList(
            nn.Sequential(nn.Linear(encoder_width, width), nn.GELU(), nn.Linear(width, width))
            for _ in range(2 if prompted else 0)
        )
        self.boundary = None
        if graph is not None:
            self.boundary = BoundaryGAT(graph, width=width, heads=graph_heads)
            self.weigh_boundary = nn.Linear(width, width)

    def forward(self, encoded: Encoded, batch: Batch) -> Fused:
        states = self.dropout(encoded.characters)
        characters = self.project(states)
        if self.boundary is not None and batch.graph is not None:
            characters = characters + self.weigh_boundary(self.boundary(characters, *batch.graph))
        labels = self.label_vectors[None]
        if encoded.slots is not None:
            for side, mlp in enumerate(self.slot_mlps):
                labels = labels + mlp(encoded.slots[:, :, side])
            if labels.shape[0] > 1:
                labels = labels.index_select(0, batch.windows)
        return Fused(states, characters, functional.gelu(characters[:, None] + labels))
