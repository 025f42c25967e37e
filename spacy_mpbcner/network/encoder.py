"""The pretrained encoder, reading windows of text together with the prompts."""

from typing import NamedTuple

from torch import Tensor

from .bert import Bert
from .layer import EncoderShape
from .layout import Arrangement, Layout
from .prompts import Prompts


class Encoded(NamedTuple):
    """`characters`: (positions, width). `slots`: (1 or windows, labels, 2, width), if prompted."""

    characters: Tensor
    slots: Tensor | None


class Encoder(Bert):
    def __init__(
        self,
        shape: EncoderShape,
        prompts: Prompts | None,
        arrangement: Arrangement,
        *,
        dropout: float,
    ) -> None:
        super().__init__(shape, dropout=dropout)
        self.prompts, self.arrangement, self.dropout = prompts, arrangement, dropout

    def start_from(self, pretrained: dict[str, Tensor]) -> None:
        own = {name: value for name, value in self.state_dict().items() if "prompts." in name}
        self.load_state_dict(pretrained | own)
        if self.prompts is not None:
            self.prompts.start_from(self.pieces.weight)

    @property
    def is_fixed(self) -> bool:
        """Whether training always gets the same states for a window."""
        learns = any(parameter.requires_grad for parameter in self.parameters())
        return not learns and self.dropout == 0

    def forward(self, layout: Layout) -> Encoded:
        prompts, prompt_rows = self.prompts, layout.prompt_rows
        states = self.pieces(layout.ids)
        shared = None
        if prompts is not None:
            states[prompt_rows] = prompts.embeddings
            shared = None if self.arrangement.prompts_read_text else prompt_rows[0]
        states, packing = self.embed(states, layout.positions, layout.packing)
        for index, layer in enumerate(self.layers):
            if prompts is not None:
                states = prompts.renew(states, prompt_rows, index)
            states = layer(states, packing, shared=shared)
        characters = states.index_select(0, layout.text_rows)
        if prompts is None:
            return Encoded(characters, None)
        slot_rows = prompt_rows[:, prompts.slots]
        slots = states.index_select(0, slot_rows.flatten())
        return Encoded(characters, slots.view(*slot_rows.shape, -1))
