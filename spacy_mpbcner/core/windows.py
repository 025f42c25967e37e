"""Overlapping windows over a sequence that is too long to read at once."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Window(NamedTuple):
    """Reads positions `start:end`, and answers for those in `own_start:own_end`.

    The owned parts tile the sequence. A span belongs to the window that owns its middle.
    """

    start: int
    end: int
    own_start: int
    own_end: int


def split_windows(
    length: int, *, size: int, overlap: int, stops: Sequence[int] = ()
) -> list[Window]:
    """Cover `length` positions. Windows end at the sorted `stops` where they can, or else overlap.

    Every span of at most `overlap` positions that crosses no stop lies whole in its own window.
    """
    windows, start, stops = [], 0, [*stops, length]
    while start < length:
        beyond = bisect_right(stops, start + size)
        end = stops[beyond - 1] if beyond and stops[beyond - 1] > start else stops[beyond]
        for window in _overlapping(end - start, size, overlap):
            windows.append(Window(*(start + offset for offset in window)))
        start = end
    return windows


def _overlapping(length: int, size: int, overlap: int) -> list[Window]:
    """The fewest windows, of nearly equal size."""
    if length <= size:
        return [Window(0, length, 0, length)]
    count = math.ceil((length - overlap) / (size - overlap))
    starts = [index * (length - overlap) // count for index in range(count + 1)]
    borders = [0, *(start + overlap // 2 for start in starts[1:-1]), length]
    return [
        Window(starts[index], starts[index + 1] + overlap, borders[index], borders[index + 1])
        for index in range(count)
    ]
