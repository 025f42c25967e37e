"""Put a text, its words and its entities on the network's positions, and cut it into windows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..core.entities import Entity
from ..core.labels import label_index
from ..core.partial import Complete, is_complete
from ..core.passages import full_stops
from ..core.positions import Positions, word_edges
from ..core.windows import split_windows
from ..graph.characters import Ints, PlacedWords
from ..graph.source import Word
from .batch import Piece, Text
from .finder import Finder


def place_text(
    network: Finder,
    text: str,
    positions: Positions,
    ids: Ints,
    words: Sequence[Word],
    entities: Sequence[Entity] = (),
    complete: Complete = None,
) -> Text:
    """An entity with blank edges is learned without them, and one that is too long is not."""
    labels, graph_labels = network.blueprint.labels, network.blueprint.graph_labels
    gold = set()
    for entity in entities:
        own, label = positions.of(entity), label_index(labels, entity.label)
        if 0 < len(own) <= network.settings.max_span:
            gold.add((own[0], own[-1], label))
    starts = np.array(positions.starts, dtype=np.int64)
    stops = full_stops(text, entities) if network.blueprint.cuts_at_stops else []
    return Text(
        ids,
        PlacedWords(words, starts, graph_labels) if graph_labels else None,
        np.array(sorted(gold), dtype=np.int64).reshape(-1, 3),
        find_edges(text, positions, whole_words=network.blueprint.whole_words),
        np.array([is_complete(label, complete) for label in labels]),
        np.searchsorted(starts, stops).tolist(),
    )


def find_edges(text: str, positions: Positions, *, whole_words: bool) -> NDArray[np.bool_]:
    """`Text.edges`."""
    if not whole_words:
        return np.ones((len(positions.starts), 2), dtype=bool)
    return np.array(word_edges(text, positions), dtype=bool).reshape(-1, 2)


def cut_into_pieces(network: Finder, texts: Sequence[Text]) -> list[Piece]:
    size, overlap = network.settings.window, network.settings.max_span
    return [
        Piece(number, text, window)
        for number, text in enumerate(texts)
        for window in split_windows(len(text.ids), size=size, overlap=overlap, stops=text.stops)
    ]
