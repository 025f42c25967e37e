"""A pretrained encoder's embeddings and layers."""

import torch
from torch import Tensor, nn

from .layer import EncoderShape, Layer


class Bert(nn.Module):
    """The pointer's encoder and the verifier's each lay out their own input for these."""

    def __init__(self, shape: EncoderShape, *, dropout: float) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Embedding.from_pretrained(torch.empty(shape.vocabulary_size, shape.width))
        self.positions = nn.Embedding.from_pretrained(torch.empty(shape.max_positions, shape.width))
        self.norm = nn.LayerNorm(shape.width, eps=shape.norm_eps).requires_grad_(False)
        self.layers = nn.ModuleList(Layer(shape, dropout=dropout) for _ in range(shape.layers))

    def embed(self, pieces: Tensor, positions: Tensor) -> Tensor:
        """`pieces` and the result: (packed rows, width). `positions`: (packed rows,)."""
        return self.norm(pieces + self.positions(positions))
