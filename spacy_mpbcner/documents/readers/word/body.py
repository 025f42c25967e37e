"""Read a .docx as it looks with its tracked changes accepted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ... import limits
from ...places import Place
from ...text import Block, Piece
from ..office import Element, Package, attribute, name_of
from ..pages.running_heads import is_page_number
from ..runs import LeftOut, Run, has_unseen, join_runs
from .inline import Inline, find
from .styles import Styles, is_on

_OBJECTS = ("{*}OLEObject", "{*}altChunk", "{*}chart", "{*}relIds")
_LARGE_PICTURE = 100 * 360_000**2  # 100 cm², in Word's unit. Logos and seals are smaller.


@dataclass
class _Reading:
    """What the body, the notes and the headers of one document share."""

    package: Package
    styles: Styles
    left_out: LeftOut = field(default_factory=LeftOut)
    references: list[Element] = field(default_factory=list)
    unread_fields: int = 0


def read_word(package: Package, notes: list[str]) -> Iterator[Block]:
    package.limit_to(limits.WORD_BYTES)
    root = package.tree(package.main)
    if name_of(root) != "document":
        raise ValueError("it has no body")
    reading = _Reading(package, Styles(package, root))
    body = list(_Story(reading).blocks(root))
    yield from body
    for kind in ("footnote", "endnote", "comment"):
        yield from _notes(reading, kind)
    for kind in ("header", "footer"):
        yield from _running_heads(reading, kind)
    notes += reading.left_out.notes("To have it read, make it ordinary text in Word.")
    has_text = any(piece.text.strip() for one in body for piece in one)
    notes += _unread(root, has_text, reading.unread_fields)


class _Story:
    """Counts paragraphs that have text, tables and text boxes as it meets them."""

    def __init__(self, reading: _Reading) -> None:
        self._reading = reading
        self._counts: Counter[str] = Counter()

    def blocks(self, parent: Element, within: Place | None = None) -> Iterator[Block]:
        """All that stands in a note or a text box has its place, `within`."""
        for runs, inserts in self._paragraphs(parent):
            if has_unseen(runs):
                next_one: Place = {"paragraph": self._counts["paragraph"] + 1}
                self._reading.left_out.add(within or next_one)
            if (text := join_runs(runs)).strip():
                yield [Piece(text, within or self._next("paragraph"))]
            yield from self._inserts(inserts, within)

    def _inserts(self, inserts: list[Element], within: Place | None) -> Iterator[Block]:
        for insert in inserts:
            if name_of(insert) == "tbl":
                yield from self._table(insert, within)
            else:
                yield from self.blocks(insert, within or self._next("text_box"))

    def _table(self, table: Element, within: Place | None) -> Iterator[Block]:
        table_place = within or self._next("table")
        rows = [row for row in find(table, {"tr"}) if row.find("{*}trPr/{*}del") is None]
        for number, row in enumerate(rows, 1):
            if is_on(row.find("{*}trPr/{*}hidden")):
                self._reading.left_out.add(within or {**table_place, "row": number})
                continue
            block, inserts = [], []
            for column, cell in enumerate(find(row, {"tc"}), 1):
                if _is_covered(cell):
                    continue
                place = within or {**table_place, "row": number, "column": column}
                paragraphs = list(self._paragraphs(cell))
                if any(has_unseen(runs) for runs, _ in paragraphs):
                    self._reading.left_out.add(place)
                block.append(Piece("\n".join(join_runs(runs) for runs, _ in paragraphs), place))
                inserts += [insert for _, found in paragraphs for insert in found]
            yield block
            yield from self._inserts(inserts, within)

    def _paragraphs(self, parent: Element) -> Iterator[tuple[list[Run], list[Element]]]:
        """Each paragraph's runs, and the text boxes and the table that come after it."""
        runs: list[Run] = []
        inserts: list[Element] = []
        for element in find(parent, {"p", "tbl"}):
            if name_of(element) == "tbl":
                inserts.append(element)
            else:
                inline = Inline(element, self._reading.styles)
                runs += inline.runs
                inserts += inline.boxes
                self._reading.references += inline.references
                self._reading.unread_fields += inline.unread_fields
                if element.find("{*}pPr/{*}rPr/{*}del") is not None:
                    continue  # The paragraph's end was deleted, so it runs on.
            yield runs, inserts
            runs, inserts = [], []
        yield runs, inserts

    def _next(self, kind: str) -> Place:
        self._counts[kind] += 1
        return {kind: self._counts[kind]}


def _is_covered(cell: Element) -> bool:
    """Whether the cell is deleted, or merged into an earlier one, which hides what it holds."""
    return any(
        name_of(mark) == "cellDel"
        or (name_of(mark) in ("vMerge", "hMerge") and attribute(mark, "val") != "restart")
        for mark in cell.iterfind("{*}tcPr/*")
    )


def _notes(reading: _Reading, kind: str) -> Iterator[Block]:
    """Numbered as the text refers to them, which leaves out those of deleted or hidden text."""
    package = reading.package
    references = [one for one in reading.references if name_of(one) == f"{kind}Reference"]
    for part in package.related(package.main, f"{kind}s").values():
        by_id = {attribute(note, "id"): note for note in package.tree(part)}
        marks = dict.fromkeys(attribute(one, "id") for one in references)
        for number, mark in enumerate(marks, 1):
            yield from _Story(reading).blocks(by_id.get(mark, []), {kind: number})


def _running_heads(reading: _Reading, kind: str) -> Iterator[Block]:
    """Each wording once. A header may be the only place that has a contract's number."""
    package, seen = reading.package, set()
    for number, part in enumerate(sorted(package.related(package.main, kind).values()), 1):
        for block in _Story(reading).blocks(package.tree(part), {kind: number}):
            text = "".join(piece.text for piece in block)
            if text not in seen and not is_page_number(text):
                seen.add(text)
                yield block


def _unread(root: Element, has_text: bool, fields: int) -> Iterator[str]:
    if objects := fields + sum(1 for _ in root.iter(*_OBJECTS)):
        yield (
            f"{objects} embedded object(s), such as a workbook, a chart or an old kind of formula, "
            "were not read. Save the document as PDF to have their text."
        )
    large = any(
        int(extent.get("cx", 0)) * int(extent.get("cy", 0)) > _LARGE_PICTURE
        for extent in root.iterfind(".//{*}pic/{*}spPr/{*}xfrm/{*}ext")
    )
    if large or (not has_text and any(True for _ in root.iter("{*}blip", "{*}imagedata"))):
        yield (
            ("its pictures were not read." if has_text else "it has pictures, but no text.")
            + " If they are scans, save them as picture files, which the ocr extra reads."
        )
