"""From marked spans to their prototypes, whether the encoder runs in torch or is exported."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..batch import group_by_length, rows_in_a_batch
from ..layer import Packing
from ..settings import require
from .marking import ADDED_ROWS, LONGEST_SPAN, Marked
from .settings import VerifierBlueprint, VerifierSettings

_START, _INSIDE, _END = range(3)


class MarkedRows(NamedTuple):
    """`ids`, `positions`: (packed rows,). `roles`: (packed rows, 3), 1 at [S], inside, and at [E].

    `cue_rows`: (spans, 3), the rows of [CLS], [S] and [E].
    """

    packing: Packing
    ids: Tensor
    positions: Tensor
    roles: Tensor
    cue_rows: Tensor


class Judge(nn.Module):
    """Classes are the labels, in order, and then "no entity"."""

    prototypes: nn.Parameter

    def __init__(self, blueprint: VerifierBlueprint, settings: VerifierSettings) -> None:
        super().__init__()
        self.blueprint, self.settings = blueprint, settings
        room = (blueprint.shape.max_positions - LONGEST_SPAN - ADDED_ROWS) // 2
        require(settings.context <= room, "context", settings.context, f"at most {room} here")

    @property
    def device(self) -> torch.device:
        return self.prototypes.device

    def read(self, rows: MarkedRows) -> Tensor:
        """(spans, dimension), each of length 1."""
        raise NotImplementedError

    @torch.no_grad()
    def vectors(self, spans: Sequence[Marked]) -> Tensor:
        """`read` for any number of spans, in batches of similar lengths."""
        self.eval()
        vectors = self.prototypes.new_empty(len(spans), self.settings.dimension)
        lengths = [span.length for span in spans]
        budget = rows_in_a_batch(self.device)
        for group in group_by_length(range(len(spans)), lengths.__getitem__, budget):
            vectors[group] = self.read(self.lay_out([spans[index] for index in group]))
        return vectors

    def cosines(self, vectors: Tensor) -> Tensor:
        """(spans, prototypes)."""
        return vectors @ functional.normalize(self.prototypes, dim=1).T

    def logits(self, vectors: Tensor) -> Tensor:
        """(spans, classes). Several negative prototypes share out the negatives as they will."""
        scaled = self.cosines(vectors) / self.settings.temperature
        labels = len(self.blueprint.labels)
        return torch.cat([scaled[:, :labels], scaled[:, labels:].logsumexp(1, keepdim=True)], 1)

    def lay_out(self, spans: Sequence[Marked]) -> MarkedRows:
        vocabulary = self.blueprint.vocabulary
        has_cues = self.settings.fusion != "cls+unk+unk"
        ids, positions, roles, cue_rows = [], [], [], []
        row = 0
        for span in spans:
            own = np.concatenate([[vocabulary.cls_id], span.ids, [vocabulary.sep_id]])
            start, end = span.cue_rows
            # A cue starts as a copy of the character beside it, position and all. So the text
            # reads as it did in pretraining, and a few examples suffice to teach the cues.
            source = np.insert(np.arange(len(own)), [start, end - 1], [start, end - 2])
            own = own[source]
            if not has_cues:
                own[[start, end]] = vocabulary.unknown_id
            role = np.zeros((len(own), 3), dtype=np.float32)
            role[start, _START] = role[start + 1 : end, _INSIDE] = role[end, _END] = has_cues
            ids.append(own)
            positions.append(source)
            roles.append(role)
            cue_rows.append([[row, row + start, row + end]])
            row += len(own)

        def joined(parts: Sequence[np.typing.ArrayLike]) -> Tensor:
            return torch.from_numpy(np.concatenate(parts)).to(self.device)

        packing = Packing.of(joined([[span.length for span in spans]]))
        return MarkedRows(packing, joined(ids), joined(positions), joined(roles), joined(cue_rows))
