"""Find the lines and the table borders in a picture of a page, with RapidOCR."""

import math
import re
import threading
from collections import Counter
from functools import cache
from statistics import median
from typing import Any

import cv2
import numpy as np
from PIL import Image

from ..colours import are_red
from ..widths import ems
from .cleaning import Tones, lift_seals
from .ink import find_ink, find_strokes, inked_runs, slant_of
from .page import Page, Strokes, TextLine, level_rows
from .troubles import Troubles

_PIXELS = 2_800_000  # An A4 page at 170 dpi.
_SHORTEST_SIDE, _LONGEST_SIDE = 736, 8000  # RapidOCR blows a narrower picture up to this.
_STRAY_SPACE = re.compile(r"(?<=\d) (?=[^ -~])|(?<=[^ -~]) (?=\d)|(?<=\d[,.]) (?=\d)")
_AIRY = re.compile(
    "[，。、；：！？（）《》“”,;:()](?<![,:](?=\\d))"
)  # These have white space round them.
_IN_SENTENCE = re.compile("^[，。、；：！？》”]|[（《“]$|[）)][，。、；：]")
_SURE = 0.5
_INKED = 110  # In levels of 255, of green, which red ink lacks as black does.
_SLANT = 10  # Degrees.
_LARGE, _TILES = 0.05, 3  # A watermark's height in shares of the page's shorter side, or its count.
_ENGINE = threading.Lock()  # A call's options are kept on the engine.

Picture = Image.Image


def fitting_scale(width: float, height: float) -> float:
    return min(math.sqrt(_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))


def read_page(picture: Picture, number: int, troubles: Troubles) -> Page:
    pixels = np.array(_on_paper(picture, min(fitting_scale(*picture.size), 1)))
    if lift_seals(pixels):
        troubles.add("pages:seal", number)
    picture = _straightened(Image.fromarray(pixels))
    clean = _without_watermark(picture)
    if clean is not picture:
        troubles.add("pages:watermark", number)
    found = _run(clean, detect=True, recognise=True)
    lines, doubtful = [], False
    for corners, text, score in zip(
        _boxes(found), found.txts or (), found.scores or (), strict=True
    ):
        if score < _SURE or (len(text) > 2 and abs(_angle(corners)) > _SLANT):
            doubtful = True
        elif text.strip():
            lines.append(_line(text, corners))
    size = median([line.size for line in lines] or [20])
    grey = np.asarray(clean.convert("L"))
    boxes = find_strokes(grey, size)
    if clean is not picture:
        # Pale borders went with the watermark, and are longer than its strokes.
        boxes += find_strokes(np.asarray(picture.convert("L")), 3 * size)
    strokes, ink = Strokes(boxes, picture.height), find_ink(grey, boxes)
    lines = [cell for line in lines for cell in _cells(line, lines, strokes, ink, clean)]
    for line in lines:
        line.caveat = "red" if _is_red(line, picture) else None
    if doubtful:
        troubles.add("pages:unreadable_print", number)
    ordered = [line for row in level_rows(lines) for line in _rejoined(row, strokes)]
    return Page(number, picture.width, picture.height, ordered, strokes, ocr=True)


@cache
def _engine() -> Any:
    import onnxruntime
    from rapidocr import RapidOCR

    onnxruntime.disable_telemetry_events()  # Older builds for Windows ignore the variable.
    # With its default models, which are in its wheel, it fetches nothing.
    settings = {"log_level": "critical", "text_score": 0.0, "max_side_len": 2 * _LONGEST_SIDE}
    return RapidOCR(params={f"Global.{key}": value for key, value in settings.items()})


def _run(picture: Picture, *, detect: bool, recognise: bool) -> Any:
    with _ENGINE:
        return _engine()(picture, use_det=detect, use_cls=False, use_rec=recognise)


def _boxes(found: Any) -> list[list[list[float]]]:
    """Each has four corners, clockwise from the top left."""
    return [] if found.boxes is None else found.boxes.tolist()


def _on_paper(picture: Picture, scale: float) -> Picture:
    size = [max(round(side * scale), 1) for side in picture.size]
    picture = picture.convert("RGBA").resize((size[0], size[1]))
    paper = Image.new("RGB", (max(size[0], _SHORTEST_SIDE), max(size[1], _SHORTEST_SIDE)), "white")
    paper.paste(picture, mask=picture)
    return paper


def _angle(corners: list[list[float]]) -> float:
    (left, top), (right, top_right), *_ = corners
    return math.degrees(math.atan2(top_right - top, right - left))


def _straightened(picture: Picture) -> Picture:
    """Turn a page that was scanned on its side, upside down or askew."""
    dark = Image.fromarray(Tones(np.asarray(picture.convert("L"))).dark)  # Not by a watermark.
    small = _on_paper(dark, _SHORTEST_SIDE / min(picture.size))
    lines = []
    for corners in _boxes(_run(small, detect=True, recognise=False)):
        if math.dist(*corners[1:3]) > math.dist(*corners[:2]):
            corners = [*corners[1:], corners[0]]
        lines.append(corners)
    longest = sorted(lines, key=lambda corners: -math.dist(*corners[:2]))[:7]
    if not longest:
        return picture
    longest.sort(key=_angle)
    angle = _angle(longest[len(longest) // 2])
    # The way up is the one in which a few lines read with more confidence.
    upright = 0.0
    for corners in [one for one in longest if abs(_angle(one) - angle) < _SLANT][:3]:
        size = (round(math.dist(*corners[:2])), round(math.dist(*corners[1:3])))
        quad = [value for index in (0, 3, 2, 1) for value in corners[index]]
        strip = small.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)
        strip = strip.crop((0, 0, min(size[0], 10 * size[1]), size[1]))
        upright += _recognise(strip)[1] - _recognise(strip.rotate(180))[1]
    angle += 180 * (upright < 0)
    angle += slant_of(np.asarray(dark.rotate(angle, expand=True, fillcolor=255)))
    # Pages that are only a little askew keep their size, so that their columns can be compared.
    is_turned = abs((angle + 90) % 180 - 90) > 3
    return picture.rotate(angle, Image.Resampling.BICUBIC, expand=is_turned, fillcolor="white")


def _without_watermark(picture: Picture) -> Picture:
    """That is pale print which is slanted, large or tiled. Other pale print is kept."""
    grey = np.asarray(picture.convert("L"))
    tones = Tones(grey)
    if not tones.has_pale:
        return picture
    darkened = cv2.normalize(tones.pale, None, 0, 255, cv2.NORM_MINMAX)
    found = _run(Image.fromarray(darkened).convert("RGB"), detect=True, recognise=True)
    counts = Counter(found.txts or ())
    marks, others, said = [], [], set()
    for corners, text in zip(_boxes(found), found.txts or (), strict=True):
        is_large = math.dist(*corners[1:3]) > _LARGE * min(picture.size)
        if not (abs(_angle(corners)) > _SLANT or is_large or counts[text] >= _TILES):
            others.append((np.array(corners, np.int32), text))
        elif sum(map(str.isalpha, text)) > 1:
            marks.append(np.array(corners, np.int32))
            said.update(text)
    if not marks:
        return picture
    clean = tones.without(tones.shade_of(marks) - 5)
    for outline, text in others:
        x, y, width, height = cv2.boundingRect(outline)
        if width > 1.5 * height and 2 * sum(one in said for one in text) < len(text):
            clean[y : y + height, x : x + width] = grey[y : y + height, x : x + width]
    return Image.fromarray(clean).convert("RGB")


def _recognise(strip: Picture) -> tuple[str, float]:
    found = _run(strip, detect=False, recognise=True)
    return (found.txts[0].strip(), found.scores[0]) if found.txts else ("", 0.0)


def _line(text: str, corners: list[list[float]]) -> TextLine:
    text = _STRAY_SPACE.sub("", text)
    xs, ys = zip(*corners, strict=True)
    # A box is looser than its print, by a varying amount. Its width tells the size better.
    size = min(math.dist(*corners[1:3]), (max(xs) - min(xs)) / (ems(text) + 0.3))
    return TextLine(text.strip(), min(xs) + 0.15 * size, max(xs) - 0.15 * size, sum(ys) / 4, size)


def _cells(
    line: TextLine, others: list[TextLine], strokes: Strokes, ink: np.ndarray, picture: Picture
) -> list[TextLine]:
    """Close cells are found as one line, and their figures would run together."""
    size, middle = line.size, line.middle
    walls = [x for x in strokes.walls(middle) if line.left + size / 2 < x < line.right - size / 2]
    # A title's own strokes are as long as a small table's borders.
    walls = [x for x in walls if x in strokes.walls(line.top - 0.15 * size)]
    runs = inked_runs(ink, line, walls)
    if not walls and len(runs) <= 1 + len(_AIRY.findall(line.text)):
        return [line]
    beside = [one for one in others if one is not line and abs(one.middle - middle) < size / 2]
    cells: list[TextLine] = []
    for left, right in runs:
        if any(one.left - size / 2 < left and right < one.right + size / 2 for one in beside):
            continue  # The box took in the edge of its neighbour.
        strip = picture.crop(
            (left - size / 5, middle - 0.65 * size, right + size / 5, middle + 0.65 * size)
        )
        text = _STRAY_SPACE.sub("", _recognise(strip)[0])
        cells += [TextLine(text, left, right, middle, size)] if text else []
    return cells


def _is_red(line: TextLine, picture: Picture) -> bool:
    pixels = np.asarray(picture.crop((line.left, line.top, line.right, line.bottom)), int)
    ink = pixels[pixels[..., 1] < _INKED]
    return bool(len(ink) and are_red(*np.median(ink, axis=0)))


def _rejoined(row: list[TextLine], strokes: Strokes) -> list[TextLine]:
    """The white space after a comma or before a bracket is no gap between cells."""
    found = row[:1]
    for line in row[1:]:
        last = found[-1]
        if (
            _IN_SENTENCE.search(last.text[-1] + line.text[0])
            and line.left - last.right < 1.2 * line.size
            and not any(last.right <= x <= line.left for x in strokes.walls(line.middle))
        ):
            last.text, last.right = last.text + line.text, line.right
        else:
            found.append(line)
    return found
