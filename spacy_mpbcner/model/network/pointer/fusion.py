"""The fusion layer: each character, as each label sees it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...engine.batches import Batch
from ...engine.blueprint import PointerBlueprint


class Encoded(NamedTuple):
    """`characters`: (positions, width). `slots`: (1 or windows, labels, 2, width), if prompted."""

    characters: Tensor
    slots: Tensor | None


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
    slots and the character interact. Without a prompt, the free vector `v_i` is all of the label.
    """

    def __init__(self, blueprint: PointerBlueprint) -> None:
        super().__init__()
        settings, encoder_width = blueprint.settings, blueprint.encoder_width
        width, graph = settings.width, blueprint.graph_labels
        self.dropout = nn.Dropout(settings.dropout)
        self.project = nn.Linear(encoder_width, width)
        self.label_vectors = nn.Parameter(torch.randn(len(blueprint.labels), width) * 0.1)
        self.slot_mlps = nn.ModuleList(
            nn.Sequential(nn.Linear(encoder_width, width), nn.GELU(), nn.Linear(width, width))
            for _ in range(2 if blueprint.prompt_lengths else 0)
        )
        self.boundary = None
        if graph is not None:
            from .boundary import BoundaryGAT  # Importing torch-geometric takes seconds.

            self.boundary = BoundaryGAT(graph, width=width, heads=settings.graph_heads)
            self.weigh_boundary = nn.Linear(width, width)

    def forward(self, encoded: Encoded, batch: Batch, labels: Tensor | None = None) -> Fused:
        """`labels`: (windows, labels, width), in place of `v_i` where each window has its own."""
        states = self.dropout(encoded.characters)
        characters = self.project(states)
        if self.boundary is not None:
            attended = self.boundary(characters, batch.classes, batch.places, batch.arcs)
            characters = characters + self.weigh_boundary(attended)
        labels = self.label_vectors[None] if labels is None else labels
        if encoded.slots is not None:
            for side, mlp in enumerate(self.slot_mlps):
                slots = mlp(encoded.slots[:, :, side])
                labels = labels + functional.pad(slots, (0, 0, 0, labels.shape[1] - slots.shape[1]))
            if labels.shape[0] > 1:
                labels = labels.index_select(0, batch.windows)
        return Fused(states, characters, functional.gelu(characters[:, None] + labels))
