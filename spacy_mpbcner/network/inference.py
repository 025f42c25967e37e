"""Run the network over whole texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .batch import Text, collate, group_by_length, rows_in_a_batch
from .finder import Finder
from .texts import cut_into_pieces


class Found(NamedTuple):
    """A span by its first and last positions in its text, with the label's index."""

    first: int
    last: int
    label: int
    score: float


@torch.no_grad()
def find_spans(
    network: Finder, texts: Sequence[Text], *, threshold: float, upstream: Tensor | None = None
) -> list[list[Found]]:
    """Each text's spans that score at least `threshold`, before any rule on overlaps."""
    network.eval()
    found: list[list[Found]] = [[] for _ in texts]
    all_pieces = cut_into_pieces(network, texts)
    for pieces in group_by_length(all_pieces, network.rows_for, rows_in_a_batch(network.device)):
        ranked = network.rank(collate(pieces, network.device), upstream)
        scores, labels, extents = (part.cpu().numpy() for part in ranked)
        passed = rows, _ = (scores.astype(np.float64) >= threshold).nonzero()
        numbers = np.repeat([piece.number for piece in pieces], [piece.length for piece in pieces])
        firsts = np.concatenate([np.arange(*piece.window[:2]) for piece in pieces])[rows]
        columns = numbers[rows], firsts, firsts + extents[passed], labels[passed], scores[passed]
        for number, *span in zip(*(column.tolist() for column in columns), strict=True):
            found[number].append(Found(*span))
    return found
