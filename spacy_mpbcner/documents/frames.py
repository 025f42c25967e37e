"""Tell a table that only lays out a page from one that holds data, and take it away."""

from collections.abc import Iterable, Iterator, Sequence

from ..core.blocks import HEADING
from .text import Cell, Content, Paragraph, Table

# A value may be typed on a few lines. More are a text of their own.
_MOST_PARAGRAPHS = 4


def without_frames(contents: Iterable[Content]) -> Iterator[Content]:
    """Also without blank paragraphs, and the cells and tables that hold nothing else."""
    for content in contents:
        if isinstance(content, Paragraph):
            yield from [content] * _has_text(content)
            continue
        cells = [cell for cell in map(_cleared, content.cells) if cell.content]
        if _is_frame(cells):
            yield from (inner for cell in cells for inner in cell.content)
        else:
            yield Table(cells)


def _cleared(cell: Cell) -> Cell:
    match cell.content:
        case [Paragraph() as only] if _has_text(only):
            return cell
    return cell._replace(content=list(without_frames(cell.content)))


def _has_text(paragraph: Paragraph) -> bool:
    return bool(paragraph.text.strip()) or any(one.text.strip() for one in paragraph.sequels)


def _is_frame(cells: Sequence[Cell]) -> bool:
    """It is one cell, or it has one cell in each row, and a table or a page's text among them."""
    is_stack = len({cell.row for cell in cells}) == len(cells)
    return len(cells) < 2 or (is_stack and any(map(_holds_a_page, cells)))


def _holds_a_page(cell: Cell) -> bool:
    return len(cell.content) > _MOST_PARAGRAPHS or any(
        isinstance(one, Table) or one.kind == HEADING for one in cell.content
    )
