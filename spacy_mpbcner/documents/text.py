"""What a reader finds in a file: paragraphs, and tables as grids of cells."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.blocks import PARAGRAPH, Place
from ..core.meaning import Caveat

CELL_BREAK = "\t"
BLOCK_BREAK = "\n\n"


class Sequel(NamedTuple):
    """More of a paragraph, as on the next line or page, and what parts it from the text before."""

    text: str
    place: Place
    joint: str = ""


class Paragraph(NamedTuple):
    """Also a heading or a list item, by its `kind`, and then with its `level` from 1."""

    text: str
    place: Place
    kind: str = PARAGRAPH
    level: int = 0
    sequels: Sequence[Sequel] = ()
    #: As a `Meaning` and a `Block` have them.
    caveat: Caveat | None = None
    stored: str = ""


class Cell(NamedTuple):
    """Rows and columns count from 0. `is_header` is what the file says, where it says so."""

    content: Sequence["Paragraph | Table"]
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False


class Table(NamedTuple):
    """Its cells, row by row. A merged one comes once, and an empty one may be left out."""

    cells: Sequence[Cell]


class FilledCell(NamedTuple):
    """A spreadsheet's cell, for those who want its grid and not its text."""

    text: str
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1


Content = Paragraph | Table


def paragraphs_in(content: Content) -> Iterator[Paragraph]:
    if isinstance(content, Paragraph):
        yield content
        return
    for cell in content.cells:
        for inner in cell.content:
            yield from paragraphs_in(inner)
