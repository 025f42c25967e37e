"""Excel."""

import struct
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from spacy_mpbcner import MpbcnerWarning
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.documents.readers.excel.formats import show_number, show_text

from .document_files import INPUTS, read, read_cut, where, write_sheet


def write_draft(path):
    """A ledger in which only 甲公司 to 戊公司 show. inputs/draft.xls is LibreOffice's copy."""
    with xlsxwriter.Workbook(path) as book:
        sheet, style = book.add_worksheet("付款"), book.add_format
        struck, raised = style({"font_strikeout": True}), style({"font_script": 1})
        sheet.write_row("A1", ["甲公司", "隐藏的列"])
        sheet.write("C1", -1200, style({"num_format": '#,##0"元";\\(#,##0"元"\\)'}))
        sheet.set_column("B:B", None, None, {"hidden": True})
        sheet.write("A2", "筛掉的行")
        sheet.write_comment("A2", "它的批注")
        sheet.merge_range("A3:A4", "乙公司", style())
        sheet.write("A4", "合并之下")
        sheet.write("C4", "1250.5", style({"num_format": '@"万元"'}))
        for row in 1, 2:
            sheet.set_row(row, None, None, {"hidden": True})
        sheet.write_rich_string("A5", "丙公司", struck, "860", "680万元")
        sheet.write("C5", 860, struck)
        sheet.write_rich_string("A6", "丁公司", raised, "1", "860万元")
        sheet.write("C6", "白字", style({"font_color": "white"}))
        sheet.write("A7", "戊公司", style({"font_color": "white", "bg_color": "navy"}))
        sheet.write_row("C7", [860, "格式所藏"], style({"num_format": ";;;"}))
        for name, hide in ("底稿", "hide"), ("旧稿", "very_hidden"):
            other = book.add_worksheet(name)
            other.write("A1", name)
            getattr(other, hide)()
    return path


@pytest.mark.parametrize("options", [{}, {"date_1904": True}, {"constant_memory": True}])
def test_every_sheet_is_read_as_it_is_shown(tmp_path, options):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", options) as book:
        sheet = book.add_worksheet("明细")
        sheet.merge_range("B2:D2", "往来款台账")
        sheet.write_row("B4", ["甲公司\r\n\r\n南京分公司", 860, None, 0.1 + 0.2, True])
        sheet.write_datetime("B5", date(2023, 5, 6), book.add_format({"num_format": 57}))
        sheet.write_formula("C5", "=C4*2", book.add_format({"num_format": 4}), 1720)
        sheet.write_comment("C5", "待核")
        sheet.insert_textbox("H1", "说明")
        other = book.add_worksheet("底稿")
        other.write("A1", "首")
        other.write("XFD1048576", "末")
    document = read(tmp_path / "a.xlsx")
    assert document.text.split("\n\n") == [
        "往来款台账",
        "甲公司\n南京分公司\t860\t0.3\tTRUE",
        "2023年5月\t1,720.00",
        *("待核", "说明", "首", "末"),
    ]
    assert where(document, "0.3") == {"sheet": "明细", "cell": "E4"}
    assert where(document, "待核") == {"sheet": "明细", "comment": "C5"}
    assert where(document, "末") == {"sheet": "底稿", "cell": "XFD1048576"}


def test_a_sheet_from_another_program(tmp_path):
    rows = (
        '<row r="3"><c r="B3" t="inlineStr"><is><r><t>北京</t></r><r><t>银行</t></r>'
        '<rPh><t>bei</t></rPh></is></c><c/><c t="e"><v>#N/A</v></c></row>'
        '<row><c><f>1+1</f><v/></c><c t="str"><f>""</f><v/></c><c><v>7</v></c></row>'
    )
    with pytest.warns(
        MpbcnerWarning, match=r"1 formula\(s\) have no stored result, first at 表!A4"
    ):
        document = read(write_sheet(tmp_path / "a.xlsx", rows))
    assert document.text == "北京银行\t#N/A\n\n7"
    assert [where(document, text)["cell"] for text in ("#", "7")] == ["D3", "C4"]


def test_an_old_workbook():
    document = read(Path(__file__).with_name("document_ledger.xls"))
    assert document.text == "单位\t金额\t日期\n\n甲公司\t860\t5/6/2023"
    assert where(document, "860") == {"sheet": "明细", "cell": "C3"}


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (100.1 - 100, "General", "0.1"),
        (-1234567890123.45, "", "-1234567890123.45"),
        (3.2e17, "", "320000000000000000"),
        (1e-12, "", "1E-12"),
        (1 / 3, "# ?/?", "0.333333333"),
        (2.675, "0.00_ ", "2.68"),
        (0.125, "0.0%", "12.5%"),
        (-0.001, "0.00", "0.00"),
        (5, "#.##", "5"),
        (7, "000000", "000007"),
        (1250.5, '#,##0.00"万元"', "1,250.50万元"),
        (1250.5, 'G/通用格式"元"', "1250.5元"),
        (12505000, '0\\.0,"万元"', "1250.5万元"),
        (12505000, "0!.0000", "1250.5000"),
        (1234567, "#,##0,", "1,235"),
        (-1250, "[$¥-804]#,##0.00", "-¥1,250.00"),
        (-1250, "#,##0_);[Red]\\(#,##0\\)", "-1,250"),
        (-1250, '0"（万元）";[Red]0"（万元）"', "-1250（万元）"),
        (-1250, '0;"（"0"）万元"', "-1250万元"),
        (-1250, '"¥"0;"¥"\\-0', "-¥1250"),
        (-1250, "0;0-", "-1250"),
        (-1250, '"盈利"0;"亏损"0', "亏损-1250"),
        (1250, '"▲"0;"▼"0', "1250"),
        (1250, '"HT-"0', "HT-1250"),
        (-1250, "0.00;@", "-1250.00"),
        (9999, '[>=10000]0!.0,"万元";0"元"', "9999元"),
        (-20000, '[>=10000]0!.0,"万元";0"元"', "-20000元"),
        (-20000, '[>=10000]0!.0,"万元";[<=-10000]-0!.0,"万元";0"元"', "-2.0万元"),
        (3e8, '[>=1E8]0!.00,,"亿元";[>=10000]0!.0,"万元";0"元"', "3.00亿元"),
        (5, '[=1]"是";[=0]"否"', "5"),
        (12500, '0.00E+00"万元"', "12500万元"),
        (1.5, '# ?/4"万元"', "1.5万元"),
        (860, "[$$-zh-HK]0", "HKD860"),
        (860, "[$$-409]0", "$860"),
        (860, "0 [$EUR]", "860 EUR"),
        (45052, 'e"年"m"月"d"日"', "2023年5月6日"),
        (45052, "e-mm-dd", "2023-05-06"),
        (45052, '[$-404]gge"年"m"月"', "2023年5月"),
        (45052, '[$-404]"中華民國"e"年"', "2023年"),
        (0.5, "h:mm:ss.00", "12:00:00"),
        (-1250, "#,##0;[Red]#,##0", "-1,250"),
        (0, '_ * #,##0.00_ ;_ * \\-#,##0.00_ ;_ * "-"??_ ;_ @_ ', "-"),
        (1250, ";;;", ""),
        (20230506, "0000-00-00", "2023-05-06"),
        (45052, '[$-804]yyyy"年"m"月"d"日" aaaa;@', "2023年5月6日 星期六"),
        (45052.5 + 5 / 1440, "yyyy\\-mm\\-dd hh:mm:ss", "2023-05-06 12:05:00"),
        (45052, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2023年5月6日"),
        (45052.75, "d-mmm h:mm AM/PM", "6-May 6:00 PM"),
        (1.5, "[h]:mm", "36:00"),
        (20230506, "yyyy/m/d", "20230506"),
    ],
)
def test_number_formats(number, code, shown):
    assert show_number(number, code) == shown


def test_text_formats():
    codes = ['@"万元"', '0;0;0;"约"@', '0.00"万元"', "0;@", ";;;", ""]
    assert [show_text("86", code) for code in codes] == ["86万元", "约86", "86", "86", "", "86"]


def test_the_sample_files():
    rows = read_cut(INPUTS / "formats.xlsx", "in 1 place.*B11").split("\n\n")[1:]
    assert [row.partition("\t")[2] for row in rows] == [
        *("1,250.50万元", "-1,200.00元", "-¥1,200.00", "12.3万元", "123456.78元整", "-86,000.00"),
        *("86,000.00", "86000", "-5,000.00元", "", "AUD12,345.60", "JPY500,000"),
    ]
    text = read_cut(INPUTS / "hidden.xlsx", "in 3 place.*A2")
    assert text == "青岚县水利局向远岫机械有限公司支付680万元。"
    with pytest.warns(MpbcnerWarning, match="1 formula.* no stored result, first at Sheet1!B1"):
        assert read(INPUTS / "uncalculated.xlsx").text == "860\n\n1250.5万元\n\n¥1,251"


@pytest.mark.parametrize("is_old", [False, True])
def test_what_a_sheet_does_not_show_is_left_out(tmp_path, is_old):
    path = INPUTS / "draft.xls" if is_old else write_draft(tmp_path / "a.xlsx")
    # An .xls has its comments unread in any case.
    assert read_cut(path, f"in {11 - is_old} place.*sheet 付款, cell B1").split("\n\n") == [
        *("甲公司\t-1,200元", "乙公司", "1250.5万元", "丙公司680万元", "丁公司860万元", "戊公司")
    ]


def test_white_text_in_several_fonts_is_left_out(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet, white = book.add_worksheet(), book.add_format({"font_color": "#FEFEFE"})
        latin = book.add_format({"font_color": "white", "font_name": "Cambria"})
        sheet.write_rich_string("A1", white, "底价", latin, "97", white, "万元", white)
        sheet.write("B1", "甲公司")
    assert read_cut(tmp_path / "a.xlsx") == "甲公司"


def test_an_old_workbook_whose_formulas_were_never_calculated(tmp_path):
    """sums.xls is LibreOffice's, of 860元, =A1*2 and =A1-860. Apache POI stores 0 for both."""
    assert read(INPUTS / "sums.xls").text == "860元\t1720元\t0元"
    content = (INPUTS / "sums.xls").read_bytes().replace(struct.pack("<d", 1720), bytes(8))
    (tmp_path / "a.xls").write_bytes(content)
    with pytest.warns(MpbcnerWarning, match=r"2 formula\(s\) have no stored result.*!B1"):
        assert read(tmp_path / "a.xls").text == "860元"


def test_white_text_is_read_where_a_table_may_fill_its_cell(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        head = {"header": "金额", "header_format": book.add_format({"font_color": "white"})}
        book.add_worksheet().add_table("A1:A2", {"columns": [head], "data": [[860]]})
    assert read(tmp_path / "a.xlsx").text == "金额\n\n860"


def test_a_zero_that_excel_calculated_is_read(tmp_path):
    rows = "<row><c><f>1-1</f><v>0</v></c></row>"
    path = write_sheet(tmp_path / "a.xlsx", rows, settings='<calcPr calcId="191029"/>')
    assert read(path).text == "0"


def filtered(path, *rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        sheet.set_row(1, None, None, {"hidden": True})
    return path


@pytest.mark.parametrize("labelled", [False, True])
def test_a_hidden_row_is_no_text_of_a_table(tmp_path, labelled):
    path = filtered(tmp_path / "a.xlsx", ["text"], ["旧的一句。"], ["新的一句。"])
    with pytest.warns(MpbcnerWarning, match="hidden .* cell A2") as caught:
        records = list(read_corpus(path, ReadOptions(labelled=labelled)))
    assert [record.text for record in records] == ["新的一句。"]
    assert len(caught) == 1


def test_a_filter_takes_no_token_out_of_a_labelled_sentence(tmp_path):
    path = filtered(tmp_path / "a.xlsx", ["北", "B-LOC"], ["京", "I-LOC"], ["好", "O"])
    [record] = read_corpus(path, ReadOptions())
    assert (record.text, record.entities[0][:3]) == ("北京好", (0, 2, "LOC"))


def test_the_record_tells_of_what_was_left_out(tmp_path):
    with pytest.warns(MpbcnerWarning) as caught:
        [record] = read_corpus(write_draft(tmp_path / "a.xlsx"), ReadOptions(labelled=False))
    [warning], [reason] = caught, record.extra["unread"]
    assert reason.startswith("hidden or struck-out") and reason in str(warning.message)
