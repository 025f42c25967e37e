"""A printed page, upright, with y growing downwards. Its unit does not matter."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from ....core.blocks import Place
from ....core.meaning import Caveat

_EDGES = attrgetter("left", "top", "right", "bottom")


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
class TextLine:
    """A printed line, or as much of it as lies in one cell or column."""

    text: str
    left: float
    right: float
    middle: float
    size: float
    is_bold: bool = False
    caveat: Caveat | None = None
    room: tuple[float, float] | None = None  # From where to where its cell lets text run.
    place: Place = field(default_factory=dict)

    @property
    def top(self) -> float:
        return self.middle - self.size / 2

    @property
    def bottom(self) -> float:
        return self.middle + self.size / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


def box_around(parts: Iterable[TextLine | Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*map(_EDGES, parts), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Strokes:
    """A page's straight strokes, found by the height at which they pass."""

    _BANDS = 100

    def __init__(self, boxes: Iterable[Box], height: float) -> None:
        self.boxes, self._height = list(boxes), height
        self._upright: dict[int, list[Box]] = {}
        self._level: dict[int, list[Box]] = {}
        for box in self.boxes:
            bands = self._upright if box.bottom - box.top > box.right - box.left else self._level
            for band in self._bands(box.top, box.bottom):
                bands.setdefault(band, []).append(box)

    def walls(self, y: float) -> list[float]:
        boxes = self._upright.get(self._bands(y, y)[0], ())
        return [(box.left + box.right) / 2 for box in boxes if box.top <= y <= box.bottom]

    def level(self, top: float, bottom: float) -> list[Box]:
        """Those between two heights, from left to right. One that is drawn in pieces is one."""
        near = (box for band in self._bands(top, bottom) for box in self._level.get(band, ()))
        joined: list[Box] = []
        for box in sorted({box for box in near if top < (box.top + box.bottom) / 2 < bottom}):
            if joined and box.left < joined[-1].right + self._height / 400:
                joined[-1] = joined[-1]._replace(right=max(joined[-1].right, box.right))
            else:
                joined.append(box)
        return joined

    def between(self, above: TextLine, below: TextLine) -> bool:
        """Whether a border parts the lines. An underline is no wider than its text."""
        spare = 0.15 * above.size
        left, right = min(above.left, below.left) - spare, max(above.right, below.right) + spare
        found = self.level(above.middle, below.middle) if self._level else ()
        return any(box.left < left and box.right > right for box in found)

    def _bands(self, top: float, bottom: float) -> range:
        scale, most = self._BANDS / self._height, self._BANDS
        return range(
            int(min(max(top * scale, 0), most)), int(min(max(bottom * scale, 0), most)) + 1
        )


@dataclass(eq=False)
class Page:
    number: int
    width: float
    height: float
    lines: list[TextLine]  # In the order of drawing, or from a scan row by row.
    strokes: Strokes = field(repr=False)
    ocr: bool = False
    aside: bool = False  # Holds text that is no part of its page's flow, as where it is turned.

    def __post_init__(self) -> None:
        place: Place = {"ocr": True, "page": self.number} if self.ocr else {"page": self.number}
        for line in self.lines:
            line.place = place


def level_rows(lines: Iterable[TextLine], within: float = 0.5) -> list[list[TextLine]]:
    """The lines that stand side by side, from the top down and from left to right."""
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=attrgetter("middle")):
        if rows and line.middle - rows[-1][0].middle < within * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=attrgetter("left")) for row in rows]
