"""What a PDF page draws, where, and in which order."""

import ctypes
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from .bulk import address_of, ask, fill, object_at
from .page import Box

_THIN = 3.5  # In points.
_PAGE = pypdfium2.PdfMatrix()
_MOST_CORNERS = 10  # A path with more segments is no box, and may be a letter's outline.

Colour = tuple[int, int, int, int]  # Red, green, blue and opacity.


class Paint(NamedTuple):
    """A picture, a filled shape or a broad stroke, which may cover text."""

    order: float
    box: Box
    colour: Colour | None = None
    is_picture: bool = False
    is_outline: bool = False


# Text objects. Some programs make one of every character, so they are kept in an array.
_WRITINGS = np.dtype(
    [
        ("order", float),
        ("box", float, 4),
        ("address", np.uint64),
        ("colour", int, 4),
        ("mode", int),
        ("form", int),  # Which of the drawing's matrices leads from its form to the page.
        ("is_clipped", bool),
        ("may_be_off", bool),  # It is in a layer, or in a form, which may be one.
    ]
)


class Drawing:
    """All its boxes are the PDF's own, with y growing upwards."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.paints: list[Paint] = []
        self.strokes: list[Box] = []
        self.dashes: list[Box] = []  # Too short for a border, but enough to strike out a digit.
        self.matrices: list[pypdfium2.PdfMatrix] = []
        self.segments = 0
        self._writings: list[np.ndarray] = []
        objects = range(pdfium.FPDFPage_CountObjects(page.raw))
        self._visit(ask("FPDFPage_GetObject", address_of(page.raw), objects), _PAGE, False, (0, 1))
        self.writings = np.concatenate(self._writings)
        self.pictures = [one.box for one in self.paints if one.is_picture]

    def _visit(
        self,
        objects: list[int],
        matrix: pypdfium2.PdfMatrix,
        clipped: bool,
        within: tuple[float, float],
    ) -> None:
        """The objects' orders lie `within` those of their form and the object after it."""
        form, in_form = len(self.matrices), matrix is not _PAGE
        self.matrices.append(matrix)
        kinds = np.array(ask("FPDFPageObj_GetType", objects), int)
        boxes = fill("FPDFPageObj_GetBounds", np.float32, 4, objects)
        colours = _colours(objects)
        if in_form:
            boxes = np.array([matrix.on_rect(*box) for box in boxes.tolist()]).reshape(-1, 4)
        is_text, orders = kinds == pdfium.FPDF_PAGEOBJ_TEXT, np.linspace(*within, len(objects) + 1)
        for index in np.flatnonzero(~is_text).tolist():
            one, kind, box = objects[index], kinds[index], Box(*boxes[index].tolist())
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                inner = range(pdfium.FPDFFormObj_CountObjects(object_at(one)))
                parts, own_matrix = (
                    ask("FPDFFormObj_GetObject", one, inner),
                    matrix_of(object_at(one)),
                )
                is_clipped = clipped or _are_clipped([one])[0]
                self._visit(
                    parts,
                    own_matrix.multiply(matrix),
                    is_clipped,
                    (orders[index], orders[index + 1]),
                )
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                paint = Paint(orders[index], box, tuple(colours[index].tolist()))
                self._add_path(object_at(one), paint, matrix)
            else:
                self.paints.append(
                    Paint(orders[index], box, None, kind == pdfium.FPDF_PAGEOBJ_IMAGE)
                )
        texts = np.array(objects, np.uint64)[is_text].tolist()
        own = np.zeros(len(texts), _WRITINGS)
        own["order"], own["box"], own["address"] = orders[:-1][is_text], boxes[is_text], texts
        own["colour"], own["mode"] = colours[is_text], ask("FPDFTextObj_GetTextRenderMode", texts)
        own["form"], own["is_clipped"] = form, clipped or _are_clipped(texts)
        own["may_be_off"] = in_form or _are_in_layers(texts)
        self._writings.append(own)

    def _add_path(self, path: Any, paint: Paint, matrix: pypdfium2.PdfMatrix) -> None:
        order, box, *_ = paint
        segments = pdfium.FPDFPath_CountSegments(path)
        self.segments += segments
        narrow, wide = sorted((box.right - box.left, box.bottom - box.top))
        if narrow < _THIN:
            (self.strokes if wide > 2 * _THIN else self.dashes).append(box)
            return
        filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
        pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
        if filled.value:
            self.paints.append(paint._replace(is_outline=segments > _MOST_CORNERS))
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


def _colours(objects: Sequence[int]) -> np.ndarray:
    """One that has none is black."""
    colours = fill("FPDFPageObj_GetFillColor", np.uint32, 4, objects).astype(int)
    for index in np.flatnonzero(colours[:, 3] == 0).tolist():
        channels = [ctypes.c_uint() for _ in range(4)]
        if not pdfium.FPDFPageObj_GetFillColor(object_at(objects[index]), *channels):
            colours[index, 3] = 255
    return colours


def _are_clipped(objects: Sequence[int]) -> list[bool]:
    """pdfium drops a clip that is one box around the whole object."""
    counts = ask("FPDFClipPath_CountPaths", ask("FPDFPageObj_GetClipPath", objects))
    return [count > 0 for count in counts]


def _are_in_layers(objects: Sequence[int]) -> np.ndarray:
    counts = np.array(ask("FPDFPageObj_CountMarks", objects), int)
    found = np.zeros(len(objects), bool)
    for depth in range(counts.max(initial=0)):
        marks = ask("FPDFPageObj_GetMark", objects, depth)
        layers = {mark for mark in set(marks) if mark and _is_layer(mark)}
        found |= np.isin(marks, [*layers])
    return found


def _is_layer(mark: int) -> bool:
    name, size = (pdfium.FPDF_WCHAR * 3)(), ctypes.c_ulong()
    handle = ctypes.cast(mark, pdfium.FPDF_PAGEOBJECTMARK)
    pdfium.FPDFPageObjMark_GetName(handle, name, ctypes.sizeof(name), size)
    return bytes(name) == "OC\0".encode("utf-16-le")
