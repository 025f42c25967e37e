"""MPBCNER, assembled."""

import torch
from torch import Tensor

from .batch import Batch
from .encoder import Encoded, Encoder
from .finder import Finder, Ranked
from .fusion import Fusion
from .layout import Arrangement
from .pointer import Pointed, Pointer
from .precision import reading_precision
from .prompts import Prompts
from .settings import Blueprint, EncoderSettings, HeadSettings

# Keeps the output linear in the text even at a threshold of 0.
_MAX_SPANS_FROM_ONE_START = 16


class Network(Finder):
    calibration: Tensor

    def __init__(
        self, blueprint: Blueprint, head: HeadSettings, encoder: EncoderSettings | None
    ) -> None:
        super().__init__(blueprint, head, encoder)
        self.encoder = None
        if encoder and self.arrangement:
            self.encoder = _build_encoder(blueprint, encoder, self.arrangement)
        self._mixed_precision = bool(encoder and encoder.mixed_precision)
        labels, encoder_width = len(blueprint.labels), blueprint.encoder_width
        self.fusion = Fusion(
            labels=labels,
            encoder_width=encoder_width,
            width=head.width,
            prompted=self.encoder is not None and self.encoder.prompts is not None,
            graph=blueprint.graph_labels,
            graph_heads=head.graph_heads,
            dropout=head.dropout,
        )
        self.pointer = Pointer(
            labels=labels,
            encoder_width=encoder_width,
            width=head.width,
            max_span=head.max_span,
            links=head.links,
        )
        # Saved with the weights, so that a threshold keeps its meaning.
        self.register_buffer("calibration", torch.zeros(labels, 1))

    @property
    def device(self) -> torch.device:
        return self.calibration.device

    def encode(self, batch: Batch, upstream: Tensor | None = None) -> Encoded:
        if self.encoder is not None:
            return self.encoder(self.encoder.arrangement.lay_out(batch.ids, batch.lengths))
        assert upstream is not None
        return Encoded(upstream.index_select(0, batch.ids), None)

    def forward(self, encoded: Encoded, batch: Batch) -> Pointed:
        return self.pointer(self.fusion(encoded, batch), batch)

    def rank(self, batch: Batch, upstream: Tensor | None) -> Ranked:
        with reading_precision(self.device, mixed=self._mixed_precision):
            encoded = self.encode(batch, upstream)
        return self.rank_encoded(encoded, batch)

    def rank_encoded(self, encoded: Encoded, batch: Batch) -> Ranked:
        pointed = self(encoded, batch)
        longest = pointed.spans.shape[2]
        scores = (pointed.spans + self.calibration).sigmoid()
        scores = scores.masked_fill(~pointed.answered, -1).flatten(1)
        best, columns = scores.topk(min(_MAX_SPANS_FROM_ONE_START, scores.shape[1]))
        return Ranked(best, columns // longest, columns % longest)


def _build_encoder(
    blueprint: Blueprint, settings: EncoderSettings, arrangement: Arrangement
) -> Encoder:
    shape = blueprint.shape
    assert shape is not None
    prompts = None
    if settings.prompts != "none":
        prompts = Prompts(
            settings.prompts, blueprint.word_ids, width=shape.width, layers=shape.layers
        )
    return Encoder(shape, prompts, arrangement, dropout=settings.dropout)
