"""Put a text, its words and its entities on the network's positions, and cut it into windows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...core.blocks import Block
from ...core.entities import Record
from ...core.labels import label_index
from ...core.mending import Mender
from ...core.partial import complete_labels, is_complete
from ...core.passages import full_stops
from ...core.positions import Positions, word_edges
from ...core.windows import Window, split_windows
from ...documents import blocks_of
from ..graph.characters import Ints, PlacedWords
from ..graph.parser import Word
from .blueprint import PointerBlueprint
from .leads import Lead, lead_windows
from .shown_text import show_breaks


@dataclass(frozen=True)
class Text:
    """A text on its positions.

    `ids`: (positions,), the encoder's ids or else rows of the upstream vectors.
    `edges`: (positions, 2), whether an entity can begin there and whether one can end there.
    `gold`: (entities, 3), as first position, last position and label, sorted.
    `complete`: (labels,), whether `gold` has all of that label's entities.
    """

    positions: Positions
    ids: Ints
    windows: list[Window]
    words: PlacedWords | None
    edges: NDArray[np.bool_]
    gold: Ints
    complete: NDArray[np.bool_]
    mender: Mender
    leads: dict[Window, Lead]

    def gold_touching(self, start: int, end: int) -> Ints:
        firsts, reach = self._gold_index
        near = self.gold[np.searchsorted(reach, start) : np.searchsorted(firsts, end)]
        return near[near[:, 1] >= start]

    @cached_property
    def _gold_index(self) -> tuple[Ints, Ints]:
        return self.gold[:, 0].copy(), np.maximum.accumulate(self.gold[:, 1])


def prepare(
    blueprint: PointerBlueprint,
    record: Record,
    words: Sequence[Word] = (),
    upstream: tuple[Positions, Ints] | None = None,
    find_blocks: Callable[[Record], Sequence[Block]] = blocks_of,
) -> Text:
    """`upstream` holds a listener's positions, and the row of each one's vector.

    An entity with blank edges is learned without them, and one that is too long is not.
    """
    text, settings, vocabulary = record.text, blueprint.settings, blueprint.vocabulary
    read = vocabulary.read(text) if vocabulary else upstream
    assert read is not None
    mender = Mender(text, record.blocks)
    crossed = {kind for own in blueprint.habits.values() for kind in own}
    breaks = [one for one in mender.breaks if one.kind not in crossed]
    separator_id = vocabulary.separator_id if vocabulary else None
    positions, ids, borders = show_breaks(text, *read, breaks, separator_id, record.entities)
    starts, ends = np.array(positions, dtype=np.int64)
    gold = set()
    for entity in record.entities:
        own, label = positions.of(entity), label_index(blueprint.labels, entity.label)
        if 0 < len(own) <= settings.max_span:
            gold.add((own[0], own[-1], label))
    stops = np.searchsorted(starts, full_stops(text, record.entities) * blueprint.cuts_at_stops)
    split = partial(
        split_windows, size=settings.window, overlap=settings.max_span, stops=stops.tolist()
    )
    windows = [window for start, end in pairwise(borders) for window in split(end, start=start)]
    leads = {}
    if blueprint.reads_leads:
        leads = lead_windows(blueprint, find_blocks(record), positions, windows)
        windows = list(leads)
    edges = np.repeat((starts < ends)[:, None], 2, axis=1)
    if blueprint.whole_words:
        edges &= np.array(word_edges(text, positions), dtype=bool).reshape(-1, 2)
    complete = complete_labels(record.extra)
    return Text(
        positions,
        ids,
        windows,
        PlacedWords(words, starts, blueprint.graph_labels) if blueprint.graph_labels else None,
        edges,
        np.array(sorted(gold), dtype=np.int64).reshape(-1, 3),
        np.array([is_complete(label, complete) for label in blueprint.labels]),
        mender,
        leads,
    )
