"""What a file knows of a figure and its text does not show: more digits, or a red font."""

import json
from decimal import Decimal

import pytest
import xlsxwriter
from PIL import Image, ImageDraw

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.documents.packing import packed_keys
from spacy_mpbcner.documents.readers.pages import ocr
from spacy_mpbcner.documents.readers.pages.page import TextLine
from spacy_mpbcner.project.as_corpus import read_input

from .document_files import Pdf, paragraph, run, write_docx
from .helpers import write_jsonl
from .test_register_adding import shown
from .test_register_tables import amounts_in


def write_amounts(path, heading, numbers, code):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["项目", *["设备", "材料", "合计"][: len(numbers)]])
        sheet.write("B1", heading)
        sheet.write_column("B2", numbers, book.add_format({"num_format": code}))
    return path


@pytest.mark.parametrize(
    ("heading", "code", "number", "yuan"),
    [
        ("金额（万元）", "0.0", 12.345, "123450"),
        ("金额（万元）", "#,##0", 1200.5, "12005000"),
        ("金额（万元）", "0.0;(0.0)", -12.345, "-123450"),
        ("金额（万元）", "0.0", -0.04, "-400"),
        ("金额（万元）", "0!.0,", 123456.78, "123456.78"),
        ("金额（万元）", "0!.0,", 300, "300"),
        ("金额（千元）", "#,##0,", 1234567, "1234567"),
        ("金额（亿元）", "General", 12.3456789012, "1234567890.12"),
        ("金额", '0.0"万元"', 12.345, "123450"),
        ("金额", '"¥"0', 86.5, "86.5"),
        ("金额（元）", "0", 1234567.89 - 1234500, "67.89"),
        ("金额（元）", "0.00", 100 / 3, "33.33333333"),
        ("金额（元）", "0.00", 1e-13, "0"),
    ],
)
def test_a_value_is_the_number_that_excel_stores(tmp_path, heading, code, number, yuan):
    found = amounts_in(write_amounts(tmp_path / "a.xlsx", heading, [number] * 2, code))
    assert [(one.yuan, one.checks) for one in found] == [(Decimal(yuan), ())] * 2


def test_a_total_is_checked_against_the_stored_numbers(tmp_path):
    path = write_amounts(tmp_path / "a.xlsx", "金额（元）", [1.4, 2.4, 3.8], "0")
    assert shown(amounts_in(path)) == "1.4 2.4 t3.8"


@pytest.mark.parametrize("attribute", ["x:num", "sdval"])
def test_a_workbook_that_was_saved_as_a_page_keeps_its_numbers(tmp_path, attribute):
    cells = [("12.345", "12.3"), ("-2.04", "<font color=red>2.0</font>"), ("77", "5.0")]
    rows = "".join(f"<tr><td>设备<td {attribute}={number}>{text}" for number, text in cells)
    (path := tmp_path / "a.xls").write_text(f"<table><tr><td>项目<td>金额（万元）{rows}", "utf-8")
    assert shown(amounts_in(path)) == "123450 -20400 50000"


def test_stored_numbers_go_through_json_lines(tmp_path):
    [record] = read_input(write_amounts(tmp_path / "a.xlsx", "金额（万元）", [12.345, 7], "0.0"))
    line = json.loads(json.dumps({"text": record.text, "spans": [], **packed_keys(record)}))
    write_jsonl(path := tmp_path / "a.jsonl", [line])
    assert shown(amounts_in(path)) == "123450 70000"
    line["blocks"]["stored"][0][1] = "1e999999"
    write_jsonl(path, [line])
    with pytest.raises(MpbcnerError, match="blocks"):
        amounts_in(path)


def as_excel(rows, path, red=None):
    with xlsxwriter.Workbook(path := path.with_suffix(".xlsx")) as book:
        sheet, styles = book.add_worksheet(), [None, book.add_format(red or {"font_color": "red"})]
        for y, row in enumerate(rows):
            for x, (text, is_red) in enumerate(row):
                sheet.write(y, x, int(text) if text.isdigit() else text, styles[is_red])
    return path


def as_word(rows, path):
    def cell(text, is_red):
        look = '<w:color w:val="C00000"/>' * is_red
        return f"<w:tc>{paragraph(run(text, look))}</w:tc>"

    table = "".join(f"<w:tr>{''.join(cell(*one) for one in row)}</w:tr>" for row in rows)
    return write_docx(path.with_suffix(".docx"), f"<w:tbl>{table}</w:tbl>")


def as_html(rows, path):
    cells = ("".join(f"<td class={'ab'[red]}>{text}" for text, red in row) for row in rows)
    page = f"<style>.b {{color: #f00}}</style><table><tr>{'<tr>'.join(cells)}</table>"
    (path := path.with_suffix(".html")).write_text(page, "utf-8")
    return path


def as_pdf(rows, path):
    pdf = Pdf().grid([100, 200, 300], range(100, 101 + 20 * len(rows), 20))
    for y, row in enumerate(rows):
        for x, (text, is_red) in enumerate(row):
            pdf.raw(f"{is_red:d} 0 0 rg").text(105 + 100 * x, 114 + 20 * y, text)
    return pdf.write(path.with_suffix(".pdf"))


def ledger(source):
    """What has a * is red."""
    rows = (row.split("→") for row in f"摘要→金额（元）⏎{source}".split("⏎"))
    return [[(text.strip("*"), "*" in text) for text in row] for row in rows]


RED = """
房租→900⏎水费→*80⏎电费→50 | 900 ? 50
房租→900⏎水费→*-80⏎电费→*0 | 900 -80 0
房租→900⏎*2号楼水费→80⏎电费→50 | 900 80 50
房租→*900⏎水费→*80 | 900 80
冲销房租→*900⏎水费→*80 | ? ?
房租→900⏎水费→*80⏎合计→820 | 900 -80 t820
房租→90⏎水费→*800⏎合计→*710 | 90 -800 t-710
房租→900⏎水费→*80⏎合计→980 | 900 ? t980
房租→900⏎水费→80⏎*合计→*980 | 900 80 t980
"""


@pytest.mark.parametrize("case", RED.strip().splitlines())
def test_a_red_figure_may_be_a_reversal(tmp_path, case):
    source, expected = case.split(" | ")
    for write in as_excel, as_word, as_html, as_pdf:
        found = amounts_in(write(ledger(source), tmp_path / "a"))
        assert shown(found) == expected, write.__name__
        assert {check for one in found for check in one.checks} <= {"sign unclear"}


@pytest.mark.parametrize(
    ("red", "expected"),
    [
        ({"num_format": "[Red]0"}, "900 ?"),
        ({"num_format": "0;[Red]0"}, "900 80"),
        ({"num_format": "[Red]0;[Green]0"}, "900 80"),
        ({"font_color": xlsxwriter.color.Color((5, 0))}, "900 ?"),
        ({"font_color": xlsxwriter.color.Color((4, 0))}, "900 80"),
    ],
)
def test_red_from_a_format_or_a_theme(tmp_path, red, expected):
    assert shown(amounts_in(as_excel(ledger("房租→900⏎水费→*80"), tmp_path / "a", red))) == expected


@pytest.mark.parametrize(
    ("ink", "is_red"), [("#d02020", True), ("#202020", False), ("white", False)]
)
def test_red_ink_in_a_scan(ink, is_red):
    picture = Image.new("RGB", (60, 20), "white")
    ImageDraw.Draw(picture).text((2, 2), "80.00", ink, font_size=14)
    assert ocr._is_red(TextLine("80.00", 0, 50, 10, 16), picture) == is_red
