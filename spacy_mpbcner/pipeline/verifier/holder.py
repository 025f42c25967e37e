"""The verifier's network: from marked spans to their vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.entities import Record
from ...model.engine.backend import group_by_length
from ..steps.holder import Holder
from .marking import Marked, collate_marked, mark, read
from .review import Offsets
from .settings import VerifierBlueprint

Floats = NDArray[np.float32]


class VerifierHolder(Holder[VerifierBlueprint]):
    factory = "mpbcner_verifier"
    blueprint_type = VerifierBlueprint

    @property
    def prototypes(self) -> Floats:
        """(prototypes, dimension), each of length 1: the labels', and then those of no entity."""
        prototypes = self.backend.weight("prototypes")
        return prototypes / np.linalg.norm(prototypes, axis=1, keepdims=True)

    def mark(self, record: Record) -> tuple[dict[Offsets, Marked], int]:
        """Each span that holds something visible, and the text's number of positions."""
        reading = read(self.blueprint, record)
        marked = {
            span[:2]: mark(reading, own[0], own[-1], context=self.settings.context)
            for span in record.entities
            if (own := reading.positions.of(span))
        }
        return marked, len(reading.ids)

    def vectors(self, spans: Sequence[Marked]) -> Floats:
        """(spans, dimension), each of length 1."""
        vectors = np.empty((len(spans), self.settings.dimension), dtype=np.float32)
        rows = self.backend.rows_in_a_batch
        for group in group_by_length(range(len(spans)), lambda index: spans[index].length, rows):
            batch = collate_marked(self.blueprint, [spans[index] for index in group])
            [vectors[group]] = self.backend.score(batch)
        return vectors

    def odds(self, vectors: Floats) -> list[dict[str, float]]:
        """For each span, the logit of each label against all the other prototypes."""
        labels = self.blueprint.labels
        logits = vectors @ self.prototypes.T / self.settings.temperature
        itself = np.eye(len(labels), logits.shape[1], dtype=bool)
        rivals = np.logaddexp.reduce(np.where(itself, -np.inf, logits[:, None]), axis=2)
        odds = logits[:, : len(labels)] - rivals + self.settings.calibration
        return [dict(zip(labels, row, strict=True)) for row in odds.tolist()]

    def _torch_types(self) -> tuple[Any, Any]:
        from .network import VerifierNetwork
        from .trainer import VerifierTrainer

        return VerifierNetwork, VerifierTrainer
