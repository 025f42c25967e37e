"""One random table, saved as Word, Excel, HTML and PDF, gives one register."""

import random
from decimal import Decimal

import pytest
import xlsxwriter

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.documents import read_document
from spacy_mpbcner.documents.tables.grid import GridCell
from spacy_mpbcner.register.describing import describe
from spacy_mpbcner.register.marking.steps import find_mentions
from spacy_mpbcner.register.values.figures import Figures

from .document_files import Pdf, paragraph, write_docx

SCALES = {"元": 1, "千元": 1000, "万元": 10_000}
BODIES = ("水利局", "教育局", "人民医院", "第一中学", "建设集团", "供销社")
SUMS = ("预算金额", "已拨款", "结余", "合同价", "支出")
OTHERS = {"数量": range(1, 90), "年度": range(2019, 2024), "人数": range(5, 400)}


class RandomTable:
    """With a head of one row or two, merged names, empty cells, and often a total."""

    def __init__(self, seed):
        self._chance = chance = random.Random(seed)
        self._unit = unit = chance.choice([*SCALES])
        self.cells, self.register = [], []
        self._is_grouped, is_stated_above = chance.random() < 0.5, chance.random() < 0.5
        self.line = f"单位：{unit}" if is_stated_above else "有关情况见下表。"
        self._suffix = "" if is_stated_above else f"（{unit}）"
        self._sums = chance.sample(SUMS, chance.randint(2, 3))
        others = [*chance.sample([*OTHERS], chance.randint(0, 1)), "付款日期"]
        self._columns = ["序号"] * chance.randint(0, 1) + ["单位名称", *others, *self._sums]
        self._totals = dict.fromkeys(self._sums, Decimal())
        self.width, self.height = len(self._columns), 1 + self._is_grouped
        self._add_head()
        for body in chance.sample(BODIES, chance.randint(2, 5)):
            self._add_rows(f"青岚县{body}", chance.choice([1, 1, 2]))
        if chance.random() < 0.7:
            self._put("合计", self.height, 0, wide=self._columns.index("单位名称") + 1)
            for name, size in self._totals.items():
                self._add_sum(name, size, self.height, "合计", "total")
            self.height += 1

    def _put(self, text, row, column, tall=1, wide=1):
        self.cells.append(GridCell(str(text), row, column, row + tall, column + wide))

    def _headings(self, name):
        return ("本年资金" + self._suffix, name) if self._is_grouped else (name + self._suffix,)

    def _add_head(self):
        first = self.width - len(self._sums)
        for column, name in enumerate(self._columns[:first]):
            self._put(name, 0, column, tall=self.height)
        if self._is_grouped:
            self._put(self._headings("")[0], 0, first, wide=len(self._sums))
        for column, name in enumerate(self._sums, first):
            self._put(self._headings(name)[-1], self.height - 1, column)

    def _add_rows(self, body, count):
        chance, top = self._chance, self.height
        self.height += count
        for row in range(top, self.height):
            for column, name in enumerate(self._columns):
                if name == "序号":
                    self._put(row - self._is_grouped, row, column)
                elif name == "单位名称" and row == top:
                    self._put(body, row, column, tall=count)
                elif name in OTHERS:
                    self._put(chance.choice(OTHERS[name]), row, column)
                elif name == "付款日期":
                    self._put(day := f"2023-05-{chance.randint(10, 28)}", row, column)
                    self.register.append((day, name, body, ""))
                elif name in SUMS and chance.random() < 0.8:
                    size = Decimal(chance.randint(1, 999_999)).scaleb(-chance.choice([0, 2]))
                    self._totals[name] += size
                    self._add_sum(name, size, row, body, "")

    def _add_sum(self, name, size, row, body, role):
        self._put(f"{size:,}", row, self._columns.index(name))
        role = role or "balance" * (name == "结余")
        value = size * SCALES[self._unit]
        self.register.append((value, " / ".join(self._headings(name)), body, role))

    def places(self):
        """Row by row, what covers each place, and whether it starts there. Empty cells too."""
        for row in range(self.height):
            line, column = [], 0
            while column < self.width:
                covering = (
                    one
                    for one in self.cells
                    if one.top <= row < one.bottom and one.left <= column < one.right
                )
                cell = next(covering, GridCell("", row, column, row + 1, column + 1))
                line.append((cell, cell.top == row))
                column = cell.right
            yield line


def as_word(table, path):
    def cell(one, starts):
        merge = f'<w:vMerge w:val="{"restart" if starts else "continue"}"/>'
        look = f'<w:gridSpan w:val="{one.right - one.left}"/>' + merge * (one.bottom > one.top + 1)
        return f"<w:tc><w:tcPr>{look}</w:tcPr>{paragraph(one.text * starts)}</w:tc>"

    rows = "".join(f"<w:tr>{''.join(cell(*one) for one in row)}</w:tr>" for row in table.places())
    return write_docx(path.with_suffix(".docx"), f"{paragraph(table.line)}<w:tbl>{rows}</w:tbl>")


def as_excel(table, path):
    """Figures are numbers here, and the line above is a cell."""
    with xlsxwriter.Workbook(path := path.with_suffix(".xlsx")) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, table.line)
        for text, top, left, bottom, right in table.cells:
            if (bottom - top, right - left) != (1, 1):
                sheet.merge_range(top + 1, left, bottom, right - 1, text)
            elif text.replace(",", "").replace(".", "").isdigit():
                sheet.write(top + 1, left, float(text.replace(",", "")))
            else:
                sheet.write(top + 1, left, text)
    return path


def as_html(table, path):
    def cell(one):
        return f"<td rowspan={one.bottom - one.top} colspan={one.right - one.left}>{one.text}"

    rows = "".join(
        "<tr>" + "".join(cell(one) for one, starts in row if starts) for row in table.places()
    )
    path = path.with_suffix(".html")
    path.write_text(f"<meta charset=utf-8><p>{table.line}</p><table>{rows}</table>", "utf-8")
    return path


def as_pdf(table, path):
    pdf = Pdf().text(30, 90, table.line, 7)
    for one in (one for row in table.places() for one, starts in row if starts):
        xs, ys = (
            [30 + 76 * one.left, 30 + 76 * one.right],
            [100 + 20 * one.top, 100 + 20 * one.bottom],
        )
        pdf.grid(xs, ys).text(xs[0] + 3, sum(ys) / 2 + 3, one.text, 7)
    return pdf.write(path.with_suffix(".pdf"))


def register_of(path):
    """With no model, since a column of amounts or dates needs none."""
    [document] = read_document(path)
    figures = Figures(*document[:2])
    marked = find_mentions(figures, [], cell_labels=["金额", "日期"])
    record = Record(document.text, [one.entity for one in marked], blocks=document.blocks)
    for one in describe(record, figures):
        assert one.value and not one.checks, one
        is_sum = one.entity.label == "金额"
        assert one.value.unit == ("CNY" if is_sum else None)
        yield one.value.value if is_sum else str(one.value.value), one.heading, one.row, one.role


@pytest.mark.parametrize("seed", range(12))
def test_a_random_table_gives_its_register_from_every_kind_of_file(seed, tmp_path):
    table = RandomTable(seed)
    for write in (as_word, as_excel, as_html, as_pdf):
        assert [*register_of(write(table, tmp_path / "table"))] == table.register, write.__name__
