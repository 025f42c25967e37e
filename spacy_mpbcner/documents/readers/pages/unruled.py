"""Find the tables that have three lines, rules between their rows only, or none."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from .column_gaps import Stripe, covered, find_stripes
from .grids import Grid
from .merging import place_cells
from .page import Page, TextLine, box_around, level_rows
from .row_lines import Columns, rows_by_drawing, rows_by_height
from .wrapping import ENDED, KEY, LEADERS, MARKER, is_figure, is_long, is_prose

# In font sizes.
_SAME_LEVEL, _WIDEST_GAP, _WIDEST_RULED_GAP = 0.3, 4, 7


class _Level(NamedTuple):
    """Lines that stand side by side."""

    lines: list[TextLine]
    page: Page


def find_unruled(pages: list[Page], ruled: dict[Page, list[Grid]]) -> dict[Page, list[Grid]]:
    """A table's parts on several pages get the same columns, which one part may not show."""
    found: dict[Page, list[Grid]] = defaultdict(list)
    levels: list[_Level | None] = []
    for page in pages:
        own = [(row[0].middle, _Level(row, page)) for row in level_rows(page.lines, _SAME_LEVEL)]
        barriers = [(grid.box.top, None) for grid in ruled[page]]
        levels += [one for _, one in sorted([*own, *barriers], key=lambda pair: pair[0])]
    for is_free, run in groupby(levels, bool):
        for region in _regions([one for one in run if one]) if is_free else ():
            for page, grid in _grids(region):
                found[page].append(grid)
    return found


def _regions(levels: list[_Level]) -> Iterator[list[_Level]]:
    """Runs of levels with white space down through them."""
    region: list[_Level] = []
    abreast: list[_Level] = []  # Those of its levels that have several lines.
    for level in levels:
        last = region[-1] if region else None
        if last and (_is_far(last, level) or (abreast and _ends(abreast, last, level))):
            start = len(region)
            while not _is_far(last, level) and start and region[start - 1] is not abreast[-1]:
                start -= 1
            yield from [region] if abreast else []
            region, abreast = region[start:], []
        if level.lines[1:]:
            if not abreast:
                start = len(region)
                while start and not _bridges(region[start - 1].lines[0], level.lines):
                    start -= 1
                region = region[start:]
            abreast.append(level)
        region.append(level)
    yield from [region] if abreast else []


def _is_far(last: _Level, level: _Level) -> bool:
    if level.page is not last.page:
        return level.page.number != last.page.number + 1 or level.page.width != last.page.width
    above, below = last.lines[0], level.lines[0]
    gap = (below.middle - above.middle) / above.size
    if gap > _WIDEST_GAP and level.page.strokes.level(above.middle, below.middle):
        return gap > _WIDEST_RULED_GAP
    return gap > _WIDEST_GAP


def _ends(abreast: list[_Level], last: _Level, level: _Level) -> bool:
    """Whether `level` is running text after the table, or the header of another."""
    if not level.lines[1:]:
        return any(_bridges(level.lines[0], one.lines) for one in abreast[-4:])
    before, is_turned = abreast[-1].lines, abreast[-1].page is not level.page
    if is_turned:
        wording = [line.text for line in level.lines]
        header = next(
            (one.lines for one in abreast[:8] if [line.text for line in one.lines] == wording), None
        )
        if header or _is_shifted(before, level.lines):
            return not header or _is_shifted(header, level.lines)
    elif last.lines[1:] or not _is_title(before[0], last.lines[0], level.lines[0]):
        return False
    figures = [line for line in before[1:] if is_figure(line)]
    is_over_figures = all(_overlapped(one, level.lines) for one in figures)
    has_room = len(level.lines) >= len(before)
    return (
        bool(figures)
        and (is_over_figures or (is_turned and has_room))
        and not any(map(is_figure, level.lines))
    )


def _is_shifted(before: list[TextLine], after: list[TextLine]) -> bool:
    """Facing pages may have other margins, and their columns must not be mixed up."""
    left, right = after[0].left - before[0].left, after[-1].right - before[-1].right
    return abs(left - right) < 0.3 * after[0].size < 0.3 * abs(left)


def _is_title(above: TextLine, line: TextLine, below: TextLine) -> bool:
    """Not the last line of a cell, which stands closer to the one above."""
    before, after = line.middle - above.middle, below.middle - line.middle
    return len(line.text) > 2 and before > 0.95 * after > line.size


def _overlapped(line: TextLine, others: list[TextLine]) -> int:
    return sum(other.left < line.right and line.left < other.right for other in others)


def _bridges(line: TextLine, others: list[TextLine]) -> bool:
    """Whether it runs from the first column into the next, as no heading of columns does."""
    if _overlapped(line, others) > 1:
        return line.left < min(others[0].right + 2 * line.size, others[1].left - line.size / 2)
    return is_long(line) and line.left < others[0].right and line.right > others[1].left


def _grids(region: list[_Level]) -> Iterator[tuple[Page, Grid]]:
    region = _trimmed(_trimmed(region, -1)[::-1], 1)[::-1]
    if sum(len(level.lines) > 1 for level in region) < 2:
        return
    stripes = find_stripes([level.lines for level in region])
    if len(stripes) < 2:
        return
    columns = {line: _span(stripes, line) for level in region for line in level.lines}
    if prose := _running_text(region, columns, len(stripes)):
        rest = [_Level([one for one in own if one not in prose], page) for own, page in region]
        for inner in _regions([level for level in rest if level.lines]):
            yield from _grids(inner)
        return
    rooms = {line: line.room for line in columns}
    for line, (first, end) in columns.items():
        line.room = stripes[first].left, stripes[end - 1].right
    parts = [(page, _rows([*own], columns)) for page, own in groupby(region, lambda one: one.page)]
    _drop_strays(parts, columns, region)
    rows = [row for _, own in parts for row in own]
    kept = {*chain(*rows)} if _is_table(rows, columns, region) else set()
    for line in rooms.keys() - kept:
        line.room = rooms[line]
    edges = [*(stripe.left for stripe in stripes), stripes[-1].right]
    for page, own in parts:
        if own and kept:
            yield (
                page,
                Grid(place_cells(own, columns, stripes, page), edges, box_around(chain(*own))),
            )


def _span(stripes: list[Stripe], line: TextLine) -> tuple[int, int]:
    first, end = covered(stripes, line)
    first = min(first, len(stripes) - 1)
    return first, max(end, first + 1)


def _has_rule(region: list[_Level], index: int, side: int) -> bool:
    """Whether a rule as wide as the table runs just above (-1) or below (1) that level."""
    line, page = region[index].lines[0], region[index].page
    reach = line.middle + side * 2.5 * line.size
    for other in region[max(index - 1, 0) : index + 2]:
        if other.page is page and side * (other.lines[0].middle - line.middle) > 0:
            reach = other.lines[0].middle
    near = [level.lines for level in region[max(index - 8, 0) : index + 9] if level.lines[1:]]
    return bool(near) and any(
        box.left < min(lines[0].centre for lines in near)
        and box.right > max(lines[-1].left for lines in near)
        for box in page.strokes.level(*sorted((line.middle, reach)))
    )


def _trimmed(region: list[_Level], side: int) -> list[_Level]:
    """Without the title, the unit or the notes that stand beyond the outer rule."""
    for index, (lines, _) in enumerate(region):
        if _has_rule(region, index, side):
            return region[index:]
        if lines[1:] and not any(KEY.match(line.text) for line in lines[:2]):
            break
    return region


def _running_text(region: list[_Level], columns: Columns, count: int) -> set[TextLine]:
    """The lines that are a column of their page, and not of a table."""
    found: set[TextLine] = set()
    for page in dict.fromkeys(level.page for level in region):
        own = [line for line in page.lines if line in columns]
        stripes = [[line for line in own if columns[line][0] == index] for index in range(count)]
        is_text = [
            sum(map(is_long, lines)) > 0.6 * len(lines) > 1
            and sum(map(is_prose, lines)) > len(lines) / 3
            for lines in stripes
        ]
        if all(is_text) and not _is_framed(region):
            ordered = chain(*stripes)  # A scan has them row by row.
            page.lines = [next(ordered) if line in columns else line for line in page.lines]
            found.update(own)
        for index, lines in (0, own[: len(stripes[0])]), (-1, own[-len(stripes[-1]) :]):
            if is_text[index] and lines == stripes[index] and len(lines) > 6:
                found.update(lines)
    return found


def _is_framed(region: list[_Level]) -> bool:
    return _has_rule(region, 0, -1) and _has_rule(region, len(region) - 1, 1)


def _rows(levels: list[_Level], columns: Columns) -> list[list[TextLine]]:
    page = levels[0].page
    own = {line: columns[line] for level in levels for line in level.lines}
    drawn = None if page.ocr else rows_by_drawing([one for one in page.lines if one in own], own)
    return drawn or rows_by_height([level.lines for level in levels], own, page)


def _drop_strays(
    parts: list[tuple[Page, list[list[TextLine]]]], columns: Columns, region: list[_Level]
) -> None:
    """A line alone before or after a table is none of its rows, unless a rule takes it in."""
    for end, side in (0, -1), (-1, 1):
        if _has_rule(region, end % len(region), side):
            continue
        for _, rows in parts[::-side]:
            while rows and (len({line.room for line in rows[end]}) == 1 or _is_form(rows[end])):
                if end and not rows[1:] and is_prose(rows[0][0]) and columns[rows[0][0]][0]:
                    break  # The rest of a cell, on a new page.
                rows.pop(end)
            if rows:
                break


def _is_form(lines: list[TextLine]) -> bool:
    return sum(KEY.match(line.text) is not None for line in lines) > 0.4 * len(lines)


def _is_table(rows: list[list[TextLine]], columns: Columns, region: list[_Level]) -> bool:
    """Not a form, a numbered list, a table of contents, or sentences with blanks."""
    full = [row for row in rows if len({columns[line] for line in row}) > 1]
    lines = [*chain(*full)]
    if len(full) < 2 or _is_form(lines) or sum(bool(LEADERS.search(one.text)) for one in lines) > 1:
        return False
    if _is_framed(region):
        return True
    by_column = defaultdict(list)
    for line in lines:
        by_column[columns[line]].append(line)
    plain = [own for own in by_column.values() if _is_plain(own)]
    if any(ENDED.search(line.text) or "，" in line.text for line in full[0]) and len(full) < 4:
        return False
    has_figures = any(any(map(is_figure, own)) for own in plain)
    return bool(plain) and (has_figures or len(full) + len(by_column) > 4)


def _is_plain(column: list[TextLine]) -> bool:
    """Whether it is of names or figures, set one under another."""
    words = sum(
        not (MARKER.fullmatch(one.text) or ENDED.search(one.text) or is_prose(one))
        for one in column
    )
    aligned = sum(
        min(abs(a.left - b.left), abs(a.centre - b.centre), abs(a.right - b.right)) < a.size / 2
        for a, b in pairwise(column)
    )
    return words > 0.7 * len(column) > 1 and aligned >= (len(column) - 2) / 2
