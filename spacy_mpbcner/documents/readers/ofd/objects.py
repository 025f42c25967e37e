"""Draw the text, lines and pictures of an OFD page, as GB/T 33190 describes them."""

import math
import re
from collections.abc import Iterator
from itertools import islice, repeat

from pypdfium2 import PdfMatrix

from ... import limits
from ..office import Element, name_of
from ..widths import ems
from .sketch import Matrix, Sketch, spelt

_UNNAMED = re.compile("[\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
_SAME: Matrix = (1, 0, 0, 1, 0, 0)
_ESCAPE = re.compile(r"\\(00[0-9A-Fa-f]{2})")
_SEGMENT = re.compile(r"([SMLQBAC])([^SMLQBAC]*)")
_DEEPEST_STYLE = 10  # Also ends a circle of them.

_Styles = tuple[Element, ...]


class Painter:
    """`resources` are the drawing styles, composite shapes and pictures, by their IDs."""

    def __init__(self, sketch: Sketch, resources: dict[str, Element]) -> None:
        self.shown_texts: list[str] = []
        self.pictures: list[tuple[Matrix, Element]] = []
        self._sketch, self._resources = sketch, resources
        self._objects = self._characters = 0

    def draw(self, unit: Element, outer: Matrix = _SAME, styles: _Styles = ()) -> None:
        """`styles` are the units around it, innermost first."""
        limits.refuse_past(limits.SHAPE_DEPTH, len(styles), "files:nested_elements")
        self._objects += 1
        limits.refuse_past(limits.PAGE_SHAPES, self._objects, "files:shapes_on_page")
        a, b, c, d, e, f = numbers(unit.get("CTM")) or _SAME
        left, top, *_ = numbers(unit.get("Boundary")) or (0, 0)
        matrix, styles = _times((a, b, c, d, e + left, f + top), outer), (unit, *styles)
        is_shown = all(one.get("Visible") != "false" for one in styles)
        used = self._resources.get(unit.get("ResourceID", ""))
        if (name := name_of(unit)) == "TextObject":
            self._write(unit, matrix, styles, is_shown)
        elif name == "PathObject" and is_shown:
            self._trace(unit, matrix, styles)
        elif name == "ImageObject" and is_shown and used is not None:
            self.pictures.append((matrix, used))
        elif name == "CompositeObject" and used is not None:
            self.draw(used, matrix, styles)
        elif not name.endswith("Object"):
            for inner in unit:
                self.draw(inner, matrix, styles)

    def _write(self, unit: Element, matrix: Matrix, styles: _Styles, is_shown: bool) -> None:
        is_filled = unit.get("Fill") != "false"
        *colour, alpha = self._colour("FillColor" if is_filled else "StrokeColor", styles)
        is_shown &= alpha > 0 and (is_filled or unit.get("Stroke") == "true")
        on_paper = (1 - alpha * (1 - channel) for channel in colour)
        self._sketch.operators.append(f"{spelt(*on_paper)} rg {0 if is_shown else 3} Tr")
        size, stretch = float(unit.get("Size", 0)), float(unit.get("HScale", 1))
        start = 0.0, 0.0
        for code in unit.iterfind("{*}TextCode"):
            text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), code.text or "")
            text = _UNNAMED.sub("\ufffd", re.sub(r"\s*\n\s*", "", text))
            self.shown_texts += [text] * is_shown
            self._characters += len(text)
            limits.refuse_past(limits.PAGE_CHARACTERS, self._characters, "pages:characters")
            x, y = start = float(code.get("X") or start[0]), float(code.get("Y") or start[1])
            across, down = (_steps(code.get(name, "")) for name in ("DeltaX", "DeltaY"))
            for character in text:
                usual, fall = ems(character) * size * stretch, next(down, 0)
                step = next(across, 0 if fall else usual)
                width = size * stretch * (step / usual if 0 < step < usual else 1)
                self._sketch.add_character(character, _times((width, 0, 0, -size, x, y), matrix))
                x, y = x + step, y + fall

    def _trace(self, unit: Element, matrix: Matrix, styles: _Styles) -> None:
        stroke = self._colour("StrokeColor", styles)
        fill = self._colour("FillColor", styles)
        is_stroked = unit.get("Stroke") != "false" and stroke[3] > 0
        # What is clipped or shows through would cover text that it does not cover.
        is_filled = unit.get("Fill") == "true" and fill[3] == 1 and unit.find("{*}Clips") is None
        segments = []
        for kind, given in _SEGMENT.findall(unit.findtext("{*}AbbreviatedData", "")):
            points = numbers(given)
            points = {"A": points[-2:], "Q": points[:2] + points}.get(kind, points)
            operator = {"S": "m", "M": "m", "L": "l", "A": "l", "C": "h"}.get(kind, "c")
            segments.append(f"{spelt(*points)} {operator}")
        widths = (one.get("LineWidth") for one in self._with_named(styles))
        paint = ("n", "S", "f", "B")[is_stroked + 2 * is_filled]
        self._sketch.operators.append(
            f"q {spelt(*matrix)} cm {spelt(float(next(filter(None, widths), 0.353)))} w "
            f"{spelt(*stroke[:3])} RG {spelt(*fill[:3])} rg {' '.join(segments)} {paint}"
            f"{'*' * (is_filled and unit.get('Rule') == 'Even-Odd')} Q"
        )

    def _colour(self, name: str, styles: _Styles) -> tuple[float, ...]:
        """Red, green, blue and opacity, each up to 1."""
        found = (one.find("{*}" + name) for one in self._with_named(styles))
        if (colour := next((one for one in found if one is not None), None)) is None:
            is_clear = name == "FillColor" and name_of(styles[0]) == "PathObject"
            return 0, 0, 0, 0 if is_clear else _opacity(styles)
        given = colour.get("Value", "").split()
        levels = [(int(one[1:], 16) if one[0] == "#" else float(one)) / 255 for one in given]
        if len(levels) == 4:
            levels = [(1 - ink) * (1 - levels[3]) for ink in levels[:3]]
        # A gradient or a pattern has no value, and may not be opaque.
        return (
            *(levels * 3 or [0, 0, 0])[:3],
            _opacity((colour, *styles)) * (1 if given else 0.99),
        )

    def _with_named(self, styles: _Styles) -> Iterator[Element]:
        for unit in styles:
            for _ in range(_DEEPEST_STYLE):
                yield unit
                name = unit.get("DrawParam") or unit.get("Relative", "")
                if (unit := self._resources.get(name)) is None:
                    break


def numbers(text: str | None) -> tuple[float, ...]:
    return tuple(map(float, (text or "").replace(",", " ").split()))


def _opacity(units: tuple[Element, ...]) -> float:
    is_blended = any(one.get("BlendMode") or one.get("Type") == "Highlight" for one in units)
    return math.prod(float(one.get("Alpha", 255)) / 255 for one in units) * (1 - is_blended / 100)


def _steps(text: str) -> Iterator[float]:
    """In it, "g 3 5" stands for 5 three times."""
    words = iter(text.split())
    for word in words:
        if word != "g":
            yield float(word)
        elif len(pair := list(islice(words, 2))) == 2:
            yield from repeat(float(pair[1]), int(float(pair[0])))


def _times(first: Matrix, then: Matrix) -> Matrix:
    return PdfMatrix(*first).multiply(PdfMatrix(*then)).get()
