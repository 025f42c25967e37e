"""Word and Excel in their other formats: .doc, .wps, RTF, XML, text, and files within a .docx."""

import shutil
import warnings
import zipfile

import pytest

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.documents import is_document, limits, read_document

from .document_files import (
    INPUTS,
    OFFICE,
    links,
    paragraph,
    read,
    read_cut,
    run,
    write_docx,
    write_zip,
)

WORD_2003 = 'xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml" xmlns:aml="urn:aml"'
SPREADSHEET = "urn:schemas-microsoft-com:office:spreadsheet"


def grid(path):
    with warnings.catch_warnings(action="ignore"):
        text, blocks = read(path)
    cells = (one for one in blocks if one.kind == "cell")
    return {text[c.start : c.end]: (c.row, c.column, c.row_span, c.column_span) for c in cells}


def rtf(tmp_path, body):
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 \'cb\'ce;}{\f2\fcharset2 Symbol;}}"
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue99;}"
    start = r"{\rtf1\ansi\ansicpg936\deff0" + fonts + colours + r"{\info{\title 9}}"
    (tmp_path / "a.rtf").write_bytes(f"{start}{body}}}".encode("gbk"))
    return tmp_path / "a.rtf"


@pytest.mark.parametrize(
    ("source", "name"),
    [("doc", "a.doc"), ("doc", "a.wps"), ("rtf", "a.rtf"), ("rtf", "a.doc")],
)
def test_a_revised_document_as_libreoffice_saves_it(tmp_path, source, name):
    path = shutil.copy(INPUTS / f"revised.{source}", tmp_path / name)
    assert read_cut(path, r"in 4 place\(s\), first at paragraph 2").split("\n\n") == [
        "2023年6月18日，栖霞岭镇人民政府向澄川水利建设工程有限公司支付工程款1,386.45万元。",
        *("删除线：680万元", "双删除线：681万元", "隐藏：120万元", "修订：200万元", "白字：45万元"),
        *("注号：工程款860万元，面积10⁴平方米", "脚注：借款5万元", "单位：万元", "单位名称\t金额"),
        *("已整改\t未整改", "望岳建材有限公司\t86.00", "特此通知。", "另有利息3万元。"),
    ]
    cells = grid(path)
    assert [cells[text] for text in ("单位名称", "金额", "86.00")] == [
        (0, 0, 2, 1),
        (0, 1, 1, 2),
        (2, 2, 1, 1),
    ]


def test_what_the_converter_of_old_word_files_drops_is_told(tmp_path):
    content = bytearray((INPUTS / "revised.doc").read_bytes())
    at = content.index("特此".encode("utf-16-le"))
    content[at : at + 2] = b"\x08\0"  # The anchor of a drawing that is not there.
    (tmp_path / "a.doc").write_bytes(content)
    with pytest.warns(MpbcnerWarning) as caught:
        read_document(tmp_path / "a.doc")
    assert "may not have been read whole" in str(caught[0].message)


def test_an_old_workbook_of_wps(tmp_path):
    assert grid(shutil.copy(INPUTS / "sums.xls", tmp_path / "a.et")) == grid(INPUTS / "sums.xls")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("\\f1\\'b9\\'a4\\'b3\r\n\\'cc\\'95\\\\\\'8f@款", "工程昞廆款"),
        (r"Caf\'e9 \uc2\u27454\'bf\'ee{\uc0\u-10174\u-8265}5", "Café 款𠮷5"),
        (r"3{\f2 ~}5 {\field{\*\fldinst SYMBOL 45 \\f Symbol}{\fldrslt}}7", "3～5 −7"),
        (r'{\field{\*\fldinst HYPERLINK "9"}{\fldrslt 甲方}}{\*\unknown 9}', "甲方"),
        (
            r"86{\field{\*\fldinst {\*\formfield{\fftype2\ffres1{\*\ffl 元}{\*\ffl 万元}}}}}",
            "86万元",
        ),
        (r"{\listtext 1.\tab}86{\deleted 0\par}万元", "86万元"),
        (r"款{\fs12\up6 1}860万元", "款860万元"),
        (r"\cbpat2\cf1 86万元\par", "86万元"),
        (
            r"{\header 编号7\par}甲{\shp{\*\shpinst{\sp{\sn a}}{\shptxt 乙}}{\shprslt 乙}}",
            "甲|乙|编号7",
        ),
        (r"12{\pict\bin3 }{}}860", "12\t860"),
    ],
)
def test_rtf_reads_as_it_shows(tmp_path, body, text):
    assert read(rtf(tmp_path, body)).text == text.replace("|", "\n\n")


def test_rtf_tables_nest_and_their_columns_come_from_their_edges(tmp_path):
    inner = r"\pard\intbl\itap2 甲\nestcell 乙\nestcell"
    inner += r"{\*\nesttableprops\trowd\cellx500\cellx900\nestrow}"
    path = rtf(
        tmp_path,
        r"\trowd\cellx1000\cellx2000\cellx3000\pard\intbl 名称\cell 已改\cell 未改\cell\row"
        r"\trowd\trleft1010\cellx2010\cellx3000\pard\intbl 86\cell"
        + inner
        + r"{\nonesttables\par}\pard\intbl\cell\row\pard 完\par",
    )
    assert read(path).text == "名称\t已改\t未改\n\n86\n\n甲\t乙\n\n完"
    assert (grid(path)["86"], grid(path)["乙"]) == ((1, 1, 1, 1), (0, 1, 1, 1))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("{甲", "damaged or incomplete"),
        ("{" * 1_000_000, "5,000 elements within"),
        (r"\itap999999999\par", "30 tables within"),
    ],
    ids=range(3),
)
def test_bad_rtf(tmp_path, body, said):
    with pytest.raises(MpbcnerError, match=said):
        read_document(rtf(tmp_path, body))


def test_word_2003_xml(tmp_path):
    def change(kind, content):
        content = f"<aml:content>{content}</aml:content>"
        return f'<aml:annotation w:type="Word.{kind}">{content}</aml:annotation>'

    def row(first, merge, second, properties=""):
        cells = f"<w:tc><w:tcPr><w:vmerge {merge}/></w:tcPr>{paragraph(first)}</w:tc>"
        return f"<w:tr><w:trPr>{properties}</w:trPr>{cells}<w:tc>{paragraph(second)}</w:tc></w:tr>"

    line = run("款") + change("Deletion", run("3")) + change("Insertion", run("2"))
    line += run("9", '<w:rStyle w:val="off"/>') + run("万元")
    line += f"<w:r><w:footnote>{paragraph('注文')}</w:footnote></w:r>"
    rows = row("甲", 'w:val="restart"', "1") + row("", "", "2")
    rows += row("", "", "3", change("Deletion", ""))
    (path := tmp_path / "a.xml").write_text(
        f'\n<?xml version="1.0" encoding="GB2312"?><w:wordDocument {WORD_2003}><w:styles>'
        '<w:style w:styleId="off"><w:rPr><w:vanish/></w:rPr></w:style></w:styles><w:body>'
        f"{paragraph(line)}<w:tbl>{rows}</w:tbl><w:sectPr><w:hdr>{paragraph('喆字')}</w:hdr>"
        "</w:sectPr></w:body></w:wordDocument>",
        "gbk",
    )
    assert read_cut(path) == "款2万元\n\n甲\t1\n\n2\n\n注文\n\n喆字"
    assert grid(path)["甲"] == (0, 0, 2, 1)
    (other := tmp_path / "b.xml").write_text("<package><a/></package>")
    assert is_document(path) and not is_document(other)


def test_a_docx_as_one_xml_file(tmp_path):
    with zipfile.ZipFile(write_docx(tmp_path / "a.docx", paragraph("甲方"))) as archive:
        parts = "".join(
            f'<p:part p:name="/{name}"><p:xmlData>{archive.read(name).decode()}'
            "</p:xmlData></p:part>"
            for name in archive.namelist()
        )
    root = 'p:package xmlns:p="http://schemas.microsoft.com/office/2006/xmlPackage"'
    (tmp_path / "a.doc").write_text(f"<{root}>{parts}</p:package>", "utf-8")
    assert read(tmp_path / "a.doc").text == "甲方"


def workbook(path, sheets, prolog=""):
    path.write_text(
        f'{prolog}<Workbook xmlns="{SPREADSHEET}" xmlns:ss="{SPREADSHEET}"><Styles>'
        '<Style ss:ID="sum"><NumberFormat ss:Format="Standard"/></Style>'
        '<Style ss:ID="old" ss:Parent="sum"><Font ss:StrikeThrough="1"/></Style>'
        f"</Styles>{sheets}</Workbook>",
        "utf-8",
    )
    return path


def cell(value, kind="String", more=""):
    return f'<Cell {more}><Data ss:Type="{kind}">{value}</Data></Cell>'


def test_excel_2003_xml(tmp_path):
    rows = [
        cell("名称", more='ss:MergeDown="1"')
        + cell("金额", more='ss:MergeAcross="1"')
        + cell("日期"),
        cell("已改", more='ss:Index="2"') + cell("未改"),
        cell("甲<S>乙</S><Sup>1</Sup>")
        + cell(9, "Number", 'ss:StyleID="old"')
        + cell(-1250.5, "Number")
        + cell("2023-06-18T00:00:00.000", "DateTime")
        + cell("藏"),
    ]
    columns = '<Column ss:Index="3" ss:StyleID="sum"/><Column ss:Index="5" ss:Hidden="1"/>'
    table = "".join(f"<Row>{row}</Row>" for row in rows) + f'<Row ss:Hidden="1">{cell(7)}</Row>'
    hidden = "<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions>"
    path = workbook(
        tmp_path / "a.xls",
        f'<Worksheet ss:Name="明细"><Table>{columns}{table}</Table></Worksheet>'
        f'<Worksheet ss:Name="底稿"><Table><Row>{cell(8)}</Row></Table>{hidden}</Worksheet>',
    )
    assert read_cut(path, r"in 5 place\(s\), first at sheet 明细, cell A3") == (
        "名称\t金额\t日期\n\n已改\t未改\n\n甲\t-1,250.50\t2023/6/18"
    )
    cells = grid(path)
    assert (cells["名称"], cells["金额"], cells["未改"]) == (
        (0, 0, 2, 1),
        (0, 1, 1, 2),
        (1, 2, 1, 1),
    )


def test_entities_in_office_xml_are_refused(tmp_path):
    sheet = f"<Worksheet><Table><Row>{cell('&e;')}</Row></Table></Worksheet>"
    with pytest.raises(MpbcnerError, match="entities"):
        read_document(workbook(tmp_path / "a.xls", sheet, '<!DOCTYPE a [<!ENTITY e "1">]>'))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('户名\t备注\t金额\r\n="007"\t\t1,250.50\r\n', "gbk"),
        ("户名\t备注\t金额\n007\t\t1,250.50", "utf-16"),
        ('户名,备注,金额\n\t007,,"1,250.50"', "utf-8-sig"),
    ],
)
def test_delimited_text_under_a_workbooks_name(tmp_path, text, encoding):
    (tmp_path / "a.xls").write_bytes(text.encode(encoding))
    cells = grid(tmp_path / "a.xls")
    assert (cells["007"], cells["1,250.50"]) == ((1, 0, 1, 1), (1, 2, 1, 1))


def with_chunk(path, name, content, body="{}"):
    link = f'<w:altChunk xmlns:r="{OFFICE}" r:id="aFChunk"/>'
    with zipfile.ZipFile(write_docx(path, body.format(link))) as archive:
        parts = {one: archive.read(one) for one in archive.namelist()}
    parts |= {"word/_rels/document.xml.rels": links(aFChunk=f"/{name}"), name: content}
    return write_zip(path, parts)


@pytest.mark.parametrize("kind", ["html", "mht", "rtf", "txt", "docx"])
def test_a_chunk_is_read_in_its_place(tmp_path, kind):
    content = {
        "html": "乙<p>丙",
        "mht": "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>乙<p>丙",
        "rtf": rtf(tmp_path, r"乙\par 丙").read_bytes(),
        "txt": "乙\n丙",
        "docx": write_docx(tmp_path / "b.docx", paragraph("乙") + paragraph("丙")).read_bytes(),
    }[kind]
    body = paragraph("甲") + "{}" + paragraph("丁")
    text, blocks = read(with_chunk(tmp_path / "a.docx", f"chunk.{kind}", content, body))
    assert [(text[one.start], one.place["paragraph"]) for one in blocks] == [
        *zip("甲乙丙丁", range(1, 5), strict=True)
    ]
    body = f"<w:tbl><w:tr><w:tc>{paragraph('甲')}</w:tc><w:tc>{{}}</w:tc></w:tr></w:tbl>"
    assert (
        read(with_chunk(tmp_path / "a.docx", f"chunk.{kind}", content, body)).text == "甲\t乙\n丙"
    )


def test_chunks_within_chunks_have_a_limit(tmp_path):
    path = write_docx(tmp_path / "a.docx", paragraph("甲"))
    for _ in range(limits.CHUNK_DEPTH + 1):
        with_chunk(path, "chunk.docx", path.read_bytes())
    with pytest.raises(MpbcnerError, match="5 files within files"):
        read_document(path)


@pytest.mark.parametrize("name", ["revised.doc", "revised.rtf"])
def test_a_large_file_is_refused(monkeypatch, name):
    monkeypatch.setattr(limits, "MARKUP_BYTES", 1)
    with pytest.raises(MpbcnerError, match="over the limit of 1 bytes"):
        read_document(INPUTS / name)
