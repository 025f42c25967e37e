"""Where windows of text and the prompts stand among the encoder's rows."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from .layer import Packing


class Layout(NamedTuple):
    """The packed rows: `[CLS] text [SEP]` for each window, and the prompts."""

    packing: Packing
    ids: Tensor
    positions: Tensor
    text_rows: Tensor
    prompt_rows: Tensor


@dataclass(frozen=True, kw_only=True)
class Arrangement:
    """With `prompts_read_text`, each window carries its own copy of the prompts, as in the paper.

    Otherwise one copy serves the whole batch: the text reads it, and it reads only itself.
    """

    prompt_length: int
    prompts_read_text: bool
    cls_id: int
    sep_id: int
    max_positions: int

    @property
    def rows_per_window(self) -> int:
        return 2 + (self.prompt_length if self.prompts_read_text else 0)

    def lay_out(self, ids: Tensor, lengths: Tensor) -> Layout:
        """`ids`: (positions,), all windows end to end. `lengths`: (windows,)."""
        prompt_length = self.prompt_length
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
        return Layout(packing, all_ids, positions % self.max_positions, text_rows, prompt_rows)
