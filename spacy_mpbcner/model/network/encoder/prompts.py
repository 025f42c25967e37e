"""One prompt for each label: a start slot, the label's words and an end slot."""

import torch
from torch import Tensor, nn

from ...engine.blueprint import PointerBlueprint

# States are about ten times the size of weights, so their offsets must move that much faster.
_OFFSET_SCALE = 10.0


class Prompts(nn.Module):
    """All labels' prompts, end to end.

    kind   slots  words                       trained
    full   yes    yes                         in every layer
    slot   yes    no                          in every layer
    hard   no     yes                         no
    soft   no     as many random vectors      in every layer

    Without slots, a prompt's first and last vectors stand in for them.
    """

    embeddings: Tensor
    slots: Tensor

    def __init__(self, blueprint: PointerBlueprint, kind: str) -> None:
        super().__init__()
        assert blueprint.shape is not None
        self.kind, self.word_ids = kind, blueprint.word_ids
        #: Whether one copy serves a batch. The text then reads it, and it reads only itself.
        self.is_shared = not blueprint.carried_prompts
        lengths = torch.tensor(blueprint.prompt_lengths)
        size = blueprint.shape.layers, int(lengths.sum()), blueprint.shape.width
        ends = lengths.cumsum(0)
        # (labels, 2): the rows of each label's start and end slots.
        self.register_buffer("slots", torch.stack([ends - lengths, ends - 1], 1), persistent=False)
        self.register_buffer("embeddings", torch.zeros(size[1:]))
        self.offsets = None if kind == "hard" else nn.Parameter(torch.zeros(size))

    @torch.no_grad()
    def start_from(self, pieces: Tensor) -> None:
        """Fill the prompts from the encoder's embedding table, (vocabulary, width)."""
        if self.kind in ("slot", "soft"):
            self.embeddings.normal_(std=float(pieces.std()))
            return
        rows = []
        for ids in self.word_ids:
            words = pieces[list(ids)]
            slot = words.mean(0, keepdim=True)
            rows += [slot, words, slot] if self.kind == "full" else [words]
        self.embeddings.copy_(torch.cat(rows))

    def renew(self, states: Tensor, rows: Tensor, layer: int) -> Tensor:
        """Add this layer's prompts to `states` (packed rows, width) at `rows` (copies, length)."""
        if self.offsets is None:
            return states
        offsets = (self.offsets[layer] * _OFFSET_SCALE).to(states.dtype)
        return states.index_add(0, rows.flatten(), offsets.repeat(rows.shape[0], 1))
