"""Where a table's cells stand, and whether it is a table of facts at all."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ... import limits
from .boxes import HtmlBox, HtmlLine, span_of

_HEADINGS = {"h1", "h2", "h3"}
_MOST_LINES = 12  # A cell with more holds a page's text.


class Slot(NamedTuple):
    box: HtmlBox
    row: int
    column: int
    row_span: int
    column_span: int
    is_header: bool


def slots_of(tables: list[HtmlBox]) -> Iterator[Slot]:
    """Several tables are parts of one, each under the one before."""
    number = covered = 0
    for tag, rows in (group for table in tables for group in _row_groups(table)):
        ends: dict[int, int] = {}  # For a column, the row at which a cell from above has ended.
        for index, row in enumerate(rows):
            column, left = 0, len(rows) - index
            for cell in row:
                while ends.get(column, 0) > index:
                    column += 1
                height = span_of(cell.attributes, "rowspan", most=left, zero=left)
                width = span_of(cell.attributes, "colspan")
                if height > 1:
                    covered += height * width
                    limits.refuse_past(limits.TABLE_CELLS, covered, "files:merged_cells")
                    ends.update(dict.fromkeys(range(column, column + width), index + height))
                is_header = tag == "thead" or cell.tag == "th"
                yield Slot(cell, number, column, height, width, is_header)
                column += width
            number += bool(row or ends)


def beside_rows(table: HtmlBox) -> list[HtmlBox | HtmlLine]:
    """Its caption, and what else stands in no cell."""
    found: list[HtmlBox | HtmlLine] = []
    for child in table.children:
        if isinstance(child, HtmlBox) and child.display.startswith("table-row"):
            found += beside_rows(child)
        elif isinstance(child, HtmlLine) or child.display != "table-cell":
            found.append(child)
    return found


def is_layout(table: HtmlBox) -> bool:
    """Whether it only arranges a page: a cell holds a page's text, and the rest is no form."""
    if table.attributes.get("role") in ("presentation", "none"):
        return True
    form_rows, has_page = 0, False
    for row in (row for _, rows in _row_groups(table) for row in rows):
        filled = [cell for cell in row if any(cell.lines())]
        plain = [cell for cell in filled if not _holds_page(cell)]
        has_page |= len(plain) < len(filled)
        # A key's value may be a page, but a menu beside a page is no key.
        keys = [cell for cell in plain if not any(line.links for line in cell.lines())]
        form_rows += len(filled) > 1 and bool(keys)
        if form_rows > 1:
            return False
    return has_page


def is_head_of(head: HtmlBox, body: HtmlBox) -> bool:
    """To keep its headings in view, a page may give them a table of their own."""
    if not all(slot.is_header for slot in slots_of([head])):
        return False
    above = max((slot.column + slot.column_span for slot in slots_of([head])), default=0)
    first = [slot for slot in islice(slots_of([body]), above + 1) if slot.row == 0]
    # The headings may have one more, over the scroll bar.
    is_as_wide = above - sum(slot.column_span for slot in first) in (0, 1)
    return bool(first) and is_as_wide and not all(slot.is_header for slot in first)


def _holds_page(cell: HtmlBox) -> bool:
    parts = (one for one in cell.parts() if isinstance(one, HtmlBox))
    if any((one.display == "table" or one.tag in _HEADINGS) and any(one.lines()) for one in parts):
        return True
    return sum(1 + line.text.count("\n") for line in cell.lines()) > _MOST_LINES


def _row_groups(table: HtmlBox) -> list[tuple[str, list[list[HtmlBox]]]]:
    """Each group's tag and rows. A browser shows the head first and the foot last."""
    groups = [table, *_children(table, "table-row-group")]
    groups.sort(key=lambda one: {"thead": -1, "tfoot": 1}.get(one.tag, 0))
    return [
        (group.tag, [_children(row, "table-cell") for row in rows])
        for group in groups
        if (rows := _children(group, "table-row") or [group] * (group is table))
    ]


def _children(box: HtmlBox, display: str) -> list[HtmlBox]:
    return [one for one in box.children if isinstance(one, HtmlBox) and one.display == display]
