"""Build Word's XML from RTF's flat stream of paragraph, cell and row ends."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise


@dataclass
class RowShape:
    """The edges of a row's cells, in twips, and the XML of its properties and of theirs."""

    left: int = 0
    properties: str = ""
    rights: list[int] = field(default_factory=list)
    cells: list[str] = field(default_factory=lambda: [""])


class Story:
    """The body, a note, a header or a text box. A level says within how many tables."""

    def __init__(self) -> None:
        self.runs: list[str] = []
        self._blocks: defaultdict[int, list[str]] = defaultdict(list)
        self._cells: defaultdict[int, list[str]] = defaultdict(list)
        self._rows: defaultdict[int, list[tuple[RowShape, list[str]]]] = defaultdict(list)

    def end_paragraph(self, level: int, properties: str = "") -> None:
        level = max(level, min(self._cells, default=0))  # Not every writer marks a cell's own.
        self._close_tables(level)
        self._blocks[level].append(f"<w:p><w:pPr>{properties}</w:pPr>{''.join(self.runs)}</w:p>")
        self.runs = []

    def end_cell(self, level: int, properties: str) -> None:
        self.end_paragraph(level, properties)
        self._cells[level].append("".join(self._blocks.pop(level)))

    def end_row(self, shape: RowShape) -> None:
        if level := max(self._cells, default=0):
            self._rows[level].append((shape, self._cells.pop(level)))

    def xml(self) -> str:
        self._close_tables(0)
        self.end_paragraph(0)
        return "".join(self._blocks[0])

    def _close_tables(self, level: int) -> None:
        for inner in range(max([0, *self._blocks, *self._cells, *self._rows]), level, -1):
            rows = self._rows.pop(inner, [])
            unfinished = self._cells.pop(inner, []) + self._blocks.pop(inner, [])
            self._blocks[inner - 1] += [_table(rows), *unfinished] if rows else unfinished


def _table(rows: list[tuple[RowShape, list[str]]]) -> str:
    """RTF has no columns: they lie between all the edges that any row has."""
    edges = [_edges(shape, len(cells)) for shape, cells in rows]
    lines = {edge: index for index, edge in enumerate(sorted({x for own in edges for x in own}))}
    xml = [f'<w:gridCol w:w="{right - left}"/>' for left, right in pairwise(lines)]
    xml = ["<w:tbl><w:tblGrid>", *xml, "</w:tblGrid>"]
    for (shape, cells), own in zip(rows, edges, strict=True):
        before = f'<w:gridBefore w:val="{lines[own[0]]}"/>'
        xml.append(f"<w:tr><w:trPr>{before}{shape.properties}</w:trPr>")
        for index, (left, right) in enumerate(pairwise(own)):
            span = f'<w:gridSpan w:val="{lines[right] - lines[left]}"/>'
            properties = span + "".join(shape.cells[index : index + 1])
            xml.append(f"<w:tc><w:tcPr>{properties}</w:tcPr>{cells[index]}</w:tc>")
        xml.append("</w:tr>")
    return "".join([*xml, "</w:tbl>"])


def _edges(shape: RowShape, count: int) -> list[int]:
    """Each is right of the one before, also where a writer gave too few or gave them all as 0."""
    edges = [shape.left]
    for index in range(count):
        right = shape.rights[index] if index < len(shape.rights) else 0
        edges.append(right if right > edges[-1] else edges[-1] + 1000)
    return edges
