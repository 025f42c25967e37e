"""A printed page, upright, with y growing downwards. Its unit does not matter."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from math import inf
from typing import NamedTuple

WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff“”‘’—…"
_WIDE = re.compile(f"[{WIDE}]")


def is_wide(character: str) -> bool:
    """Whether it is Chinese or is set like it: a square, with no space to part words."""
    return _WIDE.match(character) is not None


def ems(text: str) -> float:
    """About how wide the text is, in font sizes."""
    return (len(text) + len(_WIDE.findall(text))) / 2


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def __and__(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def shrunk(self, by: float) -> "Box":
        return Box(self.left + by, self.top + by, self.right - by, self.bottom - by)


@dataclass(slots=True, eq=False)
class Line:
    """A printed line, or as much of it as lies in one cell or column."""

    text: str
    left: float
    right: float
    middle: float
    size: float
    # The table's borders on either side.
    left_wall: float = -inf
    right_wall: float = inf

    @property
    def top(self) -> float:
        return self.middle - self.size / 2

    @property
    def bottom(self) -> float:
        return self.middle + self.size / 2

    @property
    def walled(self) -> bool:
        return self.left_wall > -inf or self.right_wall < inf


class Rules:
    """A page's straight strokes, found by the height at which they pass."""

    _BANDS = 100

    def __init__(self, strokes: Iterable[Box], height: float) -> None:
        self._height = height
        self._upright: dict[int, list[Box]] = {}
        self._level: dict[int, list[Box]] = {}
        for box in strokes:
            bands = self._upright if box.bottom - box.top > box.right - box.left else self._level
            for band in self._bands(box.top, box.bottom):
                bands.setdefault(band, []).append(box)

    def walls(self, y: float) -> list[float]:
        boxes = self._upright.get(self._bands(y, y)[0], ())
        return [(box.left + box.right) / 2 for box in boxes if box.top <= y <= box.bottom]

    def between(self, above: Line, below: Line) -> bool:
        """Whether a border parts the lines. An underline is no wider than its text."""
        spare = 0.15 * above.size
        left = max(min(above.left, below.left) - spare, above.left_wall + 2 * spare)
        right = min(max(above.right, below.right) + spare, above.right_wall - 2 * spare)
        return any(
            above.middle < box.top < below.middle and box.left < left and box.right > right
            for band in self._bands(above.middle, below.middle)
            for box in self._level.get(band, ())
        )

    def _bands(self, top: float, bottom: float) -> range:
        first, last = (int(min(max(y / self._height, 0), 1) * self._BANDS) for y in (top, bottom))
        return range(first, last + 1)


@dataclass(eq=False)
class Page:
    number: int
    width: float
    height: float
    lines: list[Line]  # In reading order.
    rules: Rules = field(repr=False)
    ocr: bool = False
    aside: bool = False  # Holds text that is no part of its page's flow, as where it is turned.

    def __post_init__(self) -> None:
        for line in self.lines:
            self._find_walls(line)

    def add(self, line: Line) -> None:
        """After the line on its left, or else after those above it."""
        self._find_walls(line)
        earlier = (
            index + 1
            for index, other in enumerate(self.lines)
            if other.left < line.left and abs(other.middle - line.middle) < 0.7 * other.size
        )
        above = (index + 1 for index, other in enumerate(self.lines) if other.bottom < line.middle)
        self.lines.insert(max(earlier, default=0) or max(above, default=0), line)

    def _find_walls(self, line: Line) -> None:
        walls, centre = self.rules.walls(line.middle), (line.left + line.right) / 2
        line.left_wall = max((x for x in walls if x < centre), default=-inf)
        line.right_wall = min((x for x in walls if x > centre), default=inf)


def level_rows(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines that stand side by side, from the top down and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if rows and line.middle - rows[-1][0].middle < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def name_pages(numbers: list[int]) -> str:
    """As in "pages 1-3, 7"."""
    ordered = enumerate(sorted(set(numbers)))
    runs = [[n for _, n in run] for _, run in groupby(ordered, lambda pair: pair[1] - pair[0])]
    named = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page {named}" if named.isdigit() else f"pages {named}"
