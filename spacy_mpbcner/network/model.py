"""MPBCNER, assembled."""

import torch
from torch import Tensor, nn

from ..core.errors import MpbcnerError
from .batch import Batch, Piece
from .encoder import Encoded, Encoder
from .fusion import Fusion
from .pointer import Pointed, Pointer
from .prompts import Prompts
from .settings import Blueprint, EncoderSettings, HeadSettings


class Network(nn.Module):
    """Without encoder settings, it reads vectors that another component made."""

    calibration: Tensor

    def __init__(
        self, blueprint: Blueprint, head: HeadSettings, encoder: EncoderSettings | None
    ) -> None:
        super().__init__()
        self.blueprint, self.settings = blueprint, head
        self.encoder = _build_encoder(blueprint, head, encoder) if encoder else None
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

    def rows_for(self, piece: Piece) -> int:
        """The encoder rows that a window costs."""
        return piece.length + (self.encoder.rows_per_window if self.encoder else 0)

    def encode(self, batch: Batch, upstream: Tensor | None = None) -> Encoded:
        """`upstream`: (tokens, encoder width), which `batch.ids` then indexes."""
        if self.encoder is not None:
            return self.encoder(batch.ids, batch.lengths)
        assert upstream is not None
        return Encoded(upstream.index_select(0, batch.ids), None)

    def forward(self, encoded: Encoded, batch: Batch) -> Pointed:
        return self.pointer(self.fusion(encoded, batch), batch)


def _build_encoder(blueprint: Blueprint, head: HeadSettings, settings: EncoderSettings) -> Encoder:
    shape, vocabulary = blueprint.shape, blueprint.vocabulary
    assert shape is not None and vocabulary is not None
    prompts = None
    if settings.prompts != "none":
        prompts = Prompts(
            settings.prompts, blueprint.word_ids, width=shape.width, layers=shape.layers
        )
    prompt_length = prompts.length if prompts else 0
    if prompt_length + head.window + 2 > shape.max_positions:
        raise MpbcnerError(
            f"The encoder reads {shape.max_positions} positions, but a window takes "
            f"{head.window + 2} and the prompts of {len(blueprint.labels)} labels take "
            f"{prompt_length}. Use fewer labels or shorter label words, a smaller window, or "
            'prompts = "none".'
        )
    return Encoder(
        shape,
        prompts,
        cls_id=vocabulary.cls_id,
        sep_id=vocabulary.sep_id,
        prompts_read_text=settings.prompts_read_text,
        dropout=settings.dropout,
    )
