"""A text as the encoder reads it: whitespace takes no position, but its breaks must show."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.breaks import Break
from ...core.entities import Entity
from ...core.positions import Positions
from ..graph.characters import Ints

_PUNCTUATION = re.compile("[，。；！？]")


class ShownText(NamedTuple):
    """A separator's position is empty. No context passes the sorted positions in `borders`."""

    positions: Positions
    ids: Ints
    borders: list[int]


def show_breaks(
    text: str,
    positions: Positions,
    ids: Ints,
    breaks: Sequence[Break],
    separator_id: int | None,
    entities: Sequence[Entity] = (),
) -> ShownText:
    """A list's items are read with a separator between them, and a hard break is a border.

    A bare name is far harder to tell than one in a list, so a cell or a heading gets a separator
    on each side. A break that one of `entities` runs over is none.
    """
    inside = {at for entity in entities for at in range(entity.start, entity.end)} if breaks else ()
    breaks = [one for one in breaks if one.start not in inside and one.end - 1 not in inside]
    if slashes := [n for one in breaks for n in positions.of(Entity(*one[:2], ""))]:
        positions = Positions(*(np.delete(own, slashes).tolist() for own in positions))
        ids = np.delete(ids, slashes)
    hard = [one for one in breaks if one.is_hard or separator_id is None]
    borders = [bisect_left(positions.starts, one.start) for one in hard]
    if separator_id is None or not breaks:
        return ShownText(positions, ids, [0, *borders, len(ids)])
    # Each separator's offset, and the stretch between hard breaks that it belongs to.
    added = [(one.start, bisect_left(hard, one)) for one in breaks if not one.is_hard]
    seamless = {one.start for one in hard if one.start == one.end}  # No room for a separator.
    ends = [0, *(offset for one in hard for offset in (one.start, one.end)), len(text)]
    for number, (start, end) in enumerate(zip(ends[::2], ends[1::2], strict=True)):
        if not _PUNCTUATION.search(text, start, end):
            sides = [start - 1] * (start not in seamless) + [end] * (end not in seamless)
            added += [(offset, number) for offset in sides]
    offsets, stretches = np.array(sorted(added), dtype=np.int64).reshape(-1, 2).T
    at = np.searchsorted(positions.starts, offsets)
    positions = Positions(
        *(np.insert(np.array(own, int), at, offsets).tolist() for own in positions)
    )
    moved = borders + np.searchsorted(stretches, range(len(hard)), "right")
    ids = np.insert(ids, at, separator_id)
    return ShownText(positions, ids, [0, *moved.tolist(), len(ids)])
