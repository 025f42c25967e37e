"""One BERT layer over packed windows, which can also attend to prompts outside them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...engine.backend import Rows
from ...engine.blueprint import EncoderShape
from .dense import Dense

ACTIVATIONS = {"gelu": nn.GELU, "relu": nn.ReLU}


class Layer(nn.Module):
    def __init__(self, shape: EncoderShape, *, dropout: float) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query = Dense(shape.width, shape.width)
        self.key = Dense(shape.width, shape.width)
        self.value = Dense(shape.width, shape.width)
        self.attention_output = Dense(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, eps=shape.norm_eps)
        self.expand = Dense(shape.width, shape.inner_width)
        self.activation = ACTIVATIONS[shape.activation]()
        self.contract = Dense(shape.inner_width, shape.width)
        self.output_norm = nn.LayerNorm(shape.width, eps=shape.norm_eps)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, batch: Rows, key_rows: Tensor, visible: Tensor) -> Tensor:
        """`states` and the result: (packed rows, width).

        `key_rows` and `visible`: (sequences, keys), the packed rows that each one attends to.
        """
        queries = self._by_head(self.query(states), batch.rows)
        keys = self._by_head(self.key(states), key_rows)
        values = self._by_head(self.value(states), key_rows)
        # With a mask of booleans, an export would search every score for a NaN.
        mask = queries.new_zeros(()).where(visible[:, None, None], -torch.inf)
        # A CPU's half-precision attention is several times slower than its full one.
        with torch.autocast("cpu", enabled=False):
            attended = functional.scaled_dot_product_attention(queries, keys, values, mask)
        attended = attended.transpose(1, 2).flatten(0, 1).flatten(1).index_select(0, batch.cells)
        return self.after_attention(states, attended)

    def after_attention(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.attention_norm(states + self.dropout(self.attention_output(attended)))
        update = self.contract(self.activation(self.expand(states)))
        return self.output_norm(states + self.dropout(update))

    def _by_head(self, states: Tensor, rows: Tensor) -> Tensor:
        """(packed rows, width) to (sequences, heads, longest, width / heads)."""
        # index_select, unlike indexing, sums its gradient in a fixed order on a CPU.
        padded = states.float().index_select(0, rows.flatten())
        return padded.view(*rows.shape, self.heads, -1).transpose(1, 2)
