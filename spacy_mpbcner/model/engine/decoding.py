"""From the network's scores to entities in the untouched text."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.entities import Entity
from .backend import Array, Backend
from .batches import Piece, collate, group_pieces
from .blueprint import PointerBlueprint
from .preparing import Text


def find_entities(
    blueprint: PointerBlueprint,
    backend: Backend,
    texts: Sequence[Text],
    threshold: float,
    upstream: Array = None,
) -> list[list[Entity]]:
    """Each text's spans that score at least `threshold`, before any rule on overlaps."""
    found: list[list[Entity]] = [[] for _ in texts]
    for pieces in group_pieces(blueprint, texts, backend.rows_in_a_batch):
        ranked = backend.score(collate(blueprint, pieces, upstream))
        for number, entity in decode(blueprint.labels, pieces, ranked, threshold):
            found[number].append(entity)
    return [text.mender.mend(own, blueprint.habits) for text, own in zip(texts, found, strict=True)]


def decode(
    labels: Sequence[str], pieces: Sequence[Piece], ranked: Sequence[Array], threshold: float
) -> Iterator[tuple[int, Entity]]:
    """Each entity, with its text's number.

    `ranked`: the scores, labels and lengths less one of the best spans from each position, all
    (positions, spans). A span that cannot be scores -1.
    """
    row = 0
    for piece in pieces:
        number, text, (start, end, _, _) = piece
        row += len(piece.lead.ids)
        scores, indices, extents = (part[row : row + end - start] for part in ranked)
        row += end - start
        for at in zip(*(scores.astype(np.float64) >= threshold).nonzero(), strict=True):
            first = start + at[0]
            offsets = text.positions.starts[first], text.positions.ends[first + extents[at]]
            yield number, Entity(*offsets, labels[indices[at]], float(scores[at]))
