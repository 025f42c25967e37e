"""What prediction asks of the pointer's network, whether it runs in torch or is exported."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..core.errors import MpbcnerError
from .batch import Batch, Piece
from .layout import Arrangement
from .prompts import prompt_length
from .settings import Blueprint, EncoderSettings, HeadSettings


class Ranked(NamedTuple):
    """The best spans from each position, all (positions, spans). One that cannot be scores -1."""

    scores: Tensor
    labels: Tensor
    extents: Tensor


class Finder(nn.Module):
    """Without encoder settings, it reads vectors that another component made."""

    def __init__(
        self, blueprint: Blueprint, head: HeadSettings, encoder: EncoderSettings | None
    ) -> None:
        super().__init__()
        self.blueprint, self.settings = blueprint, head
        self.arrangement = _arrange(blueprint, head, encoder) if encoder else None

    @property
    def device(self) -> torch.device:
        return torch.device("cpu")

    def rows_for(self, piece: Piece) -> int:
        """The encoder rows that a window costs."""
        return piece.length + (self.arrangement.rows_per_window if self.arrangement else 0)

    def rank(self, batch: Batch, upstream: Tensor | None) -> Ranked:
        """`upstream`: (tokens, encoder width), which `batch.ids` then indexes."""
        raise NotImplementedError


def _arrange(blueprint: Blueprint, head: HeadSettings, settings: EncoderSettings) -> Arrangement:
    shape, vocabulary = blueprint.shape, blueprint.vocabulary
    assert shape is not None and vocabulary is not None
    prompts = sum(prompt_length(settings.prompts, len(ids)) for ids in blueprint.word_ids)
    if prompts + head.window + 2 > shape.max_positions:
        raise MpbcnerError(
            f"The encoder reads {shape.max_positions} positions, but a window takes "
            f"{head.window + 2} and the prompts of {len(blueprint.labels)} labels take "
            f"{prompts}. Use fewer labels or shorter label words, a smaller window, or "
            'prompts = "none".'
        )
    return Arrangement(
        prompt_length=prompts,
        prompts_read_text=settings.prompts_read_text,
        cls_id=vocabulary.cls_id,
        sep_id=vocabulary.sep_id,
        max_positions=shape.max_positions,
    )
