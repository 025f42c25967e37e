"""Read a workbook in Excel's XML of 2003, which web systems export as .xls."""

from collections.abc import Iterable, Iterator

from xlsxwriter.utility import xl_rowcol_to_cell

from ....core.messages import Message
from ...text import Content, Paragraph
from ..colours import WHITE
from ..office import Element, attribute, name_of
from ..runs import Look
from .formats import BUILT_IN, as_number
from .sheet import COLUMNS, TRUTH, Address, Font, Sheet, Style, WorkbookTally

#: The elements that `read_excel_xml` takes, each as it ends.
STREAMED = ("Style", "Column", "Row", "Worksheet")
_BUILT_IN_BY_NAME = {"Fixed": 2, "Standard": 4, "Currency": 7, "Percent": 10, "General Date": 22}
_BUILT_IN_BY_NAME |= {"Short Date": 14, "Medium Date": 15, "Long Date": 31, "Short Time": 20}
_BUILT_IN_BY_NAME |= {"Medium Time": 18, "Long Time": 21}
_NAMED_FORMATS = {name: BUILT_IN[number] for name, number in _BUILT_IN_BY_NAME.items()}
_NAMED_FORMATS |= dict.fromkeys(("General", "General Number", "Scientific", "Yes/No"), "")
_NAMED_FORMATS |= {"True/False": "", "On/Off": "", "Euro Currency": "€#,##0.00"}
_LOOKS = {"S": Look.STRUCK, "Sup": Look.RAISED, "Sub": Look.LOWERED}
_SCRIPTS = {"Superscript": Look.RAISED, "Subscript": Look.LOWERED}


def read_excel_xml(
    elements: Iterable[Element], notes: list[Message], with_hidden: bool
) -> Iterator[Content]:
    tally, styles, filling = WorkbookTally(with_hidden), dict[str, Style](), None
    for element in elements:
        if (name := name_of(element)) == "Style":
            styles[attribute(element, "ID")] = _style(element, styles)
            continue
        holder = next(element.iterancestors("{*}Worksheet"), element)
        filling = filling or _Filling(Sheet(attribute(holder, "Name"), False, tally), styles)
        if name == "Column":
            filling.add_column(element)
        elif name == "Row":
            filling.add_row(element)
        else:
            sheet, visible = filling.sheet, element.findtext("{*}WorksheetOptions/{*}Visible", "")
            sheet.is_hidden = "Hidden" in visible and not with_hidden
            sheet.has_other_fills = element.find("{*}ConditionalFormatting") is not None
            yield sheet.table()
            for cell, text in filling.comments:
                if not sheet.hides(cell):
                    yield Paragraph(
                        text, {"sheet": sheet.name, "comment": xl_rowcol_to_cell(*cell)}
                    )
            filling = None
    notes += tally.notes()


class _Filling:
    """A row, column or cell that gives no index follows the one before it."""

    def __init__(self, sheet: Sheet, styles: dict[str, Style]) -> None:
        self.sheet, self._styles = sheet, styles
        self.comments: list[tuple[Address, str]] = []
        self._column_styles: dict[int, str] = {}
        self._row = self._column = 0

    def add_column(self, element: Element) -> None:
        columns = _covered(element, self._column, "Span")
        self._column = columns.stop
        for column in range(columns.start, min(columns.stop, COLUMNS)):
            self._column_styles[column] = attribute(element, "StyleID")
            if _is_folded(element, "Width"):
                self.sheet.hidden_columns.add(column)

    def add_row(self, element: Element) -> None:
        rows, column = _covered(element, self._row, "Span"), 0
        row, self._row = rows.start, rows.stop
        if _is_folded(element, "Height"):
            self.sheet.hidden_rows.add(row)
        for cell in element.iterchildren("{*}Cell"):
            columns, down = _covered(cell, column, "MergeAcross"), _number(cell, "MergeDown")
            if down or len(columns) > 1:
                self.sheet.merges.append((range(row, row + down + 1), columns))
            name = attribute(cell, "StyleID") or attribute(element, "StyleID")
            name = name or self._column_styles.get(columns.start) or "Default"
            self._add(cell, (row, columns.start), self._styles.get(name, Style()))
            column = columns.stop

    def _add(self, cell: Element, at: Address, style: Style) -> None:
        self.sheet.add_style(at, style)
        if (comment := cell.find("{*}Comment")) is not None:
            self.comments.append((at, "".join(comment.itertext())))
        data = cell.find("{*}Data")
        kind, value = ("", "") if data is None else (attribute(data, "Type"), data.text or "")
        if not value.strip() and kind != "String":
            if attribute(cell, "Formula"):
                self.sheet.add_uncalculated(at)
        elif kind == "Boolean":
            self.sheet.add_value(at, TRUTH[value.strip() == "1"], style)
        elif kind == "String" or (number := as_number(value, kind == "DateTime")) is None:
            self.sheet.add_text(at, list(_runs(data, style.font)), style)
        else:
            code = style.code or (BUILT_IN[22 if number % 1 else 14] if kind == "DateTime" else "")
            self.sheet.add_number(at, number, style._replace(code=code))


def _runs(element: Element, font: Font) -> Iterator[tuple[str, Font]]:
    yield element.text or "", font
    for child in element:
        look = font.look if font.look is Look.STRUCK else _LOOKS.get(name_of(child), font.look)
        yield from _runs(child, font._replace(look=look, colour=_colour(child) or font.colour))
        yield child.tail or "", font


def _style(element: Element, styles: dict[str, Style]) -> Style:
    style = styles.get(attribute(element, "Parent") or "Default", Style())
    for part in element:
        if (name := name_of(part)) == "NumberFormat":
            code = attribute(part, "Format")
            style = style._replace(code=_NAMED_FORMATS.get(code, code))
        elif name == "Font":
            look = _SCRIPTS.get(attribute(part, "VerticalAlign"), Look.PLAIN)
            look = Look.STRUCK if attribute(part, "StrikeThrough") == "1" else look
            style = style._replace(font=Font(attribute(part, "FontName"), look, _colour(part)))
        elif name == "Interior":
            style = style._replace(fill=_colour(part) or WHITE)
        elif name == "Alignment":
            style = style._replace(spreads="AcrossSelection" in attribute(part, "Horizontal"))
    return style


def _colour(element: Element) -> str:
    return attribute(element, "Color").removeprefix("#").upper()


def _covered(element: Element, following: int, more: str) -> range:
    start = (_number(element, "Index") or following + 1) - 1
    return range(start, start + 1 + _number(element, more))


def _number(element: Element, name: str) -> int:
    return max(int(attribute(element, name) or 0), 0)


def _is_folded(row_or_column: Element, size: str) -> bool:
    return attribute(row_or_column, "Hidden") == "1" or attribute(row_or_column, size) == "0"
