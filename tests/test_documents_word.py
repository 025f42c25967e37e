"""Word."""

import pytest

from spacy_mpbcner import MpbcnerWarning
from spacy_mpbcner.documents import read_document

from .document_files import INPUTS, WORD, blocks, paragraph, read, read_cut, run, where, write_docx

STRUCK, HIDDEN, WHITE = "<w:strike/>", "<w:vanish/>", '<w:color w:val="FFFFFF"/>'
RAISED, LOWERED = (f'<w:vertAlign w:val="{way}script"/>' for way in ("super", "sub"))
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'
STYLES = f"""
<w:style w:styleId="old"><w:rPr>{STRUCK}</w:rPr></w:style>
<w:style w:styleId="older"><w:basedOn w:val="old"/></w:style>
<w:style w:styleId="secret"><w:basedOn w:val="secret"/><w:rPr>{HIDDEN}</w:rPr></w:style>
<w:style w:styleId="mark"><w:rPr>{RAISED}</w:rPr></w:style>
<w:style w:styleId="banner"><w:pPr>{NAVY}</w:pPr><w:rPr>{WHITE}</w:rPr></w:style>
<w:style w:styleId="banded"><w:tblStylePr><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr></w:style>
"""


def styled(name, kind="r"):
    return f'<w:{kind}Style w:val="{name}"/>'


def line(tmp_path, *runs):
    """A document of one paragraph. A run is its XML, or its text."""
    content = "".join(one if one.startswith("<") else run(one) for one in runs)
    return write_docx(tmp_path / "a.docx", paragraph(content), styles=STYLES)


def field(code, data="", result=""):
    def mark(kind, inside=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'

    start = mark("begin", f"<w:ffData>{data}</w:ffData>")
    end = mark("separate") + result + mark("end")
    return f"{start}<w:r><w:instrText>{code}</w:instrText></w:r>{end}"


def math(name, **parts):
    inside = "".join(
        f"<m:{part}>{one if one.startswith('<') else f'<m:r><m:t>{one}</m:t></m:r>'}</m:{part}>"
        for part, one in parts.items()
    )
    return f'<m:{name} xmlns:m="urn:2006/math">{inside}</m:{name}>'


def cell(content, marks=""):
    body = content if content.startswith("<") else paragraph(content)
    return f"<w:tc><w:tcPr>{marks}</w:tcPr>{body}</w:tc>"


def table(*rows):
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"


def control(content):
    return f"<w:sdt><w:sdtPr/><w:sdtContent>{content}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize("namespace", [WORD, "http://purl.oclc.org/ooxml/wordprocessingml/main"])
def test_word_reads_as_with_changes_accepted(tmp_path, namespace):
    body = [
        '<w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr>' + run("北京") + control(run("银行")),
        f"{run('价款')}<w:del><w:r><w:delText>100</w:delText><w:br/></w:r></w:del>"
        f"<w:ins>{run('200')}</w:ins><w:moveFrom>{run('元')}</w:moveFrom>"
        f"<w:moveTo>{run('万元')}</w:moveTo>",
        "",
        f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('华信')}",
        f"<w:ruby><w:rt>{run('gōng')}</w:rt><w:rubyBase>{run('公')}</w:rubyBase></w:ruby>"
        f"<w:r><w:instrText>REF a</w:instrText></w:r><w:fldSimple>{run('司')}</w:fldSimple>",
        f"{run('甲')}<w:r><w:br/><w:br/></w:r>{run('乙')}<w:r><w:tab/></w:r>{run('丙')}",
    ]
    content = control("".join(map(paragraph, body)))
    document = read(write_docx(tmp_path / "a.docx", content, namespace))
    assert document.text == "北京银行\n\n价款200万元\n\n华信公司\n\n甲\n乙\t丙"
    assert where(document, "公司") == {"paragraph": 3}


def test_word_tables(tmp_path):
    rows = [
        cell("单位", '<w:vMerge w:val="restart"/>') + cell("金额", '<w:gridSpan w:val="2"/>'),
        "<w:trPr><w:del/></w:trPr>" + cell("删去"),
        cell("单位", "<w:vMerge/>") + cell("") + control(cell(paragraph("一") + paragraph("二"))),
        cell(paragraph("外") + table(cell("内左") + cell("内右"))),
    ]
    document = read(
        write_docx(tmp_path / "a.docx", paragraph("前") + table(*rows) + paragraph("后"))
    )
    assert document.text == "前\n\n单位\t金额\n\n一\n二\n\n外\n\n内左\t内右\n\n后"
    assert where(document, "二") == {"table": 1, "row": 2, "column": 3}
    assert where(document, "内右") == {"table": 2, "row": 1, "column": 2}
    assert where(document, "后") == {"paragraph": 2}


def test_word_text_outside_the_body(tmp_path):
    box = f"<w:txbxContent>{paragraph('盖章')}</w:txbxContent>"
    twice = f"<x:AlternateContent><x:Choice>{box}</x:Choice><x:Fallback>{box}</x:Fallback>"
    marks = '<w:del><w:footnoteReference w:id="2"/></w:del><w:footnoteReference w:id="7"/>'
    body = (
        f'{run("甲")}{twice}</x:AlternateContent>{run("方")}{marks}<w:commentReference w:id="0"/>'
    )
    path = write_docx(
        tmp_path / "a.docx",
        paragraph(body),
        footnotes="".join(
            f'<w:footnote w:id="{key}">{paragraph(text)}</w:footnote>'
            for key, text in [(2, "旧注"), (7, "新注")]
        ),
        comments=f'<w:comment w:id="0">{paragraph("待核")}</w:comment>',
        header=paragraph("合同编号7"),
        footer=paragraph("第 1 页 共 9 页"),
    )
    assert [(text, where(read(path), text)) for text in blocks(path)] == [
        ("甲方", {"paragraph": 1}),
        ("盖章", {"text_box": 1}),
        ("新注", {"footnote": 1}),
        ("待核", {"comment": 1}),
        ("合同编号7", {"header": 1}),
    ]


def test_word_warns_of_what_it_cannot_read(tmp_path):
    def picture(side):
        size = f'<x:spPr><x:xfrm><x:ext cx="{side}" cy="{side}"/></x:xfrm></x:spPr>'
        return paragraph(f"<x:pic><x:blip/>{size}</x:pic>")

    path, text = tmp_path / "a.docx", paragraph("甲")
    assert blocks(write_docx(path, text + picture(1_000_000))) == ["甲"]
    with pytest.warns(MpbcnerWarning, match="pictures, but no text"):
        assert read_document(write_docx(path, picture(1_000_000))) == []
    with pytest.warns(MpbcnerWarning, match="pictures were not read"):
        read(write_docx(path, text + picture(6_000_000)))
    with pytest.warns(MpbcnerWarning, match="1 embedded object"):
        read(write_docx(path, text + paragraph("<x:OLEObject/>")))


def test_the_sample_files():
    paid = "青岚县水利局向远岫机械有限公司支付680万元。"
    for name in "strike.docx", "hidden.docx":
        assert read_cut(INPUTS / name, "in 1 place.*paragraph 1") == paid
    text = read(INPUTS / "superscript.docx").text
    assert text == "青岚县水利局支付工程款860万元，总投资为1.2×10⁴万元。"


@pytest.mark.parametrize(
    "look",
    [
        *(STRUCK, "<w:dstrike/>", HIDDEN, WHITE, styled("older"), styled("secret")),
        '<w:highlight w:val="black"/>',
        NAVY + '<w:color w:val="000080"/>',
    ],
)
def test_what_is_struck_or_does_not_show_is_left_out(tmp_path, look):
    assert read_cut(line(tmp_path, "支付", run("860", look), "680万元")) == "支付680万元"


@pytest.mark.parametrize(
    ("look", "text", "read_as"),
    [
        (HIDDEN, "万元，息", "10020万元"),
        (STRUCK, "9", "10020万元"),
        (STRUCK, "万元，息", "100\t20万元"),
        (WHITE, "9", "100\t20万元"),
    ],
)
def test_figures_join_only_as_the_page_shows(tmp_path, look, text, read_as):
    assert read_cut(line(tmp_path, "100", run(text, look), "20万元")) == read_as


def test_a_paragraphs_style_can_be_turned_off(tmp_path):
    start = f"<w:pPr>{styled('old', 'p')}</w:pPr>"
    kept = run("乙", '<w:strike w:val="0"/>') + run("丙", styled("older"))
    assert read_cut(line(tmp_path, start, "甲", kept)) == "乙丙"


def test_white_text_is_read_where_something_may_lie_behind_it(tmp_path):
    white = paragraph(run("甲", WHITE))
    bodies = [
        paragraph(run("甲", WHITE + NAVY)),
        paragraph(f"<w:pPr>{styled('banner', 'p')}</w:pPr>{run('甲')}"),
        table(cell(white, NAVY)),
        table(cell(white)).replace("<w:tr>", f"<w:tblPr>{styled('banded', 'tbl')}</w:tblPr><w:tr>"),
        paragraph(f"<w:r><w:rPr>{WHITE}</w:rPr><w:txbxContent>{white}</w:txbxContent></w:r>"),
        paragraph('<x:anchor behindDoc="1"/>') + white,
    ]
    for body in bodies:
        assert blocks(write_docx(tmp_path / "a.docx", body, styles=STYLES)) == ["甲"]


def test_what_hangs_on_hidden_text_is_left_out_with_it(tmp_path):
    box = f"<w:txbxContent>{paragraph('底价')}</w:txbxContent>"
    hidden = f'<w:r><w:rPr>{HIDDEN}</w:rPr><w:footnoteReference w:id="2"/>{box}</w:r>'
    shape = f'<x:anchor><x:docPr hidden="1"/>{box}</x:anchor>'
    rows = table("<w:trPr><w:hidden/></w:trPr>" + cell("旧行"), cell(paragraph(run("旧", STRUCK))))
    note = f'<w:footnote w:id="2">{paragraph("旧注")}</w:footnote>'
    body = paragraph(run("甲") + hidden) + paragraph(run("乙") + shape) + rows
    assert read_cut(write_docx(tmp_path / "a.docx", body, footnotes=note), "in 4 ") == "甲\n\n乙"


@pytest.mark.parametrize(
    ("before", "raised", "after", "read_as"),
    [
        ("工程款", "[12]", "860万元", "工程款860万元"),
        ("工程款", "注1", "860万元", "工程款860万元"),
        ("远岫公司", "1,2", "支付", "远岫公司支付"),
        ("支付860", "1", "万元", "支付860万元"),
        ("2023", "①", "860万元", "2023\t860万元"),
        ("2023", "1", "860万元", "2023¹860万元"),
        ("3×10", "-2", "元", "3×10⁻²元"),
        ("500m", "2", "", "500m²"),
        ("支付", "86", "万元", "支付⁸⁶万元"),
        ("支付", "860", "680万元", "支付⁸⁶⁰680万元"),
        ("远岫公司", "待核", "支付", "远岫公司\t待核\t支付"),
        ("21", "st", " May", "21st May"),
        ("", "860", "", "860"),
    ],
)
@pytest.mark.parametrize("look", [RAISED, styled("mark")])
def test_raised_text_joins_no_neighbour(tmp_path, look, before, raised, after, read_as):
    assert read(line(tmp_path, before, run(raised, look), after)).text == read_as


def test_raised_digits_that_are_typed(tmp_path):
    text = "工程款¹²860万元，1.2×10⁴万元，10⁻²，5m³"
    assert read(line(tmp_path, text)).text == text.replace("¹²", "")


def test_a_mark_that_is_raised_at_full_size_joins_no_figure(tmp_path):
    lifted = '<w:position w:val="8"/>'
    assert read(line(tmp_path, "工程款", run("1", lifted), "860万元")).text == "工程款860万元"
    assert read(line(tmp_path, "工程款", run("86", lifted), "万元")).text == "工程款86万元"


@pytest.mark.parametrize("look", ['<w:sz w:val="2"/>', '<w:color w:val="FEFEFE"/>'])
def test_a_speck_or_nearly_white_text_joins_no_figure(tmp_path, look):
    assert read_cut(line(tmp_path, "工程款", run("1", look), "860万元")) == "工程款860万元"


def test_other_small_print(tmp_path):
    by_hand = '<w:position w:val="8"/><w:sz w:val="14"/>'
    assert read(line(tmp_path, "工程款", run("1", by_hand), "860万元")).text == "工程款860万元"
    nudged = run("86", '<w:position w:val="2"/>')
    assert read(line(tmp_path, "工程款", nudged, "0万元")).text == "工程款860万元"
    assert read(line(tmp_path, "P", run("1", LOWERED), "860万元")).text == "P₁860万元"
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    assert read(line(tmp_path, "2023", mark, "860", mark, "万元")).text == "2023\t860万元"


CHOICES = '<w:listEntry w:val="元"/><w:listEntry w:val="万元"/>'


@pytest.mark.parametrize(
    ("content", "read_as"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F07E"/></w:r>', "～"),
        ('<w:r><w:sym w:font="Symbol" w:char="002D"/></w:r>', "−"),
        (run("\uf0b1´", '<w:rFonts w:ascii="Symbol"/>'), "±×"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F052"/></w:r>', "☑"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F028"/></w:r>', "•"),
        (field('SYMBOL 45 \\f "Symbol" \\s 10'), "−"),
        (field("EQ \\F(120,860)"), "\t120/860\t"),
        (math("f", num="120", den="860"), "\t120/860\t"),
        (math("f", num="a+1", den=math("sSup", e="10", sup="4")), "(a+1)/10⁴"),
        (math("rad", deg="", e=math("d", e="x-1")), "√(x-1)"),
        (math("sSubSup", e="x", sub="i", sup="2"), "x_(i)²"),
        (field("FORMDROPDOWN", f'<w:ddList><w:result w:val="1"/>{CHOICES}</w:ddList>'), "万元"),
        (field("FORMDROPDOWN", f"<w:ddList>{CHOICES}</w:ddList>"), "元"),
        (field("FORMDROPDOWN", f"<w:ddList>{CHOICES}</w:ddList>", run("元")), "元"),
        (field("FORMCHECKBOX", '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
        (
            '<w:sdt><w:sdtPr><w:dropDownList w:lastValue="w"><w:listItem w:value="y"/>'
            '<w:listItem w:value="w" w:displayText="万元"/></w:dropDownList></w:sdtPr></w:sdt>',
            "万元",
        ),
        ('<w:r><x:inline><x:f eqn="sum 1"/></x:inline></w:r>', "\t"),
    ],
)
def test_signs_formulas_and_choices_are_read(tmp_path, content, read_as):
    assert read(line(tmp_path, "3", content, "5")).text == f"3{read_as}5"


def test_an_old_formula_that_is_not_read_is_told_of(tmp_path):
    with pytest.warns(MpbcnerWarning, match="1 embedded object"):
        assert read(line(tmp_path, "3", field("EQ \\r(2)"), "5")).text == "3\t5"


def test_cells_that_are_merged_across_come_once(tmp_path):
    marks = ['<w:hMerge w:val="restart"/>', "<w:hMerge/>", '<w:hMerge w:val="continue"/>']
    row = "".join(cell("860万元", mark) for mark in marks) + cell("已付")
    assert blocks(write_docx(tmp_path / "a.docx", table(row))) == ["860万元\t已付"]
