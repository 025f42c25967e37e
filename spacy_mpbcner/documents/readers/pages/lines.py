"""From the characters that a PDF page shows to its lines."""

from collections.abc import Iterable
from itertools import groupby

from ...radicals import USUAL_CHARACTERS
from ..runs import Look, Run, join_runs, look_at_height
from .glyphs import ABOVE_BASELINE, Glyph
from .page import Line, Rules, is_wide
from .sight import Seen

_MENDED = {
    **USUAL_CHARACTERS,
    **dict.fromkeys((0xF06C, 0xF06E, 0xF075, 0xF0A7, 0xF0B2, 0xF0B7, 0xF0D8, 0xF0FC), "•"),
    **dict.fromkeys((0x2, 0xAD, 0xFFFE), "-"),  # A hyphen at the end of a line.
}
# Gaps, in font sizes.
_WORD_GAP, _CELL_GAP, _SPACED_CELL_GAP = 0.17, 0.8, 1.7
_SCRIPT_GAP, _LONGEST_SCRIPT = 0.35, 12


def to_lines(glyphs: list[Glyph], rules: Rules, *, is_ocr: bool) -> list[Line]:
    """Keeps the order of drawing, in which columns and cells come whole."""
    rows: list[list[Glyph]] = []
    joints: list[list[str]] = []
    for glyph in _once(glyphs):
        between = _between(rows[-1][-1], glyph, rules) if rows else None
        if between is None:
            rows.append([])
            joints.append([])
        rows[-1].append(glyph)
        joints[-1].append(between or "")
    lines = []
    for row, own in zip(rows, joints, strict=True):
        usual = sorted(row, key=lambda glyph: (glyph.size, glyph.middle))[len(row) // 2]
        # OCR guesses each word's size and height.
        looks = [Look.PLAIN] * len(row) if is_ocr else _looks(row, usual)
        runs = (
            Run("".join(joint + glyph.character for _, joint, glyph in run), look)
            for look, run in groupby(zip(looks, own, row, strict=True), lambda one: one[0])
        )
        if text := _mended(join_runs(runs)).strip():
            lines.append(Line(text, row[0].left, row[-1].right, usual.middle, usual.size))
    return lines


def _looks(row: list[Glyph], usual: Glyph) -> list[Look]:
    def look_of(glyph: Glyph) -> Look:
        if glyph.seen is Seen.STRUCK:
            return Look.STRUCK
        rise = usual.middle - glyph.middle + ABOVE_BASELINE * (usual.size - glyph.size)
        return look_at_height(rise, glyph.size, usual.size)

    looks: list[Look] = []
    for look, run in groupby(row, look_of):
        start, count = len(looks), len([*run])
        # What was filled into a blank may be small and high too, but it stands free.
        at = start or count
        is_close = at < len(row) and row[at].left - row[at - 1].right < _SCRIPT_GAP * usual.size
        is_script = is_close and count <= _LONGEST_SCRIPT
        looks += [look if is_script or look is Look.STRUCK else Look.PLAIN] * count
    return looks


def _once(glyphs: list[Glyph]) -> Iterable[Glyph]:
    """Bold is often made by drawing the text again, a hair to the side."""
    seen: dict[tuple[str, float, float], list[Glyph]] = {}  # By the squares that they are near.
    for glyph in glyphs:
        character, left, right, middle, size, *_ = glyph
        dx, dy = min(0.3 * (right - left), 2), min(0.15 * size, 2)
        near = seen.get((character, left // 16, middle // 16))
        if (
            near
            and any(
                abs(other.left - left) < dx
                and abs(other.middle - middle) < dy
                # The letters of a ligature share one box.
                and not (character == "f" and other.left == left)
                for other in near[-16:]
            )
        ):
            continue
        x, y = (left - dx) // 16, (middle - dy) // 16
        far_x, far_y = (left + dx) // 16, (middle + dy) // 16
        for square in {(x, y), (x, far_y), (far_x, y), (far_x, far_y)}:
            seen.setdefault((character, *square), []).append(glyph)
        yield glyph


def _between(before: Glyph, after: Glyph, rules: Rules) -> str | None:
    """What parts two characters of one line, or None if they are not of one."""
    size = max(before.size, after.size)
    gap = (after.left - before.right) / size
    if abs(after.middle - before.middle) > 0.6 * size or after.left < before.left - 0.6 * size:
        return None
    if gap > _WORD_GAP:
        too_wide = gap > (_SPACED_CELL_GAP if after.spaced else _CELL_GAP)
        if too_wide or any(before.right <= x <= after.left for x in rules.walls(after.middle)):
            return None
        # Word widens the gap between Chinese and digits, and letter spacing parts no number.
        pair = before.character + after.character
        if not any(map(is_wide, pair)) and (gap > 0.3 or pair.strip("0123456789.,")):
            return " "
    return " " if after.spaced else ""


def _mended(text: str) -> str:
    """pdfium gives a rare character as two UTF-16 units."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_MENDED)
