"""What the engine asks of a back end, and the rows that it hands one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: NumPy's, until a back end makes it its own.
Array = Any
Item = TypeVar("Item")

WEIGHTS_FILE, ONNX_FILE = "weights.safetensors", "network.onnx"
#: Few enough to stay in a CPU's cache.
ROWS_ON_A_CPU = 1024


@dataclass(frozen=True, kw_only=True)
class Rows:
    """Sequences end to end, as an encoder takes them. Only attention pays for padding.

    `ids`, `positions`: (packed rows,). `rows`: (sequences, longest), a padded grid of indices
    into the packed rows. `real`: the same shape, False on padding. `cells`: (packed rows,),
    indices into the flattened grid. Saved exports know a batch's arrays by these names for ever.
    """

    ids: Array
    positions: Array
    rows: Array
    real: Array
    cells: Array


class Backend(Protocol):
    rows_in_a_batch: int

    def score(self, batch: Rows) -> Sequence[NDArray[Any]]:
        """The network's outputs."""

    def weight(self, name: str) -> NDArray[np.float32]:
        """One of those that an export keeps at hand."""

    def to_files(self) -> dict[str, bytes]:
        """What a saved pipeline holds of the network."""


def pack(ids: Sequence[NDArray[np.int64]], positions: Sequence[ArrayLike]) -> dict[str, Array]:
    """The fields of `Rows`, from each sequence's ids and positions."""
    lengths = np.array([len(own) for own in ids])
    columns = np.arange(lengths.max())
    real = columns < lengths[:, None]
    return {
        "ids": np.concatenate(ids),
        "positions": np.concatenate(positions),
        "rows": ((lengths.cumsum() - lengths)[:, None] + columns) * real,
        "real": real,
        "cells": np.flatnonzero(real),
    }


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
