"""Run the network over whole texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .batch import Text, collate, group_by_length
from .model import Network
from .texts import cut_into_pieces

_ROWS_IN_A_BATCH = 1024
# Keeps the output linear in the text even at a threshold of 0.
MAX_SPANS_FROM_ONE_START = 16


class Found(NamedTuple):
    """A span by its first and last positions in its text, with the label's index."""

    first: int
    last: int
    label: int
    score: float


@torch.no_grad()
def find_spans(
    network: Network, texts: Sequence[Text], *, threshold: float, upstream: Tensor | None = None
) -> list[list[Found]]:
    """Each text's spans that score at least `threshold`, before any rule on overlaps."""
    network.eval()
    found: list[list[Found]] = [[] for _ in texts]
    all_pieces = cut_into_pieces(network, texts)
    for pieces in group_by_length(all_pieces, network.rows_for, _ROWS_IN_A_BATCH):
        batch = collate(pieces, network.device)
        pointed = network(network.encode(batch, upstream), batch)
        longest = pointed.spans.shape[2]
        scores = (pointed.spans + network.calibration).sigmoid()
        scores = scores.masked_fill(~pointed.answered, -1).flatten(1)
        best, columns = scores.topk(min(MAX_SPANS_FROM_ONE_START, scores.shape[1]))
        passed = best.double() >= threshold
        rows = passed.nonzero()[:, 0].cpu().numpy()
        numbers = np.repeat([piece.number for piece in pieces], [piece.length for piece in pieces])
        firsts = np.concatenate([np.arange(*piece.window[:2]) for piece in pieces])
        for number, first, column, score in zip(
            numbers[rows].tolist(),
            firsts[rows].tolist(),
            columns[passed].tolist(),
            best[passed].tolist(),
            strict=True,
        ):
            label, extent = divmod(column, longest)
            found[number].append(Found(first, first + extent, label, score))
    return found
