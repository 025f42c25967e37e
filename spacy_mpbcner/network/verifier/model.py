"""`[CLS] context [S] span [E] context [SEP]` to a vector, and that to the nearest prototype."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..batch import group_by_length
from ..bert import Bert
from ..layer import Packing
from ..settings import require
from .marking import ADDED_ROWS, LONGEST_SPAN, Marked
from .settings import FUSIONS, VerifierBlueprint, VerifierSettings

_ROWS_IN_A_BATCH = 1024
_START, _INSIDE, _END = range(3)


class Verifier(nn.Module):
    """Classes are the labels, in order, and then "no entity"."""

    def __init__(
        self, blueprint: VerifierBlueprint, settings: VerifierSettings, *, encoder_dropout: float
    ) -> None:
        super().__init__()
        self.blueprint, self.settings = blueprint, settings
        shape, labels, dimension = blueprint.shape, len(blueprint.labels), settings.dimension
        room = (shape.max_positions - LONGEST_SPAN - ADDED_ROWS) // 2
        require(settings.context <= room, "context", settings.context, f"at most {room} here")
        self.bert = Bert(shape, dropout=encoder_dropout)
        #: What is added at [S], within the span, and at [E].
        self.cues = nn.Parameter(torch.randn(3, shape.width) * 0.02)
        self.fuse = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(len(FUSIONS[settings.fusion]) * shape.width, dimension),
            nn.GELU(),
            nn.Linear(dimension, dimension),
        )
        count = labels + settings.count_negative_prototypes(labels)
        self.prototypes = nn.Parameter(torch.randn(count, dimension) / dimension**0.5)

    @property
    def device(self) -> torch.device:
        return self.prototypes.device

    def forward(self, spans: Sequence[Marked]) -> Tensor:
        """(spans, dimension), each of length 1."""
        states, packing, cue_rows = self._embed(spans)
        for layer in self.bert.layers:
            states = layer(states, packing)
        taken = cue_rows[:, list(FUSIONS[self.settings.fusion])]
        fused = self.fuse(states.index_select(0, taken.flatten()).view(len(spans), -1))
        return functional.normalize(fused.float(), dim=1)

    @torch.no_grad()
    def vectors(self, spans: Sequence[Marked]) -> Tensor:
        """`forward` for any number of spans, in batches of similar lengths."""
        self.eval()
        vectors = self.prototypes.new_empty(len(spans), self.settings.dimension)
        lengths = [span.length for span in spans]
        for group in group_by_length(range(len(spans)), lengths.__getitem__, _ROWS_IN_A_BATCH):
            vectors[group] = self([spans[index] for index in group])
        return vectors

    def cosines(self, vectors: Tensor) -> Tensor:
        """(spans, prototypes)."""
        return vectors @ functional.normalize(self.prototypes, dim=1).T

    def logits(self, vectors: Tensor) -> Tensor:
        """(spans, classes). Several negative prototypes share out the negatives as they will."""
        scaled = self.cosines(vectors) / self.settings.temperature
        labels = len(self.blueprint.labels)
        return torch.cat([scaled[:, :labels], scaled[:, labels:].logsumexp(1, keepdim=True)], 1)

    def _embed(self, spans: Sequence[Marked]) -> tuple[Tensor, Packing, Tensor]:
        """The packed rows, and (spans, 3): the rows of [CLS], [S] and [E]."""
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

        pieces = self.bert.pieces(joined(ids)) + joined(roles) @ self.cues
        packing = Packing.of(joined([[span.length for span in spans]]))
        return self.bert.embed(pieces, joined(positions)), packing, joined(cue_rows)
