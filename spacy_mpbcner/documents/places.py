"""Where each offset of a text stands in its file, as plain JSON data."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from ..core.blocks import Block, Place
from ..core.languages import CHINESE


class Run(TypedDict):
    """Neighbouring places that differ only in `key`, such as the cells of one sheet."""

    within: Place
    key: str
    starts: list[int]
    values: list[str | int]


Places = list[Run]
#: The key under which a record has them.
PLACES = "places"

# In the order in which they are said.
_WORDS = {
    "page": ("page {}", "第{}页"),
    "sheet": ("sheet {}", "工作表“{}”"),
    "header": ("header {}", "页眉{}"),
    "footer": ("footer {}", "页脚{}"),
    "footnote": ("footnote {}", "脚注{}"),
    "endnote": ("endnote {}", "尾注{}"),
    "paragraph": ("paragraph {}", "第{}段"),
    "line": ("line {}", "第{}行"),
    "table": ("table {}", "表{}"),
    "row": ("row {}", "第{}行"),
    "column": ("cell {}", "第{}格"),
    "cell": ("cell {}", "单元格{}"),
    "comment": ("comment {}", "批注{}"),
    "text_box": ("text box {}", "文本框{}"),
}
_OCR = (" (OCR)", "（OCR识别）")


def add_place(places: Places, start: int, place: Place) -> None:
    """Say that `place` begins at `start`. Its last key is the one that changes most often."""
    within = dict(place)
    key, value = within.popitem()
    if not places or places[-1]["key"] != key or places[-1]["within"] != within:
        places.append(Run(within=within, key=key, starts=[start], values=[value]))
    elif places[-1]["values"][-1] != value:
        places[-1]["starts"].append(start)
        places[-1]["values"].append(value)


def places_from(blocks: Sequence[Block]) -> Places:
    places: Places = []
    for block in blocks:
        for start, place in ((block.start, block.place), *block.later_places):
            add_place(places, start, place)
    return places


def places_of(keys: Mapping[str, Any]) -> Places:
    """A record's places. There are none where the input has its own use for the key."""
    runs = keys.get(PLACES)
    is_ours = isinstance(runs, list) and runs and all(map(_is_run, runs))
    return keys[PLACES] if is_ours else []


def _is_run(run: object) -> bool:
    match run:
        case {"within": dict(), "key": str(), "starts": list(starts), "values": list(values)}:
            return len(starts) == len(values) > 0 and set(map(type, starts)) == {int}
    return False


def keys_of_part(places: Places, start: int, end: int) -> dict[str, Places]:
    """What a stretch of a text must have in place of the whole text's places."""
    part: Places = []
    first, last = (
        bisect_right(places, at, key=lambda run: run["starts"][0]) for at in (start, end)
    )
    for run in places[max(first - 1, 0) : last]:
        starts = run["starts"]
        for index in range(max(bisect_right(starts, start) - 1, 0), bisect_right(starts, end - 1)):
            place = {**run["within"], run["key"]: run["values"][index]}
            add_place(part, max(starts[index] - start, 0), place)
    return {PLACES: part} if part else {}


def place_at(places: Places, offset: int) -> Place:
    """The place of the character at `offset`. A break belongs to what stands before it."""
    run = places[bisect_right(places, offset, key=lambda run: run["starts"][0]) - 1]
    return {**run["within"], run["key"]: run["values"][bisect_right(run["starts"], offset) - 1]}


def describe_place(place: Place, lang: str = "en") -> str:
    """The place for people: in Chinese for "zh", and otherwise in English."""
    chinese = lang == CHINESE
    said = [words[chinese].format(place[key]) for key, words in _WORDS.items() if key in place]
    return ("" if chinese else ", ").join(said) + (_OCR[chinese] if place.get("ocr") else "")
