"""From the characters that a PDF page shows to its lines."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import chain, groupby, pairwise
from operator import attrgetter

from ...radicals import mender
from ..runs import Look, Run, caveat_of, join_runs, look_at_height
from ..widths import is_wide
from .blanks import fill_blanks
from .glyphs import ABOVE_BASELINE, Glyph
from .page import Box, Strokes, TextLine, level_rows
from .seams import find_seams
from .sight import Seen
from .touching import part_touching

_mended = mender(
    dict.fromkeys((0xF06C, 0xF06E, 0xF075, 0xF0A7, 0xF0B2, 0xF0B7, 0xF0D8, 0xF0FC), "•")
    | dict.fromkeys((0x2, 0xAD, 0xFFFE), "-")  # A hyphen at the end of a line.
)
# Gaps, in font sizes.
_WORD_GAP, _FIGURE_GAP, _CELL_GAP, _SPACED_CELL_GAP = 0.17, 0.5, 0.8, 1.7
_SCRIPT_GAP, _LONGEST_SCRIPT = 0.35, 12
_TOUCHING = 0.35
_TYPED_HIGH = re.compile("[⁰¹²³⁴-⁹]")
_SETTING, _LEFT = attrgetter("size", "middle"), attrgetter("left")

_Row = tuple[list[Glyph], list[str]]  # A line's characters, and each with the space before it.


def to_lines(glyphs: list[Glyph], strokes: Strokes, *, is_ocr: bool) -> list[TextLine]:
    """Keeps the order of drawing, in which columns and cells come whole.

    What was drawn later into the gaps of a line, as digits in another font are, is read there.
    """
    rows = [*_rows(glyphs, strokes)]
    rows = [*_cut(rows, find_seams([own for own, _ in rows], is_ocr=is_ocr))]
    cuts, doubtful = part_touching([] if is_ocr else [own for own, _ in rows], strokes)
    drawn = {line: row[0] for row in _cut(rows, cuts) if (line := _line(row, is_ocr))}
    by_first = {own[0]: line for line, own in drawn.items()}
    parted = {by_first.get(rows[index][0][at]) for index, own in cuts.items() for at in own}
    for line in filter(None, (by_first.get(rows[index][0][0]) for index in doubtful)):
        line.caveat = "run together"
    order: dict[TextLine, float] = {line: index for index, line in enumerate(drawn)}
    for level in level_rows(drawn):
        if not level[1:]:
            continue
        whole: list[TextLine] = []
        underlines: list[Box] = []
        for parts in _abutting(level, order, parted):
            parts.sort(key=order.__getitem__)
            if parts[1:] and (own := _interleaved([drawn[one] for one in parts], underlines)):
                first = min(map(order.pop, parts))
                parts = [line for row in _rows(own, strokes) if (line := _line(row, is_ocr))]
                order |= {line: first + at / len(parts) for at, line in enumerate(parts)}
            whole += sorted(parts, key=_LEFT)
        fill_blanks(whole, order, strokes, underlines)
    return sorted(order, key=order.__getitem__)


def _rows(glyphs: list[Glyph], strokes: Strokes) -> Iterator[_Row]:
    row: list[Glyph] = []
    texts: list[str] = []
    end = height = float("inf")
    for at, glyph in enumerate(glyphs):
        character, left, right, middle, size, spaced = glyph[:6]
        if not spaced and -0.1 < (left - end) / size < _WORD_GAP and -0.1 < middle - height < 0.1:
            pass  # As nearly all do, it follows the last one closely.
        elif row and any(_is_twin(glyph, other) for other in row[-3:] if left < end):
            continue
        elif (
            row
            and (between := _between(row[-1], glyph, strokes)) is not None
            and not _begins_a_figure(row[-2:], glyphs[at : at + 2])
        ):
            character = between + character
        elif row:
            yield row, texts
            row, texts = [], []
        row.append(glyph)
        texts.append(character)
        end, height = right, middle
    if row:
        yield row, texts


def _cut(rows: list[_Row], cuts: dict[int, set[int]]) -> Iterator[_Row]:
    for index, (glyphs, texts) in enumerate(rows):
        for start, end in pairwise([0, *sorted(cuts.get(index, ())), len(glyphs)]):
            yield glyphs[start:end], texts[start:end]


def _line(row: _Row, is_ocr: bool) -> TextLine | None:
    glyphs, texts = row
    _, _, _, middles, sizes, _, seen, _, reds, _ = zip(*glyphs, strict=True)
    usual, text = glyphs[len(glyphs) // 2], "".join(texts)
    is_even = max(middles) - min(middles) + max(sizes) - min(sizes) < 0.05 * usual.size
    if not is_even or Seen.STRUCK in seen or _TYPED_HIGH.search(text):
        usual = sorted(glyphs, key=_SETTING)[len(glyphs) // 2]
        # OCR guesses each word's size and height.
        looks = [Look.PLAIN] * len(glyphs) if is_ocr else _looks(glyphs, usual)
        runs = groupby(zip(looks, texts, strict=True), lambda pair: pair[0])
        text = join_runs([Run("".join(one for _, one in run), look) for look, run in runs])
    # pdfium gives a rare character as two UTF-16 units.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if not (text := _mended(text).strip()):
        return None
    is_bold = glyphs[0].is_bold and glyphs[-1].is_bold
    line = TextLine(text, glyphs[0].left, glyphs[-1].right, usual.middle, usual.size, is_bold)
    if any(reds):
        line.caveat = caveat_of(Run(one.character, is_red=one.is_red) for one in glyphs)
    return line


def _abutting(
    level: list[TextLine], order: dict[TextLine, float], parted: Container[TextLine | None]
) -> list[list[TextLine]]:
    groups, end = [[level[0]]], level[0].right
    for last, line in pairwise(level):
        reach = _TOUCHING * line.size * (order[line] != order[last] + 1)
        if line.left > end + reach or line in parted:
            groups.append([])
        groups[-1].append(line)
        end = max(end, line.right)
    return groups


def _interleaved(parts: list[list[Glyph]], underlines: list[Box]) -> list[Glyph]:
    """The characters from left to right, or none if they are texts that run over each other."""
    drawn = [*_once(chain(*parts))]
    bars = {one for one in drawn if one.character in "_＿"}
    if len(bars) < len(drawn):
        underlines += [Box(one.left, one.middle, one.right, one.middle) for one in bars]
        drawn = [one for one in drawn if one not in bars]
    ordered, after = sorted(drawn, key=_LEFT), dict(pairwise(drawn))
    for at, (last, glyph) in enumerate(pairwise(ordered[:]), 1):
        if after.get(last) is not glyph:
            if last.right - glyph.left > 0.6 * min(one.right - one.left for one in (last, glyph)):
                return []
            ordered[at] = glyph._replace(spaced=False)  # Its space kept the room for the other.
    return ordered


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


def _is_twin(glyph: Glyph, other: Glyph) -> bool:
    """Bold is often made by drawing the text again, a hair to the side."""
    return (
        glyph.character == other.character
        and abs(other.left - glyph.left) < min(0.3 * (glyph.right - glyph.left), 2)
        and abs(other.middle - glyph.middle) < min(0.15 * glyph.size, 2)
        # The letters of a ligature share one box.
        and not (glyph.character == "f" and other.left == glyph.left)
    )


def _once(glyphs: Iterable[Glyph]) -> Iterator[Glyph]:
    """For the characters of one line."""
    seen: dict[float, list[Glyph]] = {}
    for glyph in glyphs:
        step = glyph.left // 2
        near = (one for at in (step - 1, step, step + 1) for one in seen.get(at, ())[-16:])
        if not any(_is_twin(glyph, one) for one in near):
            seen.setdefault(step, []).append(glyph)
            yield glyph


def _begins_a_figure(before: list[Glyph], after: list[Glyph]) -> bool:
    """A gap between two digits parts two figures, unless their neighbours are as far apart."""
    last, first = before[-1], after[0]
    if first.spaced or not (last.character + first.character).isdigit():
        return False
    gaps = [two.left - one.right for one, two in pairwise(before + after) if two.left > one.left]
    is_wider = first.left - last.right > max(min(gaps, default=0), 0) + _WORD_GAP * first.size
    return is_wider and abs(first.size - last.size) < 0.05 * first.size


def _between(before: Glyph, after: Glyph, strokes: Strokes) -> str | None:
    """What parts two characters of one line, or None if they are not of one."""
    size = max(before.size, after.size)
    gap = (after.left - before.right) / size
    if abs(after.middle - before.middle) > 0.6 * size or after.left < before.left - 0.6 * size:
        return None
    if gap > _WORD_GAP:
        pair = before.character + after.character
        widest = _FIGURE_GAP if pair.isdigit() else _CELL_GAP
        too_wide = gap > (_SPACED_CELL_GAP if after.spaced else widest)
        if too_wide or any(before.right <= x <= after.left for x in strokes.walls(after.middle)):
            return None
        # Word widens the gap between Chinese and digits, and letter spacing parts no number.
        if not any(map(is_wide, pair)) and (gap > 0.3 or pair.strip("0123456789.,")):
            return " "
    return " " if after.spaced else ""
