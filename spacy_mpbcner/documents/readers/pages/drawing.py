"""What a PDF page draws, where, and in which order."""

import ctypes
import math
from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from .page import Box

_THIN = 3.5  # In points.
_PAGE = pypdfium2.PdfMatrix()
_MOST_CORNERS = 10  # A path with more segments is no box, and may be a letter's outline.

Colour = tuple[int, int, int, int]  # Red, green, blue and opacity.


class Paint(NamedTuple):
    """A picture, a filled shape or a broad stroke, which may cover text."""

    order: int
    box: Box
    colour: Colour | None = None
    is_picture: bool = False
    is_outline: bool = False


class Writing(NamedTuple):
    """A text object."""

    order: int
    box: Box
    handle: Any
    colour: Colour
    matrix: pypdfium2.PdfMatrix  # From the form that holds it to the page.
    is_clipped: bool
    may_be_off: bool  # It is in a layer, or in a form, which may be one.


class Drawing:
    """All its boxes are the PDF's own, with y growing upwards."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.paints: list[Paint] = []
        self.writings: list[Writing] = []
        self.strokes: list[Box] = []
        self.dashes: list[Box] = []  # Too short for a border, but enough to strike out a digit.
        self.segments = 0
        self._orders = count()
        self._edges = [ctypes.c_float() for _ in range(4)]
        self._channels = [ctypes.c_uint() for _ in range(4)]
        objects = range(pdfium.FPDFPage_CountObjects(page.raw))
        self._visit((pdfium.FPDFPage_GetObject(page.raw, i) for i in objects), _PAGE, False)
        self.pictures = [one.box for one in self.paints if one.is_picture]

    def _visit(self, objects: Iterable[Any], matrix: pypdfium2.PdfMatrix, clipped: bool) -> None:
        in_form = matrix is not _PAGE
        for one in objects:
            kind, order = pdfium.FPDFPageObj_GetType(one), next(self._orders)
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                inner = range(pdfium.FPDFFormObj_CountObjects(one))
                parts = [pdfium.FPDFFormObj_GetObject(one, index) for index in inner]
                self._visit(parts, matrix_of(one).multiply(matrix), clipped or _is_clipped(one))
                continue
            pdfium.FPDFPageObj_GetBounds(one, *self._edges)
            edges = [edge.value for edge in self._edges]
            box = Box(*(matrix.on_rect(*edges) if in_form else edges))
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                masks = clipped or _is_clipped(one), in_form or _is_in_layer(one)
                self.writings.append(Writing(order, box, one, self._colour(one), matrix, *masks))
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._add_path(one, order, box, matrix)
            else:
                self.paints.append(Paint(order, box, None, kind == pdfium.FPDF_PAGEOBJ_IMAGE))

    def _colour(self, page_object: Any) -> Colour:
        if not pdfium.FPDFPageObj_GetFillColor(page_object, *self._channels):
            return 0, 0, 0, 255
        red, green, blue, opacity = self._channels
        return red.value, green.value, blue.value, opacity.value

    def _add_path(self, path: Any, order: int, box: Box, matrix: pypdfium2.PdfMatrix) -> None:
        segments = pdfium.FPDFPath_CountSegments(path)
        self.segments += segments
        narrow, wide = sorted((box.right - box.left, box.bottom - box.top))
        if narrow < _THIN:
            (self.strokes if wide > 2 * _THIN else self.dashes).append(box)
            return
        filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
        pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
        if filled.value:
            self.paints.append(
                Paint(order, box, self._colour(path), is_outline=segments > _MOST_CORNERS)
            )
        if not stroked.value:
            return  # A filled shape is shading, and no border.
        matrix = matrix_of(path).multiply(matrix)
        pdfium.FPDFPageObj_GetStrokeWidth(path, width)
        if width.value * math.hypot(matrix.a, matrix.b) > _THIN:
            self.paints.append(Paint(order, box))
        # A grid or a cell's outline in one path.
        x, y, last = ctypes.c_float(), ctypes.c_float(), (0.0, 0.0)
        for index in range(segments):
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            point = matrix.on_point(x.value, y.value)
            if pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO:
                (left, right), (low, high) = map(sorted, zip(last, point, strict=True))
                if min(right - left, high - low) < 1 and math.dist(last, point) > 2 * _THIN:
                    self.strokes.append(Box(left, low, right, high))
            last = point


def matrix_of(page_object: Any) -> pypdfium2.PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(page_object, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _is_clipped(page_object: Any) -> bool:
    """pdfium drops a clip that is one box around the whole object."""
    return pdfium.FPDFClipPath_CountPaths(pdfium.FPDFPageObj_GetClipPath(page_object)) > 0


def _is_in_layer(page_object: Any) -> bool:
    for index in range(pdfium.FPDFPageObj_CountMarks(page_object)):
        name, size = (pdfium.FPDF_WCHAR * 3)(), ctypes.c_ulong()
        mark = pdfium.FPDFPageObj_GetMark(page_object, index)
        pdfium.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), size)
        if bytes(name) == "OC\0".encode("utf-16-le"):
            return True
    return False
