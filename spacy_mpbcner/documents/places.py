"""Where each offset of a text stands in its file: as plain JSON data, and in words."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import groupby, pairwise
from typing import Any

from ..core.blocks import Block, Place
from ..core.languages import CHINESE
from ..core.messages import Message

#: Each place, after the offset from which it holds.
Placed = tuple[int, Place]

# In the order in which they are said.
_MESSAGES: dict[str, Callable[[object], Message]] = {
    "page": lambda value: Message("places:page", value=value),
    "sheet": lambda value: Message("places:sheet", value=value),
    "header": lambda value: Message("places:header", value=value),
    "footer": lambda value: Message("places:footer", value=value),
    "footnote": lambda value: Message("places:footnote", value=value),
    "endnote": lambda value: Message("places:endnote", value=value),
    "paragraph": lambda value: Message("places:paragraph", value=value),
    "line": lambda value: Message("places:line", value=value),
    "table": lambda value: Message("places:table", value=value),
    "row": lambda value: Message("places:row", value=value),
    "column": lambda value: Message("places:column", value=value),
    "cell": lambda value: Message("places:cell", value=value),
    "comment": lambda value: Message("places:comment", value=value),
    "text_box": lambda value: Message("places:text_box", value=value),
}


def list_places(blocks: Sequence[Block]) -> Iterator[Placed]:
    """The first holds from the start of the text."""
    last: Place = {}
    for block in blocks:
        is_early = block.later_places and block.later_places[0][0] < block.start
        for start, place in [(block.start, block.place)] * (not is_early) + [*block.later_places]:
            if place and place != last:
                yield start if last else 0, place
                last = place


def with_places(blocks: Sequence[Block], places: Sequence[Placed]) -> list[Block]:
    """A block takes in the places of the blank lines around it, so that none is lost."""
    if not (blocks and places):
        return list(blocks)
    starts, placed = [start for start, _ in places], list[Block]()
    ends = [*(block.start for block in blocks[1:]), starts[-1] + 1]
    for block, end in zip(blocks, ends, strict=True):
        after = bisect_right(starts, block.start)
        first = after if placed or after < 2 else 0
        later = tuple(places[first : bisect_left(starts, end)])
        place = places[max(after - 1, 0)][1]
        placed.append(block._replace(place=place, later_places=later))
    return placed


def pack_places(places: Iterable[Placed]) -> list[dict[str, Any]]:
    """Runs of places that differ only in their last key, such as the cells of one sheet."""

    def shared(placed: Placed) -> tuple[Place, str]:
        within = dict(placed[1])
        return within, within.popitem()[0]

    runs = []
    for (within, key), own in groupby(places, shared):
        starts, values = zip(*((start, place[key]) for start, place in own), strict=True)
        runs.append({"within": within, "key": key, "starts": [*starts], "values": [*values]})
    return runs


def unpack_places(runs: object) -> list[Placed]:
    """There are none where the input has its own use for the key."""
    if not are_places(runs):
        return []
    assert isinstance(runs, Sequence)
    return [
        (start, {**run["within"], run["key"]: value})
        for run in runs
        for start, value in zip(run["starts"], run["values"], strict=True)
    ]


def are_places(runs: object) -> bool:
    if not (isinstance(runs, list | tuple) and runs and all(map(_is_run, runs))):
        return False
    starts = (start for run in runs for start in run["starts"])
    return all(first <= second for first, second in pairwise(starts))


def _is_run(run: object) -> bool:
    match run:
        case {"within": dict(), "key": str(), "starts": [*starts], "values": [*values]}:
            return len(starts) == len(values) > 0 and set(map(type, starts)) == {int}
    return False


def place_message(place: Place) -> Message:
    said = [message(place[key]) for key, message in _MESSAGES.items() if key in place]
    whole = reduce(lambda outer, inner: Message("places:within", outer=outer, inner=inner), said)
    return Message("places:by_ocr", place=whole) if place.get("ocr") else whole


def describe_place(place: Place, lang: str = "en") -> str:
    """The place for people: in Chinese for "zh", and otherwise in English."""
    is_known = not _MESSAGES.keys().isdisjoint(place)
    return place_message(place).words(CHINESE if lang == CHINESE else "en") if is_known else ""
