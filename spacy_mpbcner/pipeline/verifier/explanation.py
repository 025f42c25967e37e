"""Why a span was marked: its prototypes, and the training mentions that are most like it."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from ...core.entities import Entity, Record
from ...core.errors import MpbcnerError
from .holder import Floats, VerifierHolder
from .marking import Marked

# A mention keeps this much more than the verifier reads, in positions, for a person to read.
_WIDER_CONTEXT = 12


class Precedent(NamedTuple):
    """A labelled span, `text`, and the text on either side of it."""

    before: str
    text: str
    after: str
    label: str


class Explanation(NamedTuple):
    """Similarities are cosines. `no_entity` is to the nearest prototype that stands for none."""

    vector: Floats
    similarities: dict[str, float]
    no_entity: float
    nearest: list[tuple[Precedent, float]]


class Precedents:
    """The training mentions that a verifier saves. They are encoded when first asked for."""

    def __init__(self, mentions: list[Precedent]) -> None:
        self.mentions = mentions
        self._vectors: Floats | None = None

    @classmethod
    def collect(cls, holder: VerifierHolder, records: Sequence[Record], limit: int) -> "Precedents":
        """Labels take turns, so that a rare one is never crowded out."""
        blueprint, reach = holder.blueprint, holder.settings.context + _WIDER_CONTEXT
        by_label: dict[str, dict[Precedent, None]] = {}
        for record in records:
            text, (positions, _) = record.text, blueprint.vocabulary.read(record.text)
            for start, end, label, _ in record.entities:
                if own := positions.of(Entity(start, end, label)):
                    left = min(positions.starts[max(own[0] - reach, 0)], start)
                    right = positions.ends[min(own[-1] + reach, len(positions.ends) - 1)]
                    mention = Precedent(text[left:start], text[start:end], text[end:right], label)
                    by_label.setdefault(label, {})[mention] = None
        in_turns = filter(None, chain.from_iterable(zip_longest(*by_label.values())))
        return cls(list(islice(in_turns, limit)))

    def explain(
        self, holder: VerifierHolder, text: str, entities: Sequence[Entity], nearest: int
    ) -> list[Explanation]:
        if nearest < 0:
            raise MpbcnerError("pipeline:negative_nearest", nearest=nearest)
        labels, vectors = holder.blueprint.labels, holder.vectors(_mark_all(holder, text, entities))
        to_prototypes = (vectors @ holder.prototypes.T).tolist()
        return [
            Explanation(
                vector,
                dict(zip(labels, cosines, strict=False)),
                max(cosines[len(labels) :]),
                self._nearest(holder, vector, nearest) if nearest else [],
            )
            for vector, cosines in zip(vectors, to_prototypes, strict=True)
        ]

    def _nearest(
        self, holder: VerifierHolder, vector: Floats, count: int
    ) -> list[tuple[Precedent, float]]:
        if self._vectors is None:
            marked = []
            for before, text, after, label in self.mentions:
                entity = Entity(len(before), len(before) + len(text), label)
                marked += _mark_all(holder, before + text + after, [entity])
            self._vectors = holder.vectors(marked)
        cosines = self._vectors @ vector
        return [(self.mentions[n], float(cosines[n])) for n in np.argsort(-cosines)[:count]]


def _mark_all(holder: VerifierHolder, text: str, spans: Sequence[Entity]) -> list[Marked]:
    marked, _ = holder.mark(Record(text, list(spans)))
    for start, end, _, _ in spans:
        if (start, end) not in marked:
            raise MpbcnerError("pipeline:blank_span", text=text[start:end], start=start)
    return [marked[span[:2]] for span in spans]
