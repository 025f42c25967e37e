"""Join pages' lines into paragraphs and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ....core.blocks import Place
from ...text import Cell, Content, Paragraph, Sequel, Table
from .page import Line, Page
from .running_heads import strip_running_heads
from .wrapping import Layout, close_gaps, joint

_MOST_CELLS = 60  # How far back a cell's earlier lines are looked for.
_BROKEN_WORD = re.compile(r"[a-z]{2}-$")


@dataclass(eq=False)
class _Paragraph:
    """A paragraph or a cell, as far as it lies in one column of one page."""

    lines: list[Line]
    layout: Layout
    sequel: "_Paragraph | None" = None
    is_sequel: bool = False


Row = list[_Paragraph]


def join_pages(pages: list[Page]) -> Iterator[Content]:
    rows: list[Row] = []
    earlier: list[_Paragraph] = []
    heads: set[str] = set()
    for page in strip_running_heads(pages):
        close_gaps(page)
        paragraphs = _paragraphs(Layout(page)) if page.lines else []
        if not page.aside:
            if earlier and paragraphs and earlier[0].layout.page.number == page.number - 1:
                heads.update(map(_wording, _rows(earlier)))
                _link_pages(earlier, paragraphs, heads)
            earlier = paragraphs
        rows += _rows([one for one in paragraphs if not one.is_sequel])
    for is_table, own in groupby(rows, lambda row: len(row) > 1):
        cells = [
            Cell([_whole(one)], number, column)
            for number, row in enumerate(own)
            for column, one in enumerate(row)
        ]
        yield from [Table(cells)] if is_table else (cell.content[0] for cell in cells)


def _link_pages(earlier: list[_Paragraph], later: list[_Paragraph], heads: set[str]) -> None:
    # Footnotes, in smaller print, stand between the two halves.
    size = later[0].lines[0].size * (0.75 if later[0].layout.page.ocr else 0.92)
    body = [one for one in earlier if one.lines[-1].size > size]
    if not body or _link(body[-1], later[0]):
        return
    # The rest of a cut row has fewer cells, and may come under the table's repeated head.
    cut, rows = _rows(body)[-1], _rows(later)
    rest = rows[bool(rows[1:] and rows[0][1:]) and _wording(rows[0]) in heads]
    starts = [
        [one for one in cut if one.layout.cell_wraps_over(one.lines, cell.lines[0])]
        for cell in rest
    ]
    is_heading = len(rest) == 1 and not rest[0].lines[0].walled and starts[0] == cut[:1]
    if len(rest) < len(cut) and not is_heading and all(len(found) == 1 for found in starts):
        for [start], cell in zip(starts, rest, strict=True):
            if start.sequel is None:
                start.sequel, cell.is_sequel = cell, True


def _wording(row: Row) -> str:
    return "".join(line.text for paragraph in row for line in paragraph.lines)


def _paragraphs(layout: Layout) -> list[_Paragraph]:
    found: list[_Paragraph] = []
    for line in layout.page.lines:
        # Between borders, lines may come row by row. Elsewhere their order is the evidence.
        for earlier in reversed(found[-_MOST_CELLS if line.walled else -1 :]):
            last = earlier.lines[-1]
            if line.walled and not line.left_wall < (last.left + last.right) / 2 < line.right_wall:
                continue
            if layout.wraps_down(earlier.lines, line):
                earlier.lines.append(line)
            else:
                found.append(_Paragraph([line], layout))
                if line.left > last.right and line.middle < last.middle - 6 * last.size:
                    _link(earlier, found[-1])
            break
        else:
            found.append(_Paragraph([line], layout))
    return found


def _link(first: _Paragraph, second: _Paragraph) -> bool:
    if first.layout.wraps_over(first.lines, second.lines[0], second.layout):
        first.sequel, second.is_sequel = second, True
    return second.is_sequel


def _rows(paragraphs: list[_Paragraph]) -> list[Row]:
    """Neighbours that stand side by side are the cells of a row."""
    rows: list[Row] = []
    top = bottom = 0.0
    for one in paragraphs:
        start, end = one.lines[0].top, one.lines[-1].bottom
        if rows and start < bottom and end > top:
            rows[-1].append(one)
            top, bottom = min(top, start), max(bottom, end)
        else:
            rows.append([one])
            top, bottom = start, end
    for row in rows:
        if row[0].layout.page.ocr:  # OCR meets a tall cell before the short one on its left.
            row.sort(key=lambda one: one.lines[0].left)
    return rows


def _whole(first: _Paragraph) -> Paragraph:
    pieces: list[Sequel] = []
    paragraph: _Paragraph | None = first
    while paragraph:
        page = paragraph.layout.page
        place: Place = {"ocr": True, "page": page.number} if page.ocr else {"page": page.number}
        for line in paragraph.lines:
            between = joint(pieces[-1].text, line.text) if pieces else ""
            if pieces and _BROKEN_WORD.search(pieces[-1].text) and line.text[0].islower():
                pieces[-1] = pieces[-1]._replace(text=pieces[-1].text[:-1])
            pieces.append(Sequel(line.text, place, between))
        paragraph = paragraph.sequel
    return Paragraph(pieces[0].text, pieces[0].place, sequels=pieces[1:])
