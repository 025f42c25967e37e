"""Read a PDF's pages from their text, or by OCR where they are scans."""

import threading
from collections.abc import Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ....core.errors import MpbcnerError
from ....core.messages import Message
from ... import limits
from ...text import Content
from ..widths import ems
from .annotations import TypedValue, load_flat, open_form
from .drawing import Drawing
from .flow import join_pages
from .glyphs import UNKNOWN, Glyph, Glyphs, read_glyphs, upright
from .lines import to_lines
from .page import Box, Page, Strokes
from .sight import Seen, Sight
from .troubles import Troubles
from .unseen import hides_any, mark_specks, mark_struck, without_unseen

_PDFIUM = threading.Lock()  # It is not thread-safe, even for different files.
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_STAMP_LENGTH = 50  # Up to so many characters on a page-sized picture are no text of its own.
_OUTLINES = 200  # So many segments and no text: the letters were turned into curves.
_MOST_NUDGES = 4


def read_pdf(path: Path, notes: list[Message]) -> Iterator[Content]:
    troubles = Troubles()
    with (
        _PDFIUM,
        path.open("rb") as file,
        closing(_open(file)) as document,
        open_form(document) as form,
    ):
        count = len(document)
        limits.refuse_past(limits.PAGES, count, "files:pages")
        pages, length = [], 0
        page = None
        for number in range(1, count + 1):
            # While a page is open, pdfium keeps its fonts, which the next would have to load again.
            with closing(page) if page else nullcontext():
                page, fields = load_flat(document, form, number - 1)
            found = _read_page(page, fields, number, troubles)
            pages += found
            length += sum(len(line.text) for one in found for line in one.lines)
            limits.refuse_past(limits.CHARACTERS, length, "files:characters")
        if attached := document.count_attachments():
            notes.append(Message("pages:attachments", count=attached))
    notes += troubles.notes()
    return join_pages(pages)


def _open(file: Any) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        if error.err_code not in _LOCKED:
            raise
        raise MpbcnerError("pages:password") from None


def _read_page(
    source: pypdfium2.PdfPage, values: list[TypedValue], number: int, troubles: Troubles
) -> list[Page]:
    frame, drawing = Box(*source.get_bbox()), Drawing(source)
    sight = Sight(source, frame, drawing)
    glyphs = _glyphs(source, frame, sight, drawing)
    turns = sorted(glyphs.by_turn, key=lambda turn: -len(glyphs.by_turn[turn])) or [0]
    if glyphs.by_turn and source.get_rotation() != 90 * turns[0]:
        # pdfium sorts what it takes for one line, which shuffles the lines of a turned page.
        source.set_rotation(90 * turns[0])
        glyphs = _glyphs(source, frame, sight, drawing)

    def turned(own: list[Glyph], turn: int) -> Page:
        return _turned(number, frame, own, drawing, turn, sight.has_ocr_layer)

    pages = [turned(glyphs.by_turn.setdefault(turn, []), turn) for turn in turns]
    if is_cut := any(map(hides_any, glyphs.by_turn.values())):
        troubles.add("pages:unseen", number)
    if glyphs.watermarks:
        troubles.add("pages:watermark", number)
    for aside in pages[1:]:
        aside.aside = True
    page = pages[0]
    pictures = [upright(*box, turns[0], frame) for box in drawing.pictures]
    text = "".join(line.text for one in pages for line in one.lines)
    typed = [one for text, box in values for one in _typed(text, upright(*box, turns[0], frame))]
    is_scan = text.count(UNKNOWN) > len(text) / 4 or _is_scan(page, pictures, drawing.segments)
    # A scanner's own text may be poor in ways that do not show. But OCR would read half a figure
    # beside a bar.
    if is_scan or (page.ocr and not is_cut and _share(page, pictures) > 0.5):
        seen = _recognised(source, glyphs, number, troubles)
        if is_scan or 2 * sum(len(line.text) for line in seen.lines) > len(text):
            return [seen, replace(turned(typed, turns[0]), aside=True)]
    if typed:
        pages[0] = turned(glyphs.by_turn[turns[0]] + typed, turns[0])
    if UNKNOWN in text:
        troubles.add("pages:unnamed_characters", number)
    # A picture with much text on it is a background.
    large = (box for box in pictures if box.area > 0.15 * frame.area)
    if not page.ocr and any(_length_within(page, box) < 4 * _STAMP_LENGTH for box in large):
        troubles.add("pages:pictures", number)
    return pages


def _recognised(source: pypdfium2.PdfPage, glyphs: Glyphs, number: int, troubles: Troubles) -> Page:
    from . import ocr  # OpenCV is slow to import.

    for watermark in glyphs.watermarks:
        pdfium.FPDFPageObj_SetIsActive(watermark, False)
    picture = source.render(scale=ocr.fitting_scale(*source.get_size())).to_pil()
    return ocr.read_page(picture, number, troubles)


def _glyphs(source: pypdfium2.PdfPage, frame: Box, sight: Sight, drawing: Drawing) -> Glyphs:
    for _ in range(_MOST_NUDGES):
        with closing(source.get_textpage()) as text_page:
            glyphs = read_glyphs(text_page.raw, frame, sight, drawing)
        if not sight.nudge():
            break
    return glyphs


def _turned(
    number: int, frame: Box, glyphs: list[Glyph], drawing: Drawing, turn: int, is_ocr: bool
) -> Page:
    _, _, width, height = upright(*frame, turn, frame)
    strokes = Strokes((upright(*box, turn, frame) for box in drawing.strokes), height)
    mark_struck(glyphs, strokes.boxes + [upright(*box, turn, frame) for box in drawing.dashes])
    if not is_ocr:
        mark_specks(glyphs)
    lines = to_lines(without_unseen(glyphs), strokes, is_ocr=is_ocr)
    return Page(number, width, height, lines, strokes, ocr=is_ocr)


def _typed(value: str, box: Box) -> Iterator[Glyph]:
    """As a viewer would draw it."""
    texts = [text for line in value.splitlines() if (text := line.strip())]
    pitch = box.height / len(texts)
    size = min(0.7 * pitch, 12)
    for index, text in enumerate(texts):
        em, left, middle = (
            min(size, box.width / ems(text)),
            box.left,
            box.top + (index + 0.5) * pitch,
        )
        for before, character in pairwise(f"\0{text}"):
            if not character.isspace():
                right = left + em * ems(character)
                yield Glyph(character, left, right, middle, size, before.isspace(), Seen.SHOWN)
                left = right


def _share(page: Page, boxes: list[Box]) -> float:
    return sum(box.area for box in boxes) / (page.width * page.height)


def _is_scan(page: Page, pictures: list[Box], segments: int) -> bool:
    covered = _share(page, pictures)
    body = _length_within(page, Box(0, 0.1 * page.height, page.width, 0.88 * page.height))
    if body:
        return covered > 0.5 and body <= _STAMP_LENGTH and not page.ocr
    return covered > 0.05 or (
        segments > _OUTLINES and not any(page.strokes.walls(one.middle) for one in page.lines)
    )


def _length_within(page: Page, box: Box) -> int:
    """A watermark that is tiled over the page counts once."""
    texts = {
        line.text
        for line in page.lines
        if box.top < line.middle < box.bottom and box.left < line.right and line.left < box.right
    }
    return sum(map(len, texts))
