"""A pretrained encoder's embeddings and layers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dense import suits_onednn
from .layer import EncoderShape, Layer, Packing

_ROW_STEP = 16


class Bert(nn.Module):
    """The pointer's encoder and the verifier's each lay out their own input for these."""

    def __init__(self, shape: EncoderShape, *, dropout: float) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Embedding.from_pretrained(torch.empty(shape.vocabulary_size, shape.width))
        self.positions = nn.Embedding.from_pretrained(torch.empty(shape.max_positions, shape.width))
        self.norm = nn.LayerNorm(shape.width, eps=shape.norm_eps).requires_grad_(False)
        self.layers = nn.ModuleList(Layer(shape, dropout=dropout) for _ in range(shape.layers))

    def embed(self, pieces: Tensor, positions: Tensor, packing: Packing) -> tuple[Tensor, Packing]:
        """The layers' input, from `pieces` (packed rows, width) and `positions` (packed rows,).

        It may end in idle rows: oneDNN compiles and keeps 2 MB of code for each number of rows.
        """
        states = self.norm(pieces + self.positions(positions))
        if self.training or not suits_onednn(states):
            return states, packing
        idle = -len(states) % _ROW_STEP
        cells = functional.pad(packing.cells, (0, idle))
        return functional.pad(states, (0, 0, 0, idle)), packing._replace(cells=cells)
