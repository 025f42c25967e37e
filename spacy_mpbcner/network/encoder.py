"""The pretrained encoder, reading windows of text together with the prompts."""

from typing import NamedTuple

import torch
from torch import Tensor

from .bert import Bert
from .layer import EncoderShape, Packing
from .prompts import Prompts


class Encoded(NamedTuple):
    """`characters`: (positions, width). `slots`: (1 or windows, labels, 2, width), if prompted."""

    characters: Tensor
    slots: Tensor | None


class _Layout(NamedTuple):
    """The packed rows: `[CLS] text [SEP]` for each window, and the prompts."""

    packing: Packing
    ids: Tensor
    positions: Tensor
    text_rows: Tensor
    prompt_rows: Tensor


class Encoder(Bert):
    """With `prompts_read_text`, each window carries its own copy of the prompts, as in the paper.

    Otherwise one copy serves the whole batch: the text reads it, and it reads only itself.
    """

    def __init__(
        self,
        shape: EncoderShape,
        prompts: Prompts | None,
        *,
        cls_id: int,
        sep_id: int,
        prompts_read_text: bool,
        dropout: float,
    ) -> None:
        super().__init__(shape, dropout=dropout)
        self.prompts = prompts
        self.cls_id, self.sep_id = cls_id, sep_id
        self.prompts_read_text = prompts_read_text
        self.dropout = dropout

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

    @property
    def rows_per_window(self) -> int:
        return 2 + (self.prompts.length if self.prompts and self.prompts_read_text else 0)

    def forward(self, ids: Tensor, lengths: Tensor) -> Encoded:
        """`ids`: (positions,), all windows end to end. `lengths`: (windows,)."""
        layout = self._lay_out(ids, lengths)
        prompts, prompt_rows = self.prompts, layout.prompt_rows
        states = self.pieces(layout.ids)
        shared = None
        if prompts is not None:
            states[prompt_rows] = prompts.embeddings
            shared = None if self.prompts_read_text else prompt_rows[0]
        states = self.embed(states, layout.positions)
        for index, layer in enumerate(self.layers):
            if prompts is not None:
                states = prompts.renew(states, prompt_rows, index)
            states = layer(states, layout.packing, shared=shared)
        characters = states.index_select(0, layout.text_rows)
        if prompts is None:
            return Encoded(characters, None)
        slot_rows = prompt_rows[:, prompts.slots]
        slots = states.index_select(0, slot_rows.flatten())
        return Encoded(characters, slots.view(*slot_rows.shape, -1))

    def _lay_out(self, ids: Tensor, lengths: Tensor) -> _Layout:
        prompt_length = self.prompts.length if self.prompts is not None else 0
        carried = prompt_length if self.prompts_read_text else 0
        own_sequence = prompt_length > carried
        sizes = lengths + carried + 2
        if own_sequence:
            # The prompts get a [CLS] and [SEP] of their own, which BERT's idle heads rest on.
            sizes = torch.cat([sizes.new_tensor([prompt_length + 2]), sizes])
        packing = Packing.of(sizes)
        positions = packing.columns - carried
        is_last = packing.columns == (sizes - 1).repeat_interleave(sizes)
        is_inner = (positions > 0) & ~is_last
        is_prompt = positions < 0
        if own_sequence:
            is_prompt[: prompt_length + 2] = is_inner[: prompt_length + 2]
        all_ids = torch.where(is_last, self.sep_id, self.cls_id)
        text_rows = (is_inner & ~is_prompt).nonzero()[:, 0]
        all_ids[text_rows] = ids
        # Prompts take the last positions, so that the text keeps those of pretraining.
        if own_sequence:
            positions[1 : prompt_length + 2] -= prompt_length + 2
        prompt_rows = is_prompt.nonzero().view(len(lengths) if carried else 1, prompt_length)
        return _Layout(
            packing, all_ids, positions % self.shape.max_positions, text_rows, prompt_rows
        )
