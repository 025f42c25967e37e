"""Join the lines outside tables into paragraphs, and tell which are headings."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from ....core.blocks import HEADING
from ...text import CELL_BREAK, Paragraph, Sequel
from .page import Page, TextLine
from .wrapping import ENDED, KEY, LEADERS, Margins, is_figure, is_prose, joint

_BROKEN_WORD = re.compile(r"[a-z]{2}-$")
_LONGEST_HEADING = 60


@dataclass(eq=False)
class Portion:
    """A paragraph, as far as it lies in one column of one page."""

    lines: list[TextLine]
    margins: Margins
    sequel: "Portion | None" = None
    is_sequel: bool = False

    def link(self, later: "Portion") -> None:
        """Go on with `later`, at the head of a column or a page, if it is more of this."""
        if self.margins.wraps_over(self.lines, later.lines[0], later.margins):
            self.sequel, later.is_sequel = later, True

    def whole(self) -> list[TextLine]:
        lines, portion = [*self.lines], self
        while portion.sequel:
            portion = portion.sequel
            lines += portion.lines
        return lines


def find_portions(lines: list[TextLine], margins: Margins) -> list[Portion]:
    found: list[Portion] = []
    for line in lines:
        if found and margins.wraps_down(found[-1].lines, line):
            found[-1].lines.append(line)
            continue
        found.append(Portion([line], margins))
        last = found[-2].lines[-1] if found[1:] else line
        if line.left > last.right and line.middle < last.middle - 6 * last.size:
            found[-2].link(found[-1])
    return found


def side_by_side(portions: list[Portion]) -> list[list[Portion]]:
    """Such as the keys and values of a form, but not two columns of text."""
    rows: list[list[Portion]] = []
    top = bottom = 0.0
    for one in portions:
        start, end = one.lines[0].top, one.lines[-1].bottom
        is_text = rows and all(
            own.lines[1:] and is_prose(own.lines[0]) for own in (rows[-1][-1], one)
        )
        if rows and start < bottom and end > top and not is_text:
            rows[-1].append(one)
            top, bottom = min(top, start), max(bottom, end)
        else:
            rows.append([one])
            top, bottom = start, end
    return rows


def as_paragraph(lines: list[TextLine], apart: Mapping[TextLine, str]) -> Paragraph:
    """`apart` has what stands before each line that does not follow a wrap."""
    pieces = [Sequel(lines[0].text, lines[0].place)]
    for last, line in pairwise(lines):
        if line not in apart and line.text[0].islower() and _BROKEN_WORD.search(last.text):
            pieces[-1] = pieces[-1]._replace(text=last.text[:-1])
        pieces.append(Sequel(line.text, line.place, apart.get(line, joint(last.text, line.text))))
    caveat = next((line.caveat for line in lines if line.caveat), None)
    return Paragraph(pieces[0].text, pieces[0].place, sequels=pieces[1:], caveat=caveat)


class Typography:
    """How a document's running text is set, from which its headings stand out."""

    def __init__(self, pages: list[Page]) -> None:
        lines = [(page, line) for page in pages for line in page.lines]
        # Small print in tables would make all else look large.
        prose = [(page, line) for page, line in lines if is_prose(line)] or lines
        counts: Counter[tuple[bool, float, bool]] = Counter()
        for page, line in prose:
            counts[page.ocr, round(line.size, 1), line.is_bold] += len(line.text)
        self._usual = {key[0]: key[1:] for key, _ in reversed(counts.most_common())}

    def paragraph(self, row: list[Portion]) -> Paragraph:
        wholes = [one.whole() for one in row]
        lines = [line for whole in wholes for line in whole]
        paragraph = as_paragraph(lines, {whole[0]: CELL_BREAK for whole in wholes})
        is_heading = not row[1:] and self._is_heading(lines, row[0].margins.page)
        return paragraph._replace(kind=HEADING) if is_heading else paragraph

    def _is_heading(self, lines: list[TextLine], page: Page) -> bool:
        text = "".join(line.text for line in lines)
        if len(text) > _LONGEST_HEADING or page.aside or page.ocr not in self._usual:
            return False
        if (
            any(one.search(text) for one in (ENDED, LEADERS))
            or KEY.match(text)
            or is_figure(lines[0])
        ):
            return False
        size, is_bold = self._usual[page.ocr]
        return all(
            line.size > (1.3 if page.ocr else 1.1) * size
            or (line.is_bold and not is_bold and line.size > 0.95 * size)
            for line in lines
        )
