"""Read a web page as paragraphs and tables."""

import re
from collections.abc import Iterable, Iterator

from ....core.blocks import HEADING, LIST_ITEM, PARAGRAPH, Place
from ....core.messages import Message
from ...text import Cell, Content, Paragraph, Table
from ..counting import LeftOut, Places
from ..excel.formats import stored_figure
from .boxes import HtmlBox, HtmlLine, Layout
from .cell_slots import beside_rows, is_head_of, is_layout, slots_of
from .furniture import remove_furniture
from .saved import SavedPage

_BLANK_LINE = re.compile(r"\n\s*\n")
_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d+)?(?:E[-+]?\d\d?)?", re.I)
_KINDS = {f"h{level}": (HEADING, level) for level in range(1, 7)} | {"li": (LIST_ITEM, 0)}

_Kind = tuple[str, int]


def read_html(saved: SavedPage, notes: list[Message]) -> list[Content]:
    layout = Layout(saved)
    remove_furniture(layout.root)
    collector = _Collector()
    contents = list(collector.contents(layout.root.children, None))
    notes += collector.left_out.notes(Message("files:show_and_save_page"))
    if layout.missing_frames:
        notes.append(Message("files:missing_frames", count=layout.missing_frames))
    if collector.is_garbled:
        notes.append(Message("files:garbled"))
    if not contents:
        notes.append(Message("files:only_pictures" if layout.pictures else "files:empty_page"))
    return contents


class _Collector:
    def __init__(self) -> None:
        self.left_out = LeftOut()
        self.is_garbled = False
        self._places = Places()

    def contents(
        self, items: Iterable[HtmlBox | HtmlLine], within: Place | None
    ) -> Iterator[Content]:
        """All the paragraphs of a cell have its place, `within`."""
        tables: list[HtmlBox] = []
        for item, kind in _flattened(items, (PARAGRAPH, 0)):
            if isinstance(item, HtmlLine) and not item.text:
                yield from self._paragraphs(item, kind, within)
                continue
            if tables and not (isinstance(item, HtmlBox) and is_head_of(tables[-1], item)):
                yield self._table(tables)
                tables = []
            if isinstance(item, HtmlBox):
                tables.append(item)
            else:
                yield from self._paragraphs(item, kind, within)
        if tables:
            yield self._table(tables)

    def _paragraphs(self, line: HtmlLine, kind: _Kind, within: Place | None) -> Iterator[Paragraph]:
        if line.is_cut:
            self.left_out.add(within or self._places.peek("paragraph"))
        self.is_garbled |= "\ufffd" in line.text
        for text in filter(None, _BLANK_LINE.split(line.text)):
            yield Paragraph(
                text, within or self._places.take("paragraph"), *kind, caveat=line.caveat
            )

    def _table(self, parts: list[HtmlBox]) -> Table:
        table, cells, ordinal = self._places.take("table"), list[Cell](), 0
        for slot in slots_of(parts):
            ordinal = ordinal + 1 if cells and cells[-1].row == slot.row else 1
            place = {**table, "row": slot.row + 1, "column": ordinal}
            columns = range(slot.column, slot.column + slot.column_span)
            content: list[Content] = []
            if not parts[-1].hidden_columns.issuperset(columns):
                content = _with_stored([*self.contents(slot.box.children, place)], slot.box)
            elif any(slot.box.lines()):
                self.left_out.add(place)
            cells.append(Cell(content, *slot[1:]))
        return Table(cells)


def _with_stored(content: list[Content], cell: HtmlBox) -> list[Content]:
    """Excel and LibreOffice save a cell's number beside what it shows."""
    number = cell.attributes.get("x:num") or cell.attributes.get("sdval") or ""
    match content:
        case [Paragraph(text) as only] if _NUMBER.fullmatch(number):
            code = "0%" if "%" in text else ""
            return [only._replace(stored=stored_figure(float(number), code, text))]
    return content


def _flattened(
    items: Iterable[HtmlBox | HtmlLine], kind: _Kind
) -> Iterator[tuple[HtmlBox | HtmlLine, _Kind]]:
    """The lines, and the tables that are grids."""
    for item in items:
        if isinstance(item, HtmlLine):
            yield item, kind
        elif item.display == "table" and any(item.lines()) and not is_layout(item):
            yield from _flattened(beside_rows(item), kind)
            yield item, kind
        else:
            yield from _flattened(item.children, _KINDS.get(item.tag, kind))
