"""Why a span was marked: its prototypes, and the training mentions that are most like it."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from ..core.entities import Entity, Record
from ..core.errors import MpbcnerError
from .verifier_shim import VerifierShim

# A mention keeps this much more than the verifier reads, in positions, for a person to read.
_WIDER_CONTEXT = 12


class Mention(NamedTuple):
    """A labelled span, `text`, and the text on either side of it."""

    before: str
    text: str
    after: str
    label: str


class Explanation(NamedTuple):
    """Similarities are cosines. `no_entity` is to the nearest prototype that stands for none."""

    vector: NDArray[np.float32]
    similarities: dict[str, float]
    no_entity: float
    nearest: list[tuple[Mention, float]]


class Precedents:
    """The training mentions that a verifier saves. They are encoded when first asked for."""

    def __init__(self, mentions: list[Mention]) -> None:
        self._mentions = mentions
        self.forget_vectors()

    @classmethod
    def collect(cls, shim: VerifierShim, records: Sequence[Record], limit: int) -> "Precedents":
        """Labels take turns, so that a rare one is never crowded out."""
        blueprint, reach = shim.judge.blueprint, shim.settings.context + _WIDER_CONTEXT
        by_label: dict[str, dict[Mention, None]] = {}
        for record in records:
            text, (positions, _) = record.text, blueprint.vocabulary.read(record.text)
            for entity in record.entities:
                if own := positions.of(entity):
                    left = min(positions.starts[max(own[0] - reach, 0)], entity.start)
                    right = positions.ends[min(own[-1] + reach, len(positions.ends) - 1)]
                    parts = (
                        text[left : entity.start],
                        text[slice(*entity[:2])],
                        text[entity.end : right],
                    )
                    by_label.setdefault(entity.label, {})[Mention(*parts, entity.label)] = None
        in_turns = filter(None, chain.from_iterable(zip_longest(*by_label.values())))
        return cls(list(islice(in_turns, limit)))

    @classmethod
    def from_json(cls, saved: list[list[str]]) -> "Precedents":
        return cls([Mention(*parts) for parts in saved])

    def to_json(self) -> list[Any]:
        return self._mentions

    def forget_vectors(self) -> None:
        self._vectors: Tensor | None = None

    def explain(
        self, shim: VerifierShim, text: str, entities: Sequence[Entity], nearest: int
    ) -> list[Explanation]:
        if nearest < 0:
            raise MpbcnerError(f"nearest must be 0 or more, but is {nearest}.")
        network, labels = shim.judge, shim.judge.blueprint.labels
        vectors = network.vectors(shim.mark_all(text, entities))
        cosines = network.cosines(vectors).tolist()
        return [
            Explanation(
                vector.cpu().numpy(),
                dict(zip(labels, row, strict=False)),
                max(row[len(labels) :]),
                self._nearest(shim, vector, nearest) if nearest else [],
            )
            for vector, row in zip(vectors, cosines, strict=True)
        ]

    def _nearest(
        self, shim: VerifierShim, vector: Tensor, count: int
    ) -> list[tuple[Mention, float]]:
        if self._vectors is None:
            marked = []
            for before, text, after, label in self._mentions:
                entity = Entity(len(before), len(before) + len(text), label)
                marked += shim.mark_all(before + text + after, [entity])
            self._vectors = shim.judge.vectors(marked)
        cosines, indices = (self._vectors @ vector).topk(min(count, len(self._mentions)))
        mentions = [self._mentions[index] for index in indices.tolist()]
        return list(zip(mentions, cosines.tolist(), strict=True))
