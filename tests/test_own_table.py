"""The user's table is read as people keep one."""

import re
from datetime import date
from decimal import Decimal

import pytest
import xlsxwriter

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.core.errors import MpbcnerError
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.documents.readers.excel.formats import show_whole
from spacy_mpbcner.register.rows.pairing_documents import answered
from spacy_mpbcner.register.rows.user_table import Answer, UserColumn, UserRow, UserTable
from spacy_mpbcner.workflow.files.table_file import read_answered, read_user_table


@pytest.fixture
def from_csv(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "t.csv").write_text(text, encoding)
        return read_user_table(tmp_path / "t.csv")

    return read


def values(table):
    return [
        (
            row.document,
            *(one.value.value if one.value else one.text for one in row.answers.values()),
        )
        for row in table.rows
    ]


def test_a_workbook_as_people_keep_one(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("说明").write_row(0, 0, ["填表须知", "逐份填写"])
        page = book.add_worksheet("台账")
        cents, day = (book.add_format({"num_format": one}) for one in ("0.00", "m月d日"))
        page.merge_range("A1:F1", "合同台账")
        page.write("F2", "单位：万元")
        for cells, heading in (("A3:A4", "序号"), ("B3:B4", "文件名"), ("F3:F4", "签订\n日期")):
            page.merge_range(cells, heading)
        page.merge_range("C3:E3", "乙方")
        page.write_row("C4", ["名称", "金额", "保证金（元）"])
        page.write_column("A5", [1, 2, None, 3, 4])
        page.merge_range("B5:B6", "甲.pdf")
        page.write_column("C5", ["青岚建设", "云溪监理"])
        page.merge_range("D5:D6", "")
        page.write("D5", 160.594, cents)
        page.write_datetime("F5", date(2023, 5, 12), day)
        page.write_row("B8", ["乙", "同上", "/", 500, 45058])
        page.set_row(7, options={"hidden": True})
        page.write("B9", "还没看.pdf")
        page.merge_range("A10:C10", "合 计")
        page.write("D10", 160.594)
        page.write_row("B11", ["制表：甲", None, "审核：乙"])
    table = read_user_table(tmp_path / "t.xlsx")
    assert table.columns == [
        *(("序号", ""), ("乙方 名称", ""), ("乙方 金额", "万元")),
        *(("乙方 保证金（元）", "元"), ("签订日期", "")),
    ]
    assert table[2:] == ("文件名", 1)
    assert values(table) == [
        ("甲.pdf", 1, "青岚建设", 1605940, "2023-05-12"),
        ("甲.pdf", 2, "云溪监理", 1605940),
        ("乙", 3, "云溪监理", 500, "2023-05-12"),
    ]
    assert [row.typed.get("乙方 金额") for row in table.rows] == ["160.594", None, "/"]
    assert table.rows[2].answers["乙方 保证金（元）"].address == "E8"


def test_merged_cells_that_were_saved_as_csv(from_csv):
    with pytest.warns(UserWarning, match="document above them: 1, from row 3"):
        table = from_csv(
            "合同,项目,乙方,金额\na.pdf,道路,青岚,86万元\n,,云溪,14万元\nb.pdf,无,无,\n", "gbk"
        )
    assert table.columns[-1] == ("金额", "万元")
    assert values(table) == [
        *(("a.pdf", "道路", "青岚", 860000), ("a.pdf", "道路", "云溪", 140000), ("b.pdf",))
    ]


def test_a_total_with_no_name_is_no_row(from_csv):
    table = from_csv("file,金额\na,1.5\nb,2\n,3.5\n")
    assert values(table) == [("a", Decimal("1.5")), ("b", 2)]


@pytest.mark.parametrize(("above", "document"), [("", ""), ("台账\n\n文件,", "文件")])
def test_a_header_alone(from_csv, above, document):
    table = from_csv(f"{above}乙方,金额（万港币）,工期（天）\n")
    columns = [("乙方", ""), ("金额（万港币）", "万港币"), ("工期（天）", "")]
    assert table == (columns, [], document, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("乙方,金额\n青岚,86\n", "No column says which document"),
        ("文件,金额,金额\na,1,2\n", "Two columns are headed 金额"),
        ("文件,乙方\na,青岚\n\n,云溪\n", "Row 4 names no document"),
        (",,\n", "no header"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(from_csv, text, cause):
    with pytest.raises(MpbcnerError, match=rf"t\.csv: .*{cause}"):
        from_csv(text)


@pytest.mark.parametrize(
    ("number", "code", "whole"),
    [
        (160.594, "0.00", "160.594"),
        (1200, "#,##0.00", "1,200.00"),
        (-0.004, "0.00", "-0.004"),
        (0.05126, "0.0%", "5.126%"),
        (1605940, '0!.0,"万"', "1605940"),
        (123, "000000", "000123"),
        (45058, "m/d/yy", "2023/5/12"),
        (45058, "yyyy年m月", "2023/5/12"),
        (45047, "yyyy年m月", "2023年5月"),
        (45058, "yyyy-mm-dd", "2023-05-12"),
    ],
)
def test_what_a_format_hides_is_read(number, code, whole):
    assert show_whole(number, code) == whole


NAMES = [
    "007.html",
    "2023/合同.pdf",
    "2024/合同.pdf",
    "通知.pdf",
    "通知.docx",
    "旧/通知.pdf",
    "v1.2.txt",
]


def naming(*typed):
    rows = [UserRow(one, {"乙方": Answer("青岚")}, number=2) for one in typed]
    return UserTable([UserColumn("乙方")], rows)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("7", "007.html"),
        ("007.HTML", "007.html"),
        ("v1.2", "v1.2.txt"),
        ("2024\\合同", "2024/合同.pdf"),
        ('"D:\\资料\\2023\\合同.pdf"', "2023/合同.pdf"),
        ("通知.pdf", "通知.pdf"),
        ("资料/旧/通知.pdf", "旧/通知.pdf"),
    ],
)
def test_a_row_names_its_document(typed, name):
    [(record, rows)] = answered(
        naming(typed, typed), [Record("文", [], {"file": n}) for n in NAMES]
    )
    assert record.extra["file"] == name and len(rows) == 2


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("合同.pdf", "may be 2023/合同.pdf or 2024/合同.pdf"),
        ("通知", "may be 通知.pdf or 通知.docx"),
        ("007.htm", "row 2: 007.htm (the nearest is 007.html)"),
    ],
)
def test_a_name_that_is_ambiguous_or_unknown(typed, cause):
    with pytest.raises(MpbcnerError, match=re.escape(cause)):
        answered(naming(typed), [Record("文", [], {"file": name}) for name in NAMES])


def test_only_the_named_files_are_read(tmp_path):
    (tmp_path / "a.txt").write_text("青岚", "utf-8")
    (tmp_path / "broken.docx").write_bytes(b"PK\3\4")
    assert [one.text for one, _ in read_answered(naming("a"), [tmp_path])] == ["青岚"]
    with pytest.warns(UserWarning, match="row 2: gone"):
        assert read_answered(naming("a", "gone"), [tmp_path], ReadOptions(skip_bad=True))


@pytest.mark.parametrize(
    "text",
    [
        "文件;乙方;金额（万元）\na;青岚, 云溪;1605.94\n",
        "文件,乙方,金额\n,,万元\na,青岚\t云溪,１６０５．９４\n",
        "文件\t乙方\t金额（万元）\na\t青岚\t1.60594E+03\n",
    ],
)
def test_other_ways_to_save_one_figure(from_csv, text):
    assert [row[-1] for row in values(from_csv(text))] == [16059400]
