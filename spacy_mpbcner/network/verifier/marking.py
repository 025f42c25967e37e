"""A span with its context, as the verifier reads it."""

from typing import NamedTuple

import numpy as np

from ...graph.characters import Ints

#: A longer span is read without its middle.
LONGEST_SPAN = 64
#: [CLS], [S], [E] and [SEP].
ADDED_ROWS = 4


class Marked(NamedTuple):
    """`ids`: (positions,). `first` and `last` are the span's ends among them."""

    ids: Ints
    first: int
    last: int

    @property
    def length(self) -> int:
        """The rows that the encoder reads."""
        return len(self.ids) + ADDED_ROWS

    @property
    def cue_rows(self) -> tuple[int, int]:
        """Where [S] and [E] stand among those rows."""
        return self.first + 1, self.last + 3


def mark(ids: Ints, first: int, last: int, *, context: int) -> Marked:
    """`ids` are a whole text's, and `context` is the positions to keep on each side."""
    before, inside = ids[max(first - context, 0) : first], ids[first : last + 1]
    if len(inside) > LONGEST_SPAN:
        inside = np.concatenate([inside[: LONGEST_SPAN // 2], inside[-LONGEST_SPAN // 2 :]])
    joined = np.concatenate([before, inside, ids[last + 1 : last + 1 + context]])
    return Marked(joined, len(before), len(before) + len(inside) - 1)
