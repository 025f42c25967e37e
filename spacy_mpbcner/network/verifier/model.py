"""`[CLS] context [S] span [E] context [SEP]` to a vector."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..bert import Bert
from ..precision import reading_precision
from ..settings import BertSettings
from .judge import Judge, MarkedRows
from .settings import FUSIONS, VerifierBlueprint, VerifierSettings


class Verifier(Judge):
    def __init__(
        self, blueprint: VerifierBlueprint, settings: VerifierSettings, encoder: BertSettings
    ) -> None:
        super().__init__(blueprint, settings)
        shape, labels, dimension = blueprint.shape, len(blueprint.labels), settings.dimension
        self._mixed_precision = encoder.mixed_precision
        self.bert = Bert(shape, dropout=encoder.dropout)
        #: What is added at [S], within the span, and at [E].
        self.cues = nn.Parameter(torch.randn(3, shape.width) * 0.02)
        self.fuse = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(len(FUSIONS[settings.fusion]) * shape.width, dimension),
            nn.GELU(),
            nn.Linear(dimension, dimension),
        )
        count = labels + settings.count_negative_prototypes(labels)
        self.prototypes = nn.Parameter(torch.randn(count, dimension) / dimension**0.5)

    def forward(self, rows: MarkedRows) -> Tensor:
        pieces = self.bert.pieces(rows.ids) + rows.roles @ self.cues
        states, packing = self.bert.embed(pieces, rows.positions, rows.packing)
        for layer in self.bert.layers:
            states = layer(states, packing)
        taken = rows.cue_rows[:, list(FUSIONS[self.settings.fusion])]
        fused = self.fuse(states.index_select(0, taken.flatten()).view(taken.shape[0], -1))
        return functional.normalize(fused.float(), dim=1)

    def read(self, rows: MarkedRows) -> Tensor:
        with reading_precision(self.device, mixed=self._mixed_precision):
            return self(rows)
