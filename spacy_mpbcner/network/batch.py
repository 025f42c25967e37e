"""Windows of text as the network takes them, and their packing into batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..core.windows import Window
from ..graph.characters import Ints, PlacedWords

Item = TypeVar("Item")


@dataclass(frozen=True)
class Text:
    """A text on its positions.

    `ids`: (positions,), the encoder's ids or else rows of the upstream vectors.
    `gold`: (entities, 3), as first position, last position and label, sorted.
    `edges`: (positions, 2), whether an entity can begin there and whether one can end there.
    `complete`: (labels,), whether `gold` has all of that label's entities.
    `stops`: the positions before which a window can end with no overlap, sorted.
    """

    ids: Ints
    words: PlacedWords | None
    gold: Ints
    edges: NDArray[np.bool_]
    complete: NDArray[np.bool_]
    stops: Sequence[int] = ()

    def gold_touching(self, start: int, end: int) -> Ints:
        firsts, reach = self._gold_index
        near = self.gold[np.searchsorted(reach, start) : np.searchsorted(firsts, end)]
        return near[near[:, 1] >= start]

    @cached_property
    def _gold_index(self) -> tuple[Ints, Ints]:
        return self.gold[:, 0].copy(), np.maximum.accumulate(self.gold[:, 1])


class Piece(NamedTuple):
    """One window of a text. `number` tells the caller which text."""

    number: int
    text: Text
    window: Window

    @property
    def length(self) -> int:
        return self.window.end - self.window.start


class Batch(NamedTuple):
    """Windows end to end, with no padding. Positions count through the whole batch.

    `ids`, `windows` (each one's index), `room` (the positions from each to its window's end) and
    `owned`: (positions,). `lengths`: (windows,), none over `longest`. `graph`: as in `Graph`.
    `edges`: as in `Text`. `gold`: as in `Text`, cut to the windows.
    `complete`: (windows, labels), as in `Text`.
    """

    ids: Tensor
    lengths: Tensor
    longest: int
    windows: Tensor
    room: Tensor
    owned: Tensor
    edges: Tensor
    graph: tuple[Tensor, Tensor, Tensor] | None
    gold: Tensor
    complete: Tensor


def rows_in_a_batch(device: torch.device) -> int:
    """For prediction: enough to keep a GPU busy, or few enough to stay in a CPU's cache."""
    return 16384 if device.type == "cuda" else 1024


def group_by_length(
    items: Iterable[Item], rows: Callable[[Item], int], budget: int
) -> Iterator[list[Item]]:
    """Groups of items of similar size, whose padded rows stay within the budget."""
    group: list[Item] = []
    for item in sorted(items, key=rows):
        if group and (len(group) + 1) * rows(item) > budget:
            yield group
            group = []
        group.append(item)
    if group:
        yield group


def collate(pieces: Sequence[Piece], device: torch.device) -> Batch:
    ids, room, owned, gold = [], [], [], []
    classes, places, arcs = [], [], []
    first = 0
    for piece in pieces:
        text, (start, end, own_start, own_end) = piece.text, piece.window
        positions = np.arange(start, end)
        ids.append(text.ids[start:end])
        room.append(end - positions)
        owned.append((own_start <= positions) & (positions < own_end))
        spans = text.gold_touching(start, end)
        # A cut end lies on a position that the window does not own, where no loss is taken.
        spans[:, :2] = spans[:, :2].clip(start, end - 1) + first - start
        gold.append(spans)
        if text.words is not None:
            graph = text.words.graph(start, end)
            classes.append(graph.classes)
            places.append(graph.places)
            arcs.append(graph.edges + np.array([[first], [first], [0]]))
        first += piece.length

    def joined(parts: Sequence[np.ndarray], axis: int = 0) -> Tensor:
        return torch.from_numpy(np.concatenate(parts, axis=axis)).to(device)

    lengths = [piece.length for piece in pieces]
    return Batch(
        ids=joined(ids),
        lengths=torch.tensor(lengths, device=device),
        longest=max(lengths),
        windows=joined([np.repeat(np.arange(len(pieces)), lengths)]),
        room=joined(room),
        owned=joined(owned),
        edges=joined([piece.text.edges[slice(*piece.window[:2])] for piece in pieces]),
        graph=(joined(classes), joined(places), joined(arcs, axis=1)) if arcs else None,
        gold=joined(gold),
        complete=joined([piece.text.complete[None] for piece in pieces]),
    )
