"""A pretrained encoder's embeddings and layers, with the prompts that the text reads."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from ...engine.backend import Rows
from ...engine.blueprint import EncoderShape
from .layer import Layer
from .prompts import Prompts


class Encoder(nn.Module):
    def __init__(
        self, shape: EncoderShape, *, dropout: float, prompts: Prompts | None = None
    ) -> None:
        super().__init__()
        self.pieces = nn.Embedding.from_pretrained(torch.empty(shape.vocabulary_size, shape.width))
        self.positions = nn.Embedding.from_pretrained(torch.empty(shape.max_positions, shape.width))
        self.norm = nn.LayerNorm(shape.width, eps=shape.norm_eps).requires_grad_(False)
        self.layers = nn.ModuleList(Layer(shape, dropout=dropout) for _ in range(shape.layers))
        self.prompts, self._dropout = prompts, dropout

    def start_from(self, pretrained: Mapping[str, Tensor]) -> None:
        own = {name: value for name, value in self.state_dict().items() if "prompts." in name}
        self.load_state_dict({**pretrained, **own})
        if self.prompts is not None:
            self.prompts.start_from(self.pieces.weight)

    @property
    def is_fixed(self) -> bool:
        """Whether training always gets the same states for a window."""
        return not self._dropout and not any(one.requires_grad for one in self.parameters())

    def forward(
        self, batch: Rows, *, prompt_rows: Tensor | None = None, cues: Tensor | None = None
    ) -> Tensor:
        """(packed rows, width). `cues` are added to the first rows' embeddings."""
        states, key_rows, visible = self.pieces(batch.ids).float(), batch.rows, batch.real
        if cues is not None:
            states[: cues.shape[0]] += cues
        if self.prompts is not None and prompt_rows is not None:
            states[prompt_rows] = self.prompts.embeddings
            if self.prompts.is_shared:
                key_rows, visible = _with_shared(batch, prompt_rows[0])
        states = self.norm(states + self.positions(batch.positions))
        for index, layer in enumerate(self.layers):
            if self.prompts is not None and prompt_rows is not None:
                states = self.prompts.renew(states, prompt_rows, index)
            states = layer(states, batch, key_rows, visible)
        return states


def _with_shared(batch: Rows, shared: Tensor) -> tuple[Tensor, Tensor]:
    """`shared`: (rows,), packed rows of the first sequence that all the others attend to."""
    # The sequence that holds the shared rows sees them once already.
    elsewhere = (batch.rows[:, :1] > shared[-1]).expand(-1, len(shared))
    key_rows = torch.cat([shared.expand(batch.rows.shape[0], -1), batch.rows], dim=1)
    return key_rows, torch.cat([elsewhere, batch.real], dim=1)
