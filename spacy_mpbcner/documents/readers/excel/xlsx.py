"""Read every sheet of an .xlsx.

The libraries for it give no number formats, or lay a sheet out in full, so that one far cell ends
the process.
"""

import re
from collections.abc import Iterator

from xlsxwriter.utility import xl_cell_to_rowcol

from ....core.blocks import Place
from ....core.messages import Message
from ... import limits
from ...text import Content, Paragraph
from ..office import Element, Package, attribute, name_of
from ..runs import Look, has_unseen, join_runs
from .formats import EPOCH, EPOCH_1904, as_number
from .sheet import COLUMNS, TRUTH, Address, Font, Sheet, Style, WorkbookTally
from .styles import is_true, read_font, read_styles

RichText = tuple[tuple[str, Font | None], ...]

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_FILLING = ("conditionalFormatting", "tablePart", "picture")


def read_workbook(package: Package, notes: list[Message], with_hidden: bool) -> Iterator[Content]:
    package.limit_to(limits.EXCEL_BYTES)
    root = package.tree(package.main)
    tally, cells = WorkbookTally(with_hidden), _Cells(package, root)
    parts = package.related(package.main, "worksheet", "chartsheet", "dialogsheet", "xlMacrosheet")
    pictured: list[str] = []
    for entry in root.iterfind("{*}sheets/{*}sheet"):
        # A sheet of VBA code has no part.
        if link := attribute(entry, "id"):
            sheet = Sheet(entry.get("name"), entry.get("state", "visible") != "visible", tally)
            cells.fill(sheet, parts[link])
            yield sheet.table()
            for lines, place, is_hidden in _comments_and_boxes(
                package, sheet, parts[link], pictured
            ):
                runs = [(font or Font()).run(text) for text, font in lines]
                if is_hidden or has_unseen(runs):
                    tally.left_out.add(place)
                if not is_hidden:
                    yield Paragraph(join_runs(runs), place)
    notes += tally.notes()
    if pictured:
        notes.append(Message("office:sheet_pictures_unread", sheets=[*dict.fromkeys(pictured)]))


class _Cells:
    def __init__(self, package: Package, workbook: Element) -> None:
        self._package = package
        from_1904 = any(is_true(one.get("date1904")) for one in workbook.iterfind("{*}workbookPr"))
        self._epoch = EPOCH_1904 if from_1904 else EPOCH
        # A program that cannot calculate stores 0, and leaves it to Excel to do so on opening.
        settings = workbook.find("{*}calcPr")
        self._has_false_zeros = (
            settings is None
            or is_true(settings.get("fullCalcOnLoad"))
            or settings.get("calcId") == "0"
        )
        self._strings = [
            _rich_text(item)
            for part in package.related(package.main, "sharedStrings").values()
            for item in package.stream(part, "si")
        ]
        self._styles: dict[str, Style] = {}
        for part in package.related(package.main, "styles").values():
            self._styles = read_styles(package, part)

    def fill(self, sheet: Sheet, part: str) -> None:
        row = -1
        sheet.has_other_fills = bool(self._package.related(part, "pivotTable"))
        for element in self._package.stream(part, "row", "col", "mergeCell", *_FILLING):
            if (name := name_of(element)) == "row":
                row = int(element.get("r", row + 2)) - 1
                if _is_folded(element, "ht"):
                    sheet.hidden_rows.add(row)
                column = -1
                for cell in element.iterchildren("{*}c"):
                    # A cell may leave its address out, and then follows the one before it.
                    address = cell.get("r")
                    row, column = xl_cell_to_rowcol(address) if address else (row, column + 1)
                    style = self._styles.get(cell.get("s", "0")) or Style()
                    sheet.add_style((row, column), style)
                    if len(cell):
                        self._add(sheet, (row, column), cell, style)
            elif name == "col" and _is_folded(element, "width"):
                first, last = (min(int(element.get(end)), COLUMNS) for end in ("min", "max"))
                sheet.hidden_columns.update(range(max(first - 1, 0), last))
            elif name == "mergeCell" and ":" in element.get("ref", ""):
                (top, left), (bottom, right) = map(xl_cell_to_rowcol, element.get("ref").split(":"))
                sheet.merges.append((range(top, bottom + 1), range(left, right + 1)))
            elif name in _FILLING:
                sheet.has_other_fills = True

    def _add(self, sheet: Sheet, at: Address, cell: Element, style: Style) -> None:
        kind, children = cell.get("t", "n"), {name_of(child): child for child in cell}
        value = children["v"].text if "v" in children else None
        if "is" in children:
            sheet.add_text(at, _rich_text(children["is"]), style)
        elif not value or ("f" in children and value in ("0", "0.0") and self._has_false_zeros):
            is_empty_text = kind == "str" and "v" in children and not value
            if "f" in children and not is_empty_text:
                sheet.add_uncalculated(at)
        elif kind == "s":
            sheet.add_text(at, self._strings[int(value)], style)
        elif kind == "b":
            sheet.add_value(at, TRUTH[is_true(value)], style)
        elif kind == "e":
            sheet.add_value(at, value, style)
        elif (
            kind not in ("n", "d") or (number := as_number(value, kind == "d", self._epoch)) is None
        ):
            sheet.add_text(at, [(_unescaped(value), None)], style)
        else:
            sheet.add_number(at, number, style, self._epoch)


def _is_folded(row_or_column: Element, size: str) -> bool:
    return is_true(row_or_column.get("hidden")) or not float(row_or_column.get(size) or 1)


def _rich_text(item: Element) -> RichText:
    """Without the phonetic guides."""
    return tuple(
        (_unescaped(text.text or ""), _font_of(text.getparent()))
        for text in item.iter("{*}t")
        if name_of(text.getparent()) != "rPh"
    )


def _font_of(run: Element) -> Font | None:
    if (font := run.find("{*}rPr")) is None:
        return None
    # A text box has attributes where a cell has elements.
    if font.get("strike", "noStrike") != "noStrike":
        return Font(look=Look.STRUCK)
    if baseline := float(font.get("baseline", "0").rstrip("%")):
        return Font(look=Look.RAISED if baseline > 0 else Look.LOWERED)
    return read_font(font)


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _comments_and_boxes(
    package: Package, sheet: Sheet, part: str, pictured: list[str]
) -> Iterator[tuple[RichText, Place, bool]]:
    """Each with its place, and whether it is hidden."""
    for comments in package.related(part, "comments").values():
        for comment in package.stream(comments, "comment"):
            cell = comment.get("ref")
            is_hidden = sheet.hides(xl_cell_to_rowcol(cell))
            yield _rich_text(comment), {"sheet": sheet.name, "comment": cell}, is_hidden
    for drawing in package.related(part, "drawing").values():
        root = package.tree(drawing)
        for number, box in enumerate(root.iter("{*}txBody"), 1):
            lines = (run for line in box.iter("{*}p") for run in (*_rich_text(line), ("\n", None)))
            shapes = box.getparent().iterfind("*/{*}cNvPr")
            is_hidden = sheet.is_hidden or any(is_true(one.get("hidden")) for one in shapes)
            yield tuple(lines), {"sheet": sheet.name, "text_box": number}, is_hidden
        if root.find(".//{*}pic") is not None and not sheet.is_hidden:
            pictured.append(sheet.name)
