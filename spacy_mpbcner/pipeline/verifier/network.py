"""From a marked span to a vector, and the prototypes that it is compared with."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...model.network.base import Network
from ...model.network.encoder.model import Encoder
from .marking import Marked, MarkedRows, collate_marked
from .settings import FUSIONS, VerifierBlueprint


class VerifierNetwork(Network):
    blueprint: VerifierBlueprint
    kept_weights = ("prototypes",)

    def __init__(self, blueprint: VerifierBlueprint) -> None:
        super().__init__()
        self.blueprint, settings = blueprint, blueprint.settings
        width, labels, dimension = blueprint.shape.width, len(blueprint.labels), settings.dimension
        self.bert = Encoder(blueprint.shape, dropout=settings.encoder_dropout)
        #: What is added at [S], within the span, and at [E].
        self.cues = nn.Parameter(torch.randn(3, width) * 0.02)
        self.fuse = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(len(FUSIONS[settings.fusion]) * width, dimension),
            nn.GELU(),
            nn.Linear(dimension, dimension),
        )
        negatives = settings.negative_prototypes
        count = labels + (labels + 1 if isinstance(negatives, str) else negatives)
        self.prototypes = nn.Parameter(torch.randn(count, dimension) / dimension**0.5)

    def warm_from(self, pointer: Network) -> None:
        """Take the layers of a pointer that began from the start, if both have one encoder."""
        ours, theirs = self.blueprint, pointer.blueprint
        is_same = (ours.settings.encoder, ours.shape) == (theirs.settings.encoder, theirs.shape)
        if is_same and (encoder := pointer.own_encoder()):
            self.bert.layers.load_state_dict(encoder.layers.state_dict())
            self.is_warm = True

    def forward(self, batch: MarkedRows) -> Tensor:
        """(spans, dimension), each of length 1."""
        states = self.bert(batch, cues=batch.roles @ self.cues)
        taken = batch.cue_rows[:, list(FUSIONS[self.blueprint.settings.fusion])]
        fused = self.fuse(states.index_select(0, taken.flatten()).view(taken.shape[0], -1))
        return functional.normalize(fused.float(), dim=1)

    def score(self, batch: MarkedRows) -> tuple[Tensor, ...]:
        return (self(batch),)

    def probe(self) -> MarkedRows:
        spans = [Marked(np.zeros(length, dtype=np.int64), 0, 1) for length in (2, 3, 5, 6)]
        return collate_marked(self.blueprint, spans)

    def inherit(self, weights: Mapping[str, Tensor], labels: int) -> None:
        old, added = weights["prototypes"], self.prototypes[labels : len(self.blueprint.labels)]
        prototypes = torch.cat([old[:labels], added.detach(), old[labels:]])
        super().inherit({**weights, "prototypes": prototypes}, labels)
