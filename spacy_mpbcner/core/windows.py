"""Overlapping windows over a sequence that is too long to read at once."""

import math
from typing import NamedTuple


class Window(NamedTuple):
    """Reads positions `start:end`, and answers for those in `own_start:own_end`.

    The owned parts tile the sequence. A span belongs to the window that owns its middle.
    """

    start: int
    end: int
    own_start: int
    own_end: int


def split_windows(length: int, *, size: int, overlap: int) -> list[Window]:
    """Cover `length` positions with the fewest windows, of nearly equal size.

    Every span of at most `overlap` positions lies whole in the window that it belongs to.
    """
    if length <= size:
        return [Window(0, length, 0, length)] if length else []
    count = math.ceil((length - overlap) / (size - overlap))
    starts = [index * (length - overlap) // count for index in range(count + 1)]
    borders = [0, *(start + overlap // 2 for start in starts[1:-1]), length]
    return [
        Window(starts[index], starts[index + 1] + overlap, borders[index], borders[index + 1])
        for index in range(count)
    ]
