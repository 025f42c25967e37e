"""Tell a line that ran out of room from one that its writer ended."""

import re
from functools import lru_cache
from itertools import pairwise

from ..widths import ems, is_wide
from .page import Page, TextLine, level_rows

_NUMERAL = "[一二三四五六七八九十百零〇]+"
_BULLET = "[•●○■□◆◇▪►➢√※]"
MARKER = re.compile(
    rf"{_BULLET}|[①-⒛㈠-㈩]|[-–*](?=\s|$)|[（(](?:{_NUMERAL}|\d{{1,2}}|[a-z])[）)]|{_NUMERAL}、"
    rf"|(?:\d{{1,2}}[.．])+(?:\d{{1,2}}(?=\s))?(?!\d)|\d{{1,2}}[.．](?=\d{{4}}年)|\d{{1,2}}[、）)]"
    rf"|[a-zA-Z][.)](?=\s|$)|第(?:{_NUMERAL}|\d+)[章节条](?=\s|$)"
)
KEY = re.compile(r"[^，。：:]{1,14}(?:：|:(?!\d\d))")
ENDED = re.compile(r"[。！？；：!?;:][”’」』）)]*$|[a-z]{3}\.$")
_PROSE = re.compile(r"[，。；]|[a-z], |(?: [a-z]+){4}")
# What has to move to the next line as a whole.
_NARROW = "[!-~¡-ӿ–‰℃−≤≥]"
_FIRST_WORD = re.compile(
    rf"[（《“‘「(]*(?:{_NARROW}+|.(?:[,.;:)]{_NARROW}*)?)(?:[，。、；：！？）》”’」]+\d*)?"
)
_AMOUNT = re.compile(r"[-(（¥￥]?[\d,]+\.\d\d[%)）]?")
LEADERS = re.compile(r"[.…·]{4}\s*\d+$")
_ENGLISH = re.compile(r"[A-Za-z]+ [ -~]+")
_FIGURE = re.compile(
    r"[-−+(（△¥￥$]{0,2}(?:\d{1,3}(?:[,，]\d{3})+|\d+)(?:\.\d+)?(?:[%％]|[万亿]?元)?[)）]?|[-—–/]+"
    r"|\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"
)
_LONG = 12  # In font sizes, as are the other distances here.
_WIDEST_PITCH = 3.3
_MOST_ABREAST = 60


def is_long(line: TextLine) -> bool:
    return line.right - line.left >= _LONG * line.size


def is_prose(line: TextLine) -> bool:
    return is_long(line) and _PROSE.search(line.text) is not None


def is_figure(line: TextLine) -> bool:
    """Whether it is one whole number, sum or date, or the dash that stands for none."""
    return _reads_as_figure(line.text)


@lru_cache(maxsize=4096)
def _reads_as_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text.replace(" ", "")) is not None


def _first_word_ems(line: TextLine) -> float:
    word = _FIRST_WORD.match(line.text)
    return ems(word[0] if word else "")


def wraps_in_cell(last: TextLine, after: TextLine) -> bool:
    """Whether `after` goes on with `last`, which stands above it in a cell."""
    (left, right), em = last.room or (last.left, last.right), last.size
    spare = (right - left - last.right + last.left) / em
    if is_figure(last) and (is_figure(after) or after.text[0].isdigit()):
        # Two figures that were joined would be a third, so only a clear case is one.
        joined = last.text + after.text
        if _AMOUNT.fullmatch(last.text) or not _FIGURE.fullmatch(joined):
            return False
        if _AMOUNT.fullmatch(joined) and "," in last.text:
            return spare < 1.5
        return spare < 0.6 and len(after.text) < len(last.text) > 5
    if len(last.text) == len(after.text) == 1:
        return True  # Written downwards.
    if MARKER.match(after.text) and (ENDED.search(last.text) or not is_prose(last)):
        return not is_wide(last.text[-1]) and not ENDED.search(last.text) and spare < 0.6
    indent = (last.left - left) / em
    if indent < 5.5 and after.left < last.left + 0.2 * em:
        spare -= indent
    return spare < _first_word_ems(after) + 0.5


def joint(before: str, after: str) -> str:
    """What stood where a line wrapped: a space between words, and nothing in Chinese."""
    last, first = before[-1], after[0]
    in_number = re.search(r"\d[.,]?$", before) and re.match(r"[.,]?\d", after)
    return "" if is_wide(last) or is_wide(first) or last in "-/" or in_number else " "


class Margins:
    """A page's margins and columns."""

    def __init__(self, page: Page) -> None:
        self.page = page
        free = page.lines
        prose = [
            line
            for line, after in pairwise([*free, free[-1]])
            if is_prose(line)
            or (is_long(line) and _PROSE.search(after.text) and not MARKER.match(line.text))
        ]
        self.left = min(line.left for line in free)
        mirrored = max(page.width - self.left, *(line.right for line in free))
        self.right = max((line.right for line in prose), default=mirrored)
        # Lines with another beside them stand in a form or in a column.
        self.abreast: set[TextLine] = set()
        ordered = sorted(page.lines, key=lambda line: line.top)
        for index, line in enumerate(ordered):
            for other in ordered[index + 1 : index + _MOST_ABREAST]:
                if other.top > line.bottom - 0.05 * line.size:
                    break
                self.abreast |= {line, other}
        self._edges: dict[int, float] = {}
        pitches = [
            (after.middle - line.middle) / line.size
            for line, after in pairwise(page.lines)
            if is_prose(line) and not ENDED.search(line.text)
        ]
        self._pitch = max((one for one in pitches if 1 < one < _WIDEST_PITCH), default=2)
        self._first_lines = {
            line
            for line, after in pairwise(free)
            if 1.5 < (line.left - after.left) / line.size < 2.6
            and after.top > line.middle
            and not (ENDED.search(line.text) or MARKER.match(after.text))
            and self.is_full(line, after)
        }

    def is_full(self, line: TextLine, after: TextLine) -> bool:
        """Whether the first word of `after` had no room on `line`."""
        if line.room and line.room[1] - line.room[0] < 0.8 * self.page.width:
            return wraps_in_cell(line, after)
        if line in self.abreast:
            margin = self._column_edge(line)
        elif line.left - self.left < (self.right - self.left) / 3:
            margin = self.right
        else:
            return False  # A signature or a date, set to the right.
        # Punctuation may hang in the margin, and makes it look wider.
        return margin - line.right < (_first_word_ems(after) + 1.1) * line.size

    def _column_edge(self, line: TextLine) -> float:
        x = round(line.left + line.size)
        if x not in self._edges:
            ends = (one.right for one in self.abreast if one.left <= x <= one.right)
            self._edges[x] = max(ends, default=line.right)
        return self._edges[x]

    def wraps_down(self, lines: list[TextLine], after: TextLine) -> bool:
        """Whether `after` goes on with the paragraph whose `lines` stand right above it."""
        last = lines[-1]
        em, pitch, shift = last.size, after.middle - last.middle, after.left - last.left
        if (
            not 0.7 * em < pitch < (_WIDEST_PITCH if lines[1:] else 1.15 * self._pitch) * em
            or (lines[1:] and pitch > 1.25 * (last.middle - lines[-2].middle))
            or after.left > last.right
            or after.right < last.left - 2.5 * em * is_long(last)
            or last.room != after.room
            or (after in self._first_lines and abs(shift) < 0.9 * em and not lines[1:])
            or self.page.strokes.between(last, after)
            or self._begins_anew(lines, after)
        ):
            return False
        # Only a paragraph's first line is indented, or hangs out.
        if not (abs(shift) < 0.9 * em if lines[1:] else -4.6 * em < shift < 6.5 * em):
            return False
        if ENDED.search(last.text):
            # A cut between sentences does little harm, so only a clear case is joined.
            indent = lines[0].left - after.left
            return indent > (-0.9 if lines[1:] else 0.9) * em and self.is_full(last, after)
        if last not in self.abreast and after in self.abreast and not is_prose(last):
            return False  # A heading, and the table under it.
        return self.is_full(last, after) or (shift < em and _breaks_off(lines, after))

    def wraps_over(self, lines: list[TextLine], after: TextLine, onward: "Margins") -> bool:
        """Whether `after`, at the head of a page or a column of `onward`, goes on with `lines`."""
        last = lines[-1]
        if not is_long(last) or self._begins_anew(lines, after):
            return False
        if last in self.abreast or after in onward.abreast:
            # In a table, a full cell at the foot of a page looks just the same.
            in_text = after not in onward.abreast or is_long(after)
            if not in_text or not any(map(is_prose, lines)):
                return False
        if ENDED.search(last.text):
            is_indented = lines[0].left - self.left > 0.9 * last.size
            at_margin = after.left - onward.left < 0.9 * last.size
            return is_indented and at_margin and self.is_full(last, after)
        return self.is_full(last, after) or _breaks_off(lines, after)

    def _begins_anew(self, lines: list[TextLine], after: TextLine) -> bool:
        last = lines[-1]
        if abs(after.size - last.size) > (0.25 if self.page.ocr else 0.08) * last.size:
            return True
        if LEADERS.search(last.text) or (_AMOUNT.fullmatch(last.text) and after.text[0].isdigit()):
            return True
        if is_wide(last.text[-1]) and not is_prose(last) and _ENGLISH.fullmatch(after.text):
            return True  # A name, and its translation.
        # In running text, a line may begin with （二） or 3、 by chance.
        return MARKER.match(after.text) is not None and bool(
            re.match(_BULLET, after.text)
            or ENDED.search(last.text)
            or not any(map(is_prose, lines[-3:]))
            or (MARKER.match(lines[0].text) and after.left > lines[0].left - last.size / 2)
        )


def _breaks_off(lines: list[TextLine], after: TextLine) -> bool:
    """Whether a sentence stops short of the margin, beside a picture or in an indented quote."""
    last = lines[-1]
    is_heading = MARKER.match(last.text) and after.left > last.left - last.size
    return (
        any(map(is_prose, lines[-3:]))
        and is_long(last)
        and after.right - after.left < last.right - last.left + 5 * last.size
        and not (is_heading or MARKER.match(after.text) or KEY.match(after.text))
    )


def close_gaps(page: Page) -> None:
    """Mend lines that a wide space has cut, where the parts are no cells."""
    if not page.lines:
        return
    right = max(line.right for line in page.lines)
    rows, merged = level_rows(page.lines), set()
    for row, below in zip(rows, [*rows[1:], []], strict=True):
        # A contract's sentence with blanks filled in, which goes on below.
        has_blanks = (
            len(below) == 1
            and below[0].left < row[0].left + row[0].size
            and row[-1].right > right - 2 * row[-1].size
            and any("，" in line.text for line in row)
            and not all(map(is_long, row))
        )
        kept, last = row[0], row[0].text
        for line in row[1:]:
            near = line.left - kept.right < 3 * line.size
            spread = all(len(text) == 1 and is_wide(text) for text in (last, line.text))
            last = line.text
            if not (has_blanks or (near and (spread or MARKER.fullmatch(kept.text)))):
                kept = line
                continue
            kept.text += ("\t" if has_blanks and not near else " ") + line.text
            kept.right, kept.size = line.right, line.size
            merged.add(line)
    page.lines = [line for line in page.lines if line not in merged]
