"""Put a text, its words and its entities on the network's positions, and cut it into windows."""

from collections.abc import Sequence

import numpy as np

from ..core.entities import Entity
from ..core.errors import MpbcnerError
from ..core.positions import Positions
from ..core.windows import split_windows
from ..graph.characters import Ints, PlacedWords
from ..graph.source import Word
from .batch import Piece, Text
from .model import Network


def place_text(
    network: Network,
    ids: Ints,
    positions: Positions,
    words: Sequence[Word],
    entities: Sequence[Entity] = (),
) -> Text:
    """An entity with blank edges is learned without them, and one that is too long is not."""
    labels, graph_labels = network.blueprint.labels, network.blueprint.graph_labels
    gold = set()
    for entity in entities:
        if entity.label not in labels:
            raise MpbcnerError(
                f"The label {entity.label!r} is not among the model's: {', '.join(labels)}. "
                "Labels are fixed by initialize, so train a new model on all the examples."
            )
        own = positions.of(entity)
        if 0 < len(own) <= network.settings.max_span:
            gold.add((own[0], own[-1], labels.index(entity.label)))
    starts = np.array(positions.starts, dtype=np.int64)
    return Text(
        ids,
        PlacedWords(words, starts, graph_labels) if graph_labels else None,
        np.array(sorted(gold), dtype=np.int64).reshape(-1, 3),
    )


def cut_into_pieces(network: Network, texts: Sequence[Text]) -> list[Piece]:
    size, overlap = network.settings.window, network.settings.max_span
    return [
        Piece(number, text, window)
        for number, text in enumerate(texts)
        for window in split_windows(len(text.ids), size=size, overlap=overlap)
    ]
