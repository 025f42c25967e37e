"""Read a PDF's pages from their text, or by OCR where they are scans."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ....core.errors import MpbcnerError
from ... import limits
from ...text import Content
from . import ocr
from .annotations import Field, load_flat, open_form
from .drawing import Drawing
from .glyphs import UNKNOWN, Glyphs, read_glyphs, upright
from .lines import to_lines
from .page import Box, Line, Page, Rules, ems, name_pages
from .paragraphs import join_pages
from .sight import Seen, Sight
from .unseen import mark_specks, mark_struck, without_unseen

_PDFIUM = threading.Lock()  # It is not thread-safe, even for different files.
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_STAMP_LENGTH = 50  # Up to so many characters on a page-sized picture are no text of its own.
_OUTLINES = 200  # So many segments and no text: the letters were turned into curves.
_UNKNOWN_NOTE = (
    f"a font on {{}} does not say what some characters are. They are read as {UNKNOWN}. Check "
    "them, or use the original document."
)
_PICTURE_NOTE = (
    "the pictures among the text of {} were not read. If they are scans, save them as picture "
    "files, which the ocr extra reads."
)
_UNSEEN_NOTE = (
    "hidden or struck-out text was left out on {}, as is all that is covered, white or cut off by "
    "an edge. To have it read, get a copy that shows it."
)
_MOST_NUDGES = 4
_SLANT_NOTE = "slanted text on {} was left out, as a watermark or a seal."
_SCAN_NOTE = f"there is no text to read on {{}}, as in a scan. {ocr.INSTALL}"


def read_pdf(path: Path, notes: list[str]) -> Iterator[Content]:
    troubles: defaultdict[str, list[int]] = defaultdict(list)
    with (
        _PDFIUM,
        path.open("rb") as file,
        closing(_open(file)) as document,
        open_form(document) as form,
    ):
        count = len(document)
        limits.refuse_past(limits.PAGES, count, "files:pages")
        pages, length = [], 0
        for number in range(1, count + 1):
            page, fields = load_flat(document, form, number - 1)
            with closing(page):
                found = _read_page(page, fields, number, troubles)
            pages += found
            length += sum(len(line.text) for one in found for line in one.lines)
            limits.refuse_past(limits.CHARACTERS, length, "files:characters")
        if attached := document.count_attachments():
            notes.append(f"its {attached} attachment(s) were not read. Save them as files.")
    # One scanned page of signatures is no reason to refuse a long report.
    scans = troubles.get(_SCAN_NOTE, [])
    if len(scans) > len({page.number for page in pages if page.lines} - set(scans)):
        raise MpbcnerError(_SCAN_NOTE.format(name_pages(scans)))
    notes += [note.format(name_pages(numbers)) for note, numbers in troubles.items()]
    return join_pages(pages)


def _open(file: Any) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        if error.err_code not in _LOCKED:
            raise
        raise MpbcnerError("it has a password. Open it, and print it to a new PDF.") from None


def _read_page(
    source: pypdfium2.PdfPage,
    fields: list[Field],
    number: int,
    troubles: defaultdict[str, list[int]],
) -> list[Page]:
    frame, drawing = Box(*source.get_bbox()), Drawing(source)
    sight = Sight(source, frame, drawing)
    glyphs = _glyphs(source, frame, sight)
    turns = sorted(glyphs.by_turn, key=lambda turn: -len(glyphs.by_turn[turn])) or [0]
    if glyphs.by_turn and source.get_rotation() != 90 * turns[0]:
        # pdfium sorts what it takes for one line, which shuffles the lines of a turned page.
        source.set_rotation(90 * turns[0])
        glyphs = _glyphs(source, frame, sight)
    pages = [_turned(number, frame, glyphs, drawing, turn, sight.has_ocr_layer) for turn in turns]
    if any(one.seen is not Seen.SHOWN for own in glyphs.by_turn.values() for one in own):
        troubles[_UNSEEN_NOTE].append(number)
    for aside in pages[1:]:
        aside.aside = True
    page = pages[0]
    pictures = [upright(*box, turns[0], frame) for box in drawing.pictures]
    text = "".join(line.text for one in pages for line in one.lines)
    typed = [
        line for one in fields for line in _typed(one.text, upright(*one.box, turns[0], frame))
    ]
    if glyphs.slanted:
        troubles[_SLANT_NOTE].append(number)
    if text.count(UNKNOWN) > len(text) / 4 or _is_scan(page, pictures, drawing.segments):
        on_scan = [Page(number, page.width, page.height, typed, page.rules, aside=True)]
        if not ocr.is_installed():
            troubles[_SCAN_NOTE].append(number)
            return [*([] if UNKNOWN in text else pages), *on_scan]
        for watermark in glyphs.slanted:
            pdfium.FPDFPageObj_SetIsActive(watermark, False)
        scale = ocr.fitting_scale(*source.get_size())
        return [ocr.read_page(source.render(scale=scale).to_pil(), number, troubles), *on_scan]
    for line in typed:
        page.add(line)
    if UNKNOWN in text:
        troubles[_UNKNOWN_NOTE].append(number)
    # A picture with much text on it is a background.
    large = (box for box in pictures if box.area > 0.15 * frame.area)
    if not page.ocr and any(_length_within(page, box) < 4 * _STAMP_LENGTH for box in large):
        troubles[_PICTURE_NOTE].append(number)
    return pages


def _glyphs(source: pypdfium2.PdfPage, frame: Box, sight: Sight) -> Glyphs:
    for _ in range(_MOST_NUDGES):
        with closing(source.get_textpage()) as text_page:
            glyphs = read_glyphs(text_page.raw, frame, sight)
        if not sight.nudge():
            break
    return glyphs


def _turned(
    number: int, frame: Box, glyphs: Glyphs, drawing: Drawing, turn: int, is_ocr: bool
) -> Page:
    _, _, width, height = upright(*frame, turn, frame)
    strokes = [upright(*box, turn, frame) for box in drawing.strokes]
    own, rules = glyphs.by_turn.get(turn, []), Rules(strokes, height)
    mark_struck(own, strokes + [upright(*box, turn, frame) for box in drawing.dashes])
    if not is_ocr:
        mark_specks(own)
    lines = to_lines(without_unseen(own), rules, is_ocr=is_ocr)
    return Page(number, width, height, lines, rules, ocr=is_ocr)


def _typed(value: str, box: Box) -> Iterator[Line]:
    texts = [text for line in value.splitlines() if (text := line.strip())]
    pitch = box.height / len(texts)
    size = min(0.7 * pitch, 12)
    for index, text in enumerate(texts):
        right = min(box.left + ems(text) * size, box.right)
        yield Line(text, box.left, right, box.top + (index + 0.5) * pitch, size)


def _is_scan(page: Page, pictures: list[Box], segments: int) -> bool:
    covered = sum(box.area for box in pictures) / (page.width * page.height)
    body = _length_within(page, Box(0, 0.1 * page.height, page.width, 0.88 * page.height))
    if body:
        return covered > 0.5 and body <= _STAMP_LENGTH and not page.ocr
    return covered > 0.05 or (segments > _OUTLINES and not any(one.walled for one in page.lines))


def _length_within(page: Page, box: Box) -> int:
    """A watermark that is tiled over the page counts once."""
    texts = {
        line.text
        for line in page.lines
        if box.top < line.middle < box.bottom and box.left < line.right and line.left < box.right
    }
    return sum(map(len, texts))
