"""From pages of lines to a document's paragraphs and tables, in reading order."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from ...tables.statements import find_statement
from ...tables.surroundings import says_continued
from ...text import Content
from .grids import Grid, LongTable
from .page import Box, Page, TextLine
from .paragraphs import Portion, Typography, find_portions, side_by_side
from .ruled import find_ruled
from .running_heads import strip_running_heads
from .unruled import find_unruled
from .wrapping import Margins, close_gaps

_FURTHEST_MOVE = 100  # In lines.

_Part = Grid | list[Portion]  # A table, or a paragraph and those beside it.


def join_pages(pages: list[Page]) -> Iterator[Content]:
    grids = {page: find_ruled(page) for page in pages}
    pages = strip_running_heads(pages)
    for page in pages:
        _take_out(page, grids.setdefault(page, []))
    for page, found in find_unruled([one for one in pages if not one.aside], grids).items():
        _take_out(page, found)
        grids[page] += found
    typography = Typography(pages)
    contents: list[LongTable | list[Portion]] = []
    tables: dict[Grid, LongTable] = {}
    earlier: list[_Part] = []
    number = 0
    for page in pages:
        parts = _parts(page, grids[page])
        if not page.aside:
            if number == page.number - 1:
                _link(earlier, parts, tables, page)
            earlier, number = parts, page.number
        for part in parts:
            if isinstance(part, Grid):
                if part not in tables:
                    contents.append(tables.setdefault(part, LongTable(part)))
            elif row := [one for one in part if not one.is_sequel]:
                contents.append(row)
    for one in contents:
        yield one.as_table() if isinstance(one, LongTable) else typography.paragraph(one)


def _take_out(page: Page, grids: list[Grid]) -> None:
    taken = {line for grid in grids for line in grid.lines()}
    page.lines = [line for line in page.lines if line not in taken]


def _parts(page: Page, grids: list[Grid]) -> list[_Part]:
    close_gaps(page)
    ordered = _top_down([*page.lines, *sorted(grids, key=lambda grid: grid.box.top)], page)
    page.lines = [one for one in ordered if isinstance(one, TextLine)]
    if not page.lines:
        return [one for one in ordered if isinstance(one, Grid)]
    margins = Margins(page)
    parts: list[_Part] = []
    for _, run in groupby(ordered, type):
        own = [*run]
        parts += [one for one in own if isinstance(one, Grid)]
        lines = [one for one in own if isinstance(one, TextLine)]
        parts += side_by_side(find_portions(lines, margins))
    return parts


def _top_down(drawn: list[TextLine | Grid], page: Page) -> list[TextLine | Grid]:
    """The order of drawing keeps columns whole. But nothing comes after what stands under it."""
    ordered: list[tuple[Box, TextLine | Grid]] = []
    lowest = 0.0
    for one in drawn:
        if isinstance(one, Grid):
            box, start = one.box, 0
            if box.width > page.width / 2:
                box = box._replace(left=0, right=page.width)
        else:
            box = Box(one.left, one.top, one.right, one.bottom)
            start = max(len(ordered) - _FURTHEST_MOVE, 0)
        at = len(ordered)
        if box.top < lowest:
            at = _position(box, [own for own, _ in ordered[start:]], isinstance(one, Grid)) + start
        ordered.insert(at, (box, one))
        lowest = max(lowest, box.top)
    return [one for _, one in ordered]


def _position(box: Box, earlier: list[Box], is_grid: bool) -> int:
    middle = (box.top + box.bottom) / 2
    for at, other in enumerate(earlier):
        if other.top > middle and other.left < box.right and box.left < other.right:
            while at and abs(earlier[at - 1].top - other.top) < other.height / 2:
                at -= 1  # Before all of that line.
            return at
    if is_grid:  # It has lost its place in the order of drawing, so it follows what is above it.
        above = (at + 1 for at, other in enumerate(earlier) if other.top < middle)
        return max(above, default=0)
    return len(earlier)


def _link(
    earlier: list[_Part], later: list[_Part], tables: dict[Grid, LongTable], page: Page
) -> None:
    """Join what the end of a page has cut."""
    if not (earlier and later):
        return
    # The unit may come again, before or after 续表.
    opening = [one[0].lines[0].text for one in later[:2] if isinstance(one, list)]
    skipped = [*takewhile(lambda text: says_continued(text) or find_statement(text), opening)]
    is_continued = isinstance(later[0], list) and any(map(says_continued, skipped))
    first = later[len(skipped) if is_continued and later[len(skipped) :] else 0]
    size = (first.lines()[0] if isinstance(first, Grid) else first[0].lines[0]).size
    # Footnotes, in smaller print, stand between the two halves.
    smallest = size * (0.75 if page.ocr else 0.92)
    body = [one for one in earlier if isinstance(one, Grid) or one[-1].lines[-1].size > smallest]
    last = body[-1] if body else None
    if isinstance(last, Grid) and isinstance(first, Grid):
        if tables[last].extend(first, size):
            tables[first] = tables[last]
    elif isinstance(last, list) and isinstance(later[0], list):
        last[-1].link(later[0][0])
