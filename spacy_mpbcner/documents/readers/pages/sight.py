"""Which of a PDF page's characters can be seen.

Text that may be out of sight is tested by drawing the page with it and without it. Where no pixel
changes, nobody sees it, whatever covers, clips or colours it.
"""

import ctypes
import math
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from ..colours import FAINTEST
from .bulk import object_at
from .drawing import Colour, Drawing, Paint, matrix_of
from .page import Box, box_around

_SCALE, _PIXELS = 2, 3_000_000
_PAPER: Colour = (255, 255, 255, 255)
# In levels of 255.
_ALIKE, _DARK = 24, 200
_MOST_OF_IT = 0.6  # Of a character's box.
_MOST_COVERS, _MOST_DEPTHS = 64, 3
_NUDGE = 0.65  # In font sizes. pdfium shuffles characters that lie closer, or takes them for one.


class Seen(Enum):
    SHOWN = auto()
    BLANK = auto()  # It is white or is not drawn.
    ERASED = auto()  # Under something as white as the paper.
    BARRED = auto()  # Under or on something that shows.
    CLIPPED = auto()
    STRUCK = auto()


@dataclass
class _Suspect:
    """A text object."""

    handle: Any
    box: Box
    matrix: pypdfium2.PdfMatrix  # From the form that holds it to the page.
    is_clipped: bool
    covers: list[Paint]
    is_faint: bool
    is_layer: bool  # It says what a picture shows, as OCR's text does.
    nudge: tuple[float, float] = (0, 0)

    @property
    def depth(self) -> int:
        """What was typed over covered text has fewer covers, and so is tested apart from it."""
        return min(len(self.covers), _MOST_DEPTHS)


class Sight:
    def __init__(self, page: pypdfium2.PdfPage, frame: Box, drawing: Drawing) -> None:
        self._page, self._frame = page, frame
        self.suspects = _find_suspects(drawing)  # By their addresses.
        self._unseen: set[int] = set()
        self._changes: dict[int, np.ndarray] = {}
        self._shown: np.ndarray | None = None
        self._left = self._top = 0  # Of the part of the page that is drawn, in pixels.
        self._scale = min(_SCALE, math.sqrt(_PIXELS / frame.area))
        self._edges = [ctypes.c_double() for _ in range(4)]
        suspects = [*self.suspects.values()]
        tested = [one for one in suspects if not one.is_layer or one.covers]
        if tested:
            self._test(tested)
        _find_text_under_scan(drawing, frame, [one for one in tested if self._is_traceless(one)])
        layer = sum(one.box.area for one in suspects if one.is_layer)
        self.has_ocr_layer = layer > 0.1 * _areas(drawing).sum()

    def _test(self, suspects: list[_Suspect]) -> None:
        rows, columns = self._pixels(box_around(one.box for one in suspects), 2)
        self._left, self._top = columns.start, rows.start
        size = max(columns.stop - columns.start, 1), max(rows.stop - rows.start, 1)
        self._shown = self._draw(size, [])
        for depth in {one.depth for one in suspects if not one.is_layer}:
            without = self._draw(size, [one for one in suspects if one.depth == depth])
            self._changes[depth] = np.abs(without - self._shown) > FAINTEST

    def _draw(self, size: tuple[int, int], without: list[_Suspect]) -> np.ndarray:
        frame, rotation = self._frame, self._page.get_rotation()
        whole = (round(self._scale * side) for side in (frame.width, frame.height))
        bitmap = pypdfium2.PdfBitmap.new_native(*size, pdfium.FPDFBitmap_Gray)
        bitmap.fill_rect(_PAPER, 0, 0, *size)
        for one in without:
            pdfium.FPDFPageObj_SetIsActive(one.handle, False)
        upright = -rotation // 90 % 4
        pdfium.FPDF_RenderPageBitmap(
            bitmap, self._page, -self._left, -self._top, *whole, upright, 0
        )
        for one in without:
            pdfium.FPDFPageObj_SetIsActive(one.handle, True)
        return bitmap.to_numpy().reshape(size[::-1]).astype(np.int16)

    def _pixels(self, box: Box, margin: int = 0) -> tuple[slice, slice]:
        def between(start: float, end: float, first: int, length: float) -> slice:
            start, end = (min(max(one, 0), length) * self._scale for one in (start, end))
            edges = math.floor(start) - margin, math.ceil(end) + margin
            return slice(*(max(edge - first, 0) for edge in edges))

        left, _, _, top = frame = self._frame
        return (
            between(top - box.bottom, top - box.top, self._top, frame.height),
            between(box.left - left, box.right - left, self._left, frame.width),
        )

    def _is_traceless(self, suspect: _Suspect) -> bool:
        return not suspect.is_layer and not self._changed(suspect, suspect.box)

    def _changed(self, suspect: _Suspect, box: Box) -> bool:
        return bool(self._changes[suspect.depth][self._pixels(box)].any())

    def see(self, text_page: Any, index: int, key: int) -> tuple[Seen, tuple[float, float]]:
        """For a character of the suspect `key`. Also how far it has been nudged."""
        if self._shown is None:
            return Seen.SHOWN, (0, 0)
        suspect = self.suspects[key]
        pdfium.FPDFText_GetCharBox(text_page, index, *self._edges)
        left, right, low, high = (edge.value for edge in self._edges)
        x, y = suspect.nudge
        box = Box(left - x, low - y, right - x, high - y)
        seen = self._judge(suspect, box, pdfium.FPDFText_GetUnicode(text_page, index), self._shown)
        if seen is not Seen.SHOWN:
            self._unseen.add(key)
        return seen, suspect.nudge

    def _judge(self, suspect: _Suspect, box: Box, code: int, shown: np.ndarray) -> Seen:
        pixels = shown[self._pixels(box)]
        if not (box.area > 0 and pixels.size):
            return Seen.SHOWN  # It has no ink, or lies off the page, which its caller sees.
        covers = [one for one in suspect.covers if (one.box & box).area > _MOST_OF_IT * box.area]
        if suspect.is_layer:
            # OCR's boxes are rough, so a point's may lie on bare paper, or on a stroke.
            line = suspect.box
            spots = [one.box.shrunk(1) & line for one in covers if one.colour]
            if pixels.max() < _DARK / 2:
                spots.append(line._replace(left=box.left, right=box.right))
            is_unseen = any(_is_even(shown[self._pixels(one)]) for one in spots)
        elif self._changed(suspect, box):
            # A neighbour's ink, or the rim of this one's, may lie just beside the cover.
            inner = (one.box.shrunk(1 / self._scale) & box for one in covers)
            is_unseen = any(one.area and not self._changed(suspect, one) for one in inner)
        elif _can_be_drawn(suspect.handle, code):
            is_unseen = True
        else:
            is_unseen = any(one.colour and one.colour[3] == 255 for one in covers)
        if not is_unseen:
            return Seen.SHOWN
        if np.median(pixels) < _DARK:
            return Seen.BARRED
        if covers:
            return Seen.ERASED
        return Seen.CLIPPED if suspect.is_clipped and not suspect.is_faint else Seen.BLANK

    def nudge(self) -> bool:
        """Move unseen text a little, as pdfium drops what is typed again in the very same place.

        Says whether anything moved, so that the page's text must be taken anew.
        """
        moved = [one for key in self._unseen if (one := self.suspects[key]).covers]
        moved = [one for one in moved if one.nudge == (0, 0)]
        for one in moved:
            handle, outer, size = one.handle, one.matrix, ctypes.c_float()
            pdfium.FPDFTextObj_GetFontSize(handle, size)
            own = matrix_of(handle)
            x, y = (_NUDGE * size.value * part for part in (own.c, own.d))
            pdfium.FPDFPageObj_Transform(handle, 1, 0, 0, 1, x, y)
            one.nudge = outer.a * x + outer.c * y, outer.b * x + outer.d * y
        return bool(moved)


def _areas(drawing: Drawing) -> np.ndarray:
    left, top, right, bottom = drawing.writings["box"].T
    return (right - left) * (bottom - top)


def _is_even(pixels: np.ndarray) -> bool:
    return bool(pixels.size and np.ptp(pixels) < _ALIKE)


def _can_be_drawn(handle: Any, code: int) -> bool:
    """Not where the file relies on a font that this machine lacks."""
    font = pdfium.FPDFTextObj_GetFont(handle)
    return bool(pdfium.FPDFFont_GetIsEmbedded(font) or pdfium.FPDFFont_GetGlyphPath(font, code, 1))


def _find_suspects(drawing: Drawing) -> dict[int, _Suspect]:
    writings, areas = drawing.writings, _areas(drawing)
    orders, colours, modes = writings["order"], writings["colour"], writings["mode"]
    left, top, right, bottom = np.ascontiguousarray(writings["box"].T)
    undrawn = (modes == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE) | (colours[:, 3] == 0)
    covers: defaultdict[int, list[Paint]] = defaultdict(list)

    @cache
    def alike(colour: Colour) -> np.ndarray:
        return np.abs(colours[:, :3] - colour[:3]).max(axis=1) < _ALIKE

    faint, layer = undrawn | alike(_PAPER) | (colours[:, 3] < _ALIKE), np.zeros_like(undrawn)
    for paint in drawing.paints:
        box = paint.box
        touched = (left < box.right - 1) & (right > box.left + 1)
        touched &= (top < box.bottom - 1) & (bottom > box.top + 1)
        if not touched.any():
            continue
        covered = touched & (orders < paint.order)
        if paint.is_outline or paint.is_picture:
            # A picture with more drawn text on it than undrawn is a background.
            if areas[touched & undrawn].sum() > areas[touched & ~undrawn].sum():
                layer |= touched & undrawn
            covered &= ~layer
        elif paint.colour:
            faint |= touched & alike(paint.colour)
            covered |= touched & layer
        for index in np.flatnonzero(covered).tolist():
            if len(covers[index]) < _MOST_COVERS:
                covers[index].append(paint)
    is_suspect = faint | writings["is_clipped"] | writings["may_be_off"]
    is_suspect[[*covers]] = True
    # Text that clips shows through what is drawn next, with its object or without.
    is_suspect &= modes != pdfium.FPDF_TEXTRENDERMODE_CLIP
    chosen = np.flatnonzero(is_suspect)
    facts = writings[["address", "box", "form", "is_clipped"]][chosen].tolist()
    return {
        address: _Suspect(
            object_at(address),
            Box(*box.tolist()),
            drawing.matrices[form],
            is_clipped,
            covers[at],
            faint[at],
            layer[at],
        )
        for at, (address, box, form, is_clipped) in zip(chosen.tolist(), facts, strict=True)
    }


def _find_text_under_scan(drawing: Drawing, frame: Box, traceless: list[_Suspect]) -> None:
    """Some OCR programs write ordinary text, and lay the scan over it."""
    under = [one for one in traceless if any(cover.is_picture for cover in one.covers)]
    is_most = 2 * sum(one.box.area for one in under) > _areas(drawing).sum()
    if is_most and sum(box.area for box in drawing.pictures) > frame.area / 2:
        for one in under:
            one.is_layer = True
