"""The characters that a PDF page draws, and where they stand."""

import ctypes
import math
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from ... import limits
from ..symbols import in_font, is_private
from .page import Box
from .sight import Seen, Sight

UNKNOWN = "\ufffd"
_SLANT = 0.12  # In quarter turns. The text layer of a crooked scan stays within it.
ABOVE_BASELINE = 0.35  # A character's middle, in font sizes.


class Glyph(NamedTuple):
    character: str
    left: float
    right: float
    middle: float
    size: float
    spaced: bool  # The writer typed a space before it.
    seen: Seen


class Glyphs(NamedTuple):
    by_turn: dict[int, list[Glyph]]  # By the quarter turns of their writing.
    slanted: list[Any]  # The objects that draw a watermark.


def upright(left: float, bottom: float, right: float, top: float, turn: int, page: Box) -> Box:
    """A box of the PDF as it stands once the page is turned for reading."""
    left, right, bottom, top = (
        left - page.left,
        right - page.left,
        bottom - page.top,
        top - page.top,
    )
    width, height = page.right - page.left, page.bottom - page.top
    if turn == 0:
        return Box(left, height - top, right, height - bottom)
    if turn == 1:
        return Box(bottom, left, top, right)
    if turn == 2:
        return Box(width - right, bottom, width - left, top)
    return Box(height - top, width - right, height - bottom, width - left)


def read_glyphs(text_page: Any, page: Box, sight: Sight) -> Glyphs:
    count = pdfium.FPDFText_CountChars(text_page)
    limits.refuse_past(
        limits.PAGE_CHARACTERS, count, "characters on a page", "Leave that page out."
    )
    by_turn: dict[int, list[Glyph]] = {}
    slanted, sides = [], (page.width, page.height)
    rect, unmapped = pdfium.FS_RECTF(), _unmapped(text_page, count)
    spaced, band, turn, middle, size = False, (0.0, 0.0), None, 0.0, 0.0
    for index in range(count):
        character = chr(pdfium.FPDFText_GetUnicode(text_page, index))
        if character.isspace():
            # pdfium adds spaces of its own, such as round every number in Chinese.
            spaced = spaced or not pdfium.FPDFText_IsGenerated(text_page, index)
            continue
        if character == "\0" or index in unmapped:
            character = UNKNOWN
        elif is_private(character):
            character = _as_drawn(character, text_page, index)
        pdfium.FPDFText_GetLooseCharBox(text_page, index, rect)
        # Each call costs, so the rest is asked only where the line or the font changes.
        if (edges := (rect.bottom, rect.top)) != band:
            band = edges
            turn, middle, size = _setting(text_page, index, rect, page)
        if turn is None:
            slanted.append(pdfium.FPDFText_GetTextObject(text_page, index))
        else:
            box = upright(rect.left, edges[0], rect.right, edges[1], turn, page)
            seen, (x, y) = sight.see(text_page, index)
            if not (
                0 <= box.left + box.right <= 2 * sides[turn % 2]
                and 0 <= middle <= sides[1 - turn % 2]
            ):
                seen = Seen.CLIPPED
            height = middle + (y, -x, -y, x)[turn]
            glyph = Glyph(character, box.left, box.right, height, size, spaced, seen)
            by_turn.setdefault(turn, []).append(glyph)
        spaced = False
    return Glyphs(by_turn, slanted)


def _as_drawn(character: str, text_page: Any, index: int) -> str:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    font, sign = name.value.rpartition(b"+")[2], in_font(character, "Symbol")
    # LibreOffice draws every symbol font in its own, and keeps their codes.
    is_sign = font.startswith(b"Symbol") or (font.startswith(b"OpenSymbol") and sign in "−～Δ±×")
    return sign if is_sign else character


def _unmapped(text_page: Any, count: int) -> set[int]:
    """pdfium gives these characters' codes in their font. Some Chinese fonts' codes are right."""
    found = {i for i in range(count) if pdfium.FPDFText_HasUnicodeMapError(text_page, i)}
    chinese = sum(0x4E00 <= pdfium.FPDFText_GetUnicode(text_page, i) <= 0x9FFF for i in found)
    return set() if 2 * chinese > len(found) else found


def _setting(text_page: Any, index: int, rect: Any, page: Box) -> tuple[int | None, float, float]:
    """A character's quarter turns, unless it is slanted, the height of its middle, and its size."""
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
    size = pdfium.FPDFText_GetFontSize(text_page, index)
    turns = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
    if abs(turns - round(turns)) > _SLANT:
        return None, 0, 0
    turn = round(turns) % 4
    box = upright(rect.left, rect.bottom, rect.right, rect.top, turn, page)
    size = abs(size * (matrix.c if turn % 2 else matrix.d))
    if size < (box.bottom - box.top) / 4:  # A font that has its own unit.
        size = box.bottom - box.top
    baseline = upright(x.value, y.value, x.value, y.value, turn, page).top
    return turn, baseline - ABOVE_BASELINE * size, max(size, 0.1)
