"""The characters that a PDF page draws, and where they stand."""

import ctypes
import re
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium

from ... import limits
from ..colours import are_red
from ..symbols import in_font, is_private
from .bulk import address_of, ask, fill, object_at
from .drawing import Drawing
from .page import Box
from .sight import Seen, Sight
from .watermarks import find_pale, find_watermarks

UNKNOWN = "\ufffd"
_SLANT = 0.12  # In quarter turns. The text layer of a crooked scan stays within it.
_UNFILLED = 0.45  # In font sizes.
_BOLD_FONT = re.compile(rb"(?i)bold|black|heavy|simhei|heiti|biaosong|xbs|\xba\xda\xcc\xe5")
ABOVE_BASELINE = 0.35  # A character's middle, in font sizes.


class Glyph(NamedTuple):
    character: str
    left: float
    right: float
    middle: float
    size: float
    spaced: bool  # The writer typed a space before it.
    seen: Seen
    is_bold: bool = False
    is_red: bool = False
    is_first: bool = False  # Of its text object, with which most writers begin a cell.


class Glyphs(NamedTuple):
    by_turn: dict[int, list[Glyph]]  # By the quarter turns of their writing.
    watermarks: list[Any]  # The objects that draw them.


def upright(left: Any, bottom: Any, right: Any, top: Any, turn: int, page: Box) -> Box:
    """A box of the PDF, or arrays of many, as it stands once the page is turned for reading."""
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


def read_glyphs(text_page: Any, page: Box, sight: Sight, drawing: Drawing) -> Glyphs:
    handle = address_of(text_page)
    indices, characters, spaced = _characters(text_page)
    if not indices:
        return Glyphs({}, [])
    boxes = fill("FPDFText_GetLooseCharBox", np.float32, 4, handle, indices)
    left, top, right, bottom = boxes.T
    objects = np.array(ask("FPDFText_GetTextObject", handle, indices), np.uint64)
    is_first, rises = _changes(objects), abs(np.diff(bottom, prepend=0))
    # Each call costs, so the rest is asked only where the line or the font may change.
    is_new = (_changes(top) | _changes(bottom)) & (is_first | (2 * rises > abs(top - bottom)))
    firsts, settings = np.array(indices)[is_new].tolist(), np.cumsum(is_new) - 1
    turns, x, y, sizes = (one[settings] for one in _settings(handle, firsts))
    is_step = np.append(_changes(y), True)
    is_end = is_step[:-1] | is_step[1:]  # Of a line, which is bold if both its ends are.
    is_bold = np.array(_are_bold(objects[is_end].tolist()))[np.cumsum(is_end) - 1]
    spaced &= ~_are_past_their_space(handle, indices, spaced, characters, boxes, sizes)
    red = drawing.writings["address"][are_red(*drawing.writings["colour"].T[:3])]
    is_red = np.isin(objects, red) if len(red) else np.zeros(len(objects), bool)
    seen, nudges = np.full(len(indices), Seen.SHOWN), np.zeros((2, len(indices)))
    for at, key in enumerate(objects.tolist() if sight.suspects else ()):
        if key in sight.suspects and turns[at] >= 0:
            seen[at], nudges[:, at] = sight.see(text_page, indices[at], key)
    if len(pale := find_pale(drawing)):
        is_pale = np.isin(objects, pale) & (seen == Seen.SHOWN)
        turns[find_watermarks(characters, is_pale, sizes, np.c_[left, bottom, right, top])] = -1
    by_turn = {}
    for turn in sorted(set(turns.tolist()) - {-1}):
        box = upright(left, bottom, right, top, turn, page)
        # A font may have its own unit.
        size = np.maximum(np.where(sizes < box.height / 4, box.height, sizes), 0.1)
        middle = upright(x, y, x, y, turn, page).top - ABOVE_BASELINE * size
        _, _, width, height = upright(*page, turn, page)
        centre = (box.left + box.right) / 2
        is_shown = (centre >= 0) & (centre <= width) & (middle >= 0) & (middle <= height)
        middle += (nudges[1], -nudges[0], -nudges[1], nudges[0])[turn]
        looks = spaced, np.where(is_shown, seen, np.array(Seen.CLIPPED)), is_bold, is_red, is_first
        facts = (np.asarray(one).tolist() for one in (box.left, box.right, middle, size, *looks))
        rows = compress(zip(characters, *facts, strict=True), (turns == turn).tolist())
        by_turn[turn] = [*map(tuple.__new__, repeat(Glyph), rows)]
    return Glyphs(by_turn, [*map(object_at, objects[turns < 0].tolist())])


def _changes(values: np.ndarray) -> np.ndarray:
    return np.append(True, values[1:] != values[:-1])


def _characters(text_page: Any) -> tuple[list[int], list[str], np.ndarray]:
    """Those that are no spaces: their indices, themselves, and whether one was typed before."""
    count, handle = pdfium.FPDFText_CountChars(text_page), address_of(text_page)
    limits.refuse_past(limits.PAGE_CHARACTERS, count, "pages:characters", "pages:leave_it_out")
    text = "".join(map(chr, ask("FPDFText_GetUnicode", handle, range(count))))
    is_space = np.array([*map(str.isspace, text)], bool)
    indices, spaces = np.flatnonzero(~is_space).tolist(), np.flatnonzero(is_space)
    # pdfium adds spaces of its own, such as round every number in Chinese.
    is_typed = np.array(ask("FPDFText_IsGenerated", handle, spaces.tolist())) == 0
    spaced = np.zeros(len(indices) + 1, bool)
    spaced[np.searchsorted(indices, spaces[is_typed])] = True
    characters = [*"".join(text.split()).replace("\0", UNKNOWN)]
    if private := {one for one in set(text) if one >= "\uf000" and is_private(one)}:
        for at, character in enumerate(characters):
            if character in private:
                characters[at] = _as_drawn(character, text_page, indices[at])
    # pdfium gives these characters' codes in their font. Some Chinese fonts' codes are right.
    unmapped = np.flatnonzero(ask("FPDFText_HasUnicodeMapError", handle, indices)).tolist()
    if 2 * sum("\u4e00" <= characters[at] <= "\u9fff" for at in unmapped) <= len(unmapped):
        for at in unmapped:
            characters[at] = UNKNOWN
    return indices, characters, spaced[:-1]


def _are_past_their_space(
    text_page: int,
    indices: list[int],
    spaced: np.ndarray,
    characters: list[str],
    boxes: np.ndarray,
    sizes: np.ndarray,
) -> np.ndarray:
    """Word ends each cell with a space, which does not fill the gap as a typed one does."""
    found = np.zeros_like(spaced)
    # Between words of letters, a justified line's spaces are stretched.
    chosen = [
        at
        for at in np.flatnonzero(spaced)
        if not (characters[at].isascii() and characters[at].isalpha())
    ]
    if chosen:
        spaces = [indices[at] - 1 for at in chosen]
        own = fill("FPDFText_GetLooseCharBox", np.float32, 4, text_page, spaces)
        gaps = np.maximum(
            own[:, [0, 3]] - boxes[chosen][:, [2, 1]], boxes[chosen][:, [0, 3]] - own[:, [2, 1]]
        )
        found[chosen] = gaps.max(axis=1) > _UNFILLED * sizes[chosen]
    return found


def _as_drawn(character: str, text_page: Any, index: int) -> str:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    font, sign = name.value.rpartition(b"+")[2], in_font(character, "Symbol")
    # LibreOffice draws every symbol font in its own, and keeps their codes.
    is_sign = font.startswith(b"Symbol") or (font.startswith(b"OpenSymbol") and sign in "−～Δ±×")
    return sign if is_sign else character


def _settings(text_page: int, indices: list[int]) -> tuple[np.ndarray, ...]:
    """Each character's quarter turns, or -1 if it is slanted, its origin, and its size."""
    a, b, c, d, _, _ = fill("FPDFText_GetMatrix", np.float32, 6, text_page, indices).T
    x, y = fill("FPDFText_GetCharOrigin", np.float64, 2, text_page, indices).T
    sizes = np.array(ask("FPDFText_GetFontSize", text_page, indices))
    angles = np.arctan2(b * sizes, a * sizes) / (np.pi / 2)
    turns = np.where(abs(angles - angles.round()) > _SLANT, -1, angles.round() % 4).astype(int)
    return turns, x, y, abs(sizes * np.where(turns % 2, c, d))


def _are_bold(objects: list[int]) -> list[bool]:
    """By the font's name, or by the outline with which Word thickens a Chinese font."""
    fonts, bold = ask("FPDFTextObj_GetFont", objects), set()
    for font in set(fonts):
        name = ctypes.create_string_buffer(256)
        pdfium.FPDFFont_GetBaseFontName(ctypes.cast(font, pdfium.FPDF_FONT), name, len(name))
        bold |= {font} if _BOLD_FONT.search(name.value) else set()
    modes = ask("FPDFTextObj_GetTextRenderMode", objects)
    outlined = pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    return [font in bold or mode == outlined for font, mode in zip(fonts, modes, strict=True)]
