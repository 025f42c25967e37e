"""The grids, headings and list items of Word and Excel files."""

import pytest
import xlsxwriter

from spacy_mpbcner.core.blocks import HEADING, LIST_ITEM, PARAGRAPH

from .document_files import INPUTS, paragraph, read, read_cut, run, write_docx
from .test_documents_word import cell, table

DOWN, COVERED = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"


def across(count):
    return f'<w:gridSpan w:val="{count}"/>'


def grid(path):
    """Each text's table, row and column, then its spans if it has any."""
    text, blocks = read(path)
    return {
        text[one.start : one.end]: (one.table, one.row, one.column)
        + (one.row_span, one.column_span) * (one.row_span * one.column_span > 1)
        for one in blocks
    }


def word_grid(tmp_path, body):
    return grid(write_docx(tmp_path / "a.docx", body))


def write_merged_sheet(path):
    """inputs/merged.xls is LibreOffice's copy."""
    with xlsxwriter.Workbook(path) as book:
        sheet, spread = book.add_worksheet(), book.add_format({"align": "center_across"})
        sheet.merge_range("B2:IV2", "标题")
        sheet.merge_range("B3:B4", "单位")
        sheet.write_row("C3", ["本年", "", "上年", ""], spread)
        sheet.write_row("C4", ["收", "支", "入", "出"])
        sheet.write_row("B6", ["水利局", "", 86])
    return path


def test_merged_and_empty_cells_of_a_sheet_keep_their_places(tmp_path):
    expected = {
        "标题": (1, 1, 1, 1, 5),
        "单位": (1, 2, 1, 2, 1),
        "水利局": (1, 5, 1),
        "86": (1, 5, 3),
    }
    expected |= {"本年": (1, 2, 2, 1, 2), "上年": (1, 2, 4, 1, 2)}
    expected |= {text: (1, 3, column) for column, text in enumerate("收支入出", 2)}
    assert grid(write_merged_sheet(tmp_path / "a.xlsx")) == expected
    assert grid(INPUTS / "merged.xls") == expected


def test_merged_and_empty_cells_of_word_keep_their_places(tmp_path):
    old_style = cell("上年", '<w:hMerge w:val="restart"/>') + cell("", "<w:hMerge/>")
    rows = [
        cell("单位", DOWN) + cell("本年", across(2)) + old_style,
        cell("", COVERED) + cell("收") + cell("") + cell("入"),
        cell("", COVERED) + cell("大格", across(2) + DOWN),
        '<w:trPr><w:gridBefore w:val="1"/></w:trPr>' + cell("", across(2) + COVERED) + cell("86"),
        cell("无主", COVERED),
    ]
    assert word_grid(tmp_path, table(*rows)) == {
        "单位": (1, 0, 0, 3, 1),
        "本年": (1, 0, 1, 1, 2),
        "上年": (1, 0, 3, 1, 2),
        "收": (1, 1, 1),
        "入": (1, 1, 3),
        "大格": (1, 2, 1, 2, 2),
        "86": (1, 3, 3),
        "无主": (1, 4, 0),
    }


@pytest.mark.parametrize(
    ("widths", "figure"), [((2000, 15, 2000), (1, 1, 1)), ((0, 0, 0), (1, 1, 1, 1, 2))]
)
def test_a_border_that_is_slightly_off_makes_no_column(tmp_path, widths, figure):
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    body = table(cell("名称", across(2)) + cell("金额"), cell("甲") + cell("86", across(2)))
    body = body.replace("<w:tbl>", f"<w:tbl><w:tblGrid>{columns}</w:tblGrid>")
    assert word_grid(tmp_path, body)["86"] == figure


def test_a_layout_table_is_read_as_what_it_holds(tmp_path):
    def notice(unit, name, figure):
        return paragraph(unit) + table(cell(name) + cell(table(cell(figure))))

    inside = notice("单位：元", "甲", "5") + notice("单位：万元", "乙", "6")
    page = table(cell("") + cell("公告"), cell(table(cell(inside))) + cell(" "))
    plain = read(write_docx(tmp_path / "b.docx", paragraph("公告") + inside))
    framed = read(write_docx(tmp_path / "a.docx", page))
    assert framed.text == plain.text == "公告\n\n单位：元\n\n甲\t5\n\n单位：万元\n\n乙\t6"
    assert [one._replace(place={}) for one in framed.blocks] == [
        one._replace(place={}) for one in plain.blocks
    ]


def test_a_table_in_a_cell_knows_its_cell(tmp_path):
    inner = paragraph("单位：元") + table(cell("甲") + cell("5"))
    body = table(cell("项目") + cell("泵站"), cell("中标") + cell(inner) + cell("备注"))
    text, blocks = read(write_docx(tmp_path / "a.docx", body))
    assert [(text[one.start : one.end], one.table, one.holder) for one in blocks[2:]] == [
        ("中标", 1, None),
        ("单位：元", 0, (1, 1, 1)),
        ("甲", 2, (1, 1, 1)),
        ("5", 2, (1, 1, 1)),
        ("备注", 1, None),
    ]


def numbered(number, level=0):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ('<w:pStyle w:val="2"/>', (HEADING, 2)),
        ('<w:pStyle w:val="own"/>' + numbered(4), (HEADING, 3)),
        ('<w:pStyle w:val="Title"/>', (HEADING, 0)),
        ('<w:outlineLvl w:val="0"/>', (HEADING, 1)),
        ('<w:pStyle w:val="2"/><w:outlineLvl w:val="9"/>', (PARAGRAPH, 0)),
        (numbered(4, 1), (LIST_ITEM, 2)),
        ('<w:pStyle w:val="bullet"/>', (LIST_ITEM, 1)),
        ('<w:pStyle w:val="bullet"/>' + numbered(0), (PARAGRAPH, 0)),
    ],
)
def test_headings_and_list_items(tmp_path, properties, expected):
    styles = f"""
    <w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>
    <w:style w:styleId="base"><w:pPr><w:outlineLvl w:val="2"/></w:pPr></w:style>
    <w:style w:styleId="own"><w:basedOn w:val="base"/></w:style>
    <w:style w:styleId="bullet"><w:pPr>{numbered(1)}</w:pPr></w:style>
    """
    body = paragraph(f"<w:pPr>{properties}</w:pPr>{run('概况')}")
    [block] = read(write_docx(tmp_path / "a.docx", body, styles=styles)).blocks
    assert (block.kind, block.level) == expected


def test_a_figure_beside_an_empty_cell_stays_in_its_column():
    text, blocks = read(INPUTS / "empty-cells.docx")
    cells = {(one.row, one.column): text[one.start : one.end] for one in blocks if one.table}
    assert [cells.get((2, column)) for column in range(4)] == [
        "青岚县教育局",
        "86.00",
        None,
        "86.00",
    ]


def test_radicals_are_read_as_their_characters():
    assert read(INPUTS / "radicals.docx").text.startswith(
        "2023年6月18日，栖霞岭镇人民政府向澄川水利建设工程有限公司支付白鹭湾灌区改造项目工程款"
    )


def test_hidden_text_does_not_run_into_a_sum():
    assert read_cut(INPUTS / "hidden-text.docx").endswith("有限公司支付工程款1,386.45万元。")
