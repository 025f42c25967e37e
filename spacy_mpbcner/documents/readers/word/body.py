"""Read a .docx as it looks with its tracked changes accepted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ....core.blocks import Place
from ....core.messages import Message
from ... import limits
from ...text import Content, Paragraph, paragraphs_in
from ..counting import LeftOut, Places
from ..office import Element, Package, attribute, name_of
from ..page_numbers import is_page_number
from ..runs import Run, caveat_of, has_unseen, join_runs
from .chunks import ChunkReader, placed
from .merged_cells import WordGrid
from .paragraph_runs import Inline, find
from .styles import OutlinePlace, Styles, is_on

_OBJECTS = ("{*}OLEObject", "{*}chart", "{*}relIds")
_LARGE_PICTURE = 100 * 360_000**2  # 100 cm², in Word's unit. Logos and seals are smaller.


@dataclass
class _SharedState:
    """What the body, the notes and the headers of one document share."""

    package: Package
    styles: Styles
    read_chunk: ChunkReader
    left_out: LeftOut = field(default_factory=LeftOut)
    references: list[Element] = field(default_factory=list)
    unread_fields: int = 0


def read_word(package: Package, notes: list[Message], read_chunk: ChunkReader) -> Iterator[Content]:
    package.limit_to(limits.WORD_BYTES)
    root = package.tree(package.main)
    if name_of(root) != "document":
        raise ValueError(Message("office:no_body"))
    shared = _SharedState(package, Styles(package, root), read_chunk)
    body = list(_WordStory(shared).contents(root))
    yield from body
    for kind in ("footnote", "endnote", "comment"):
        yield from _notes(shared, kind)
    for kind in ("header", "footer"):
        yield from _running_heads(shared, kind)
    notes += shared.left_out.notes(Message("office:show_in_word"))
    has_text = any(piece.text.strip() for one in body for piece in paragraphs_in(one))
    notes += _unread(root, has_text, shared.unread_fields)


class _WordStory:
    """Counts paragraphs that have text, tables and text boxes as it meets them."""

    def __init__(self, shared: _SharedState) -> None:
        self._shared = shared
        self._places = Places()

    def contents(self, parent: Element, within: Place | None = None) -> Iterator[Content]:
        """All that stands in a note or a text box has its place, `within`."""
        for runs, outline, inserts in self._paragraphs(parent):
            if has_unseen(runs):
                self._shared.left_out.add(within or self._places.peek("paragraph"))
            if (text := join_runs(runs)).strip():
                yield Paragraph(text, within or self._places.take("paragraph"), *outline)
            yield from self._inserts(inserts, within)

    def _inserts(self, inserts: list[Element], within: Place | None) -> Iterator[Content]:
        for insert in inserts:
            if name_of(insert) == "tbl":
                yield from self._table(insert, within)
            elif name_of(insert) == "altChunk":
                yield from self._chunk(insert, within)
            else:
                yield from self.contents(insert, within or self._places.take("text_box"))

    def _chunk(self, link: Element, within: Place | None) -> Iterable[Content]:
        package = self._shared.package
        if (part := package.related(package.main, "aFChunk").get(attribute(link, "id"))) is None:
            self._shared.unread_fields += 1
            return []
        return placed(
            self._shared.read_chunk(part, package.content(part)), self._places.take, within
        )

    def _table(self, table: Element, within: Place | None) -> Iterator[Content]:
        """The table, and then the text boxes that are anchored in it."""
        table_place = within or self._places.take("table")
        grid, boxes = WordGrid(table), list[Element]()
        for number, row in enumerate(grid.rows):
            row_place = within or {**table_place, "row": number + 1}
            if is_on(row.find("{*}trPr/{*}hidden")):
                self._shared.left_out.add(row_place)
                continue
            for ordinal, cell, content in grid.open_cells(number):
                place = within or {**row_place, "column": ordinal}
                content += self._in_cell(cell, place, within, boxes)
        yield grid.table()
        yield from self._inserts(boxes, within)

    def _in_cell(
        self, cell: Element, place: Place, within: Place | None, boxes: list[Element]
    ) -> Iterator[Content]:
        paragraphs = list(self._paragraphs(cell))
        if any(has_unseen(runs) for runs, _, _ in paragraphs):
            self._shared.left_out.add(place)
        for runs, outline, inserts in paragraphs:
            if (text := join_runs(runs)).strip():
                yield Paragraph(text, place, *outline, caveat=caveat_of(runs))
            boxes += [one for one in inserts if name_of(one) == "txbxContent"]
            yield from self._inserts([one for one in inserts if name_of(one) == "tbl"], within)
            for link in (one for one in inserts if name_of(one) == "altChunk"):
                yield from self._chunk(link, place)

    def _paragraphs(
        self, parent: Element
    ) -> Iterator[tuple[list[Run], OutlinePlace, list[Element]]]:
        """Each paragraph, and the text boxes and the table that come after it."""
        runs: list[Run] = []
        inserts: list[Element] = []
        for element in find(parent, {"p", "tbl", "altChunk"}):
            if name_of(element) != "p":
                yield runs, OutlinePlace(), [*inserts, element]
            else:
                inline = Inline(element, self._shared.styles)
                runs += inline.runs
                inserts += inline.boxes
                self._shared.references += inline.references
                self._shared.unread_fields += inline.unread_fields
                if element.find("{*}pPr/{*}rPr/{*}del") is not None:
                    continue  # The paragraph's end was deleted, so it runs on.
                yield runs, inline.outline, inserts
            runs, inserts = [], []
        yield runs, OutlinePlace(), inserts


def _notes(shared: _SharedState, kind: str) -> Iterator[Content]:
    """Numbered as the text refers to them, which leaves out those of deleted or hidden text."""
    package = shared.package
    references = [one for one in shared.references if name_of(one) == f"{kind}Reference"]
    for part in package.related(package.main, f"{kind}s").values():
        by_id = {attribute(note, "id"): note for note in package.tree(part)}
        marks = dict.fromkeys(attribute(one, "id") for one in references)
        for number, mark in enumerate(marks, 1):
            yield from _WordStory(shared).contents(by_id.get(mark, []), {kind: number})


def _running_heads(shared: _SharedState, kind: str) -> Iterator[Content]:
    """Each wording once. A header may be the only place that has a contract's number."""
    package, seen = shared.package, set()
    for number, part in enumerate(sorted(package.related(package.main, kind).values()), 1):
        for content in _WordStory(shared).contents(package.tree(part), {kind: number}):
            text = "".join(one.text for one in paragraphs_in(content))
            if text not in seen and not is_page_number(text):
                seen.add(text)
                yield content


def _unread(root: Element, has_text: bool, fields: int) -> Iterator[Message]:
    if objects := fields + sum(1 for _ in root.iter(*_OBJECTS)):
        yield Message("office:objects_unread", count=objects)
    large = any(
        int(extent.get("cx", 0)) * int(extent.get("cy", 0)) > _LARGE_PICTURE
        for extent in root.iterfind(".//{*}pic/{*}spPr/{*}xfrm/{*}ext")
    )
    if large or (not has_text and any(True for _ in root.iter("{*}blip", "{*}imagedata"))):
        yield Message("office:pictures_unread") if has_text else Message("files:only_pictures")
