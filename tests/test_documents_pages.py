"""PDFs and pictures."""

import numpy as np
import pytest
from noto_cjk_sans_otc import FONT_PATH
from PIL import Image, ImageDraw, ImageFont

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.documents import limits, read_document
from spacy_mpbcner.documents.readers.pages import ocr
from spacy_mpbcner.documents.readers.pages.cleaning import lift_seals

from .document_files import Pdf, blocks, read, stand_in_for_ocr, where

# Lines of twenty characters, of which the first is indented by two.
OPENING = ">经审计，该单位将专项资金转入了江苏华"
MIDDLE = "信建设工程集团有限公司，随后又转给南京市"
CLOSING = "玄武区财政局。"
WHOLE = OPENING[1:] + MIDDLE + CLOSING


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.pdf"


@pytest.fixture
def quick_ocr(monkeypatch):
    return stand_in_for_ocr(monkeypatch)


def test_lines_join_and_headings_and_lists_stay_apart(path):
    items = ["（一）收回资金，并且追究有关人员的责任；", "（二）完善制度"]
    names = ["江苏华信建设工程集团有限公司", "苏州园区城市发展投资有限公司"]
    heading = ">一、专项资金管理不严，存在挪用的问题"
    pdf = Pdf().text(160, 150, "审计报告", size=20)
    pdf.lines(200, heading, OPENING, MIDDLE, CLOSING, *items, *names)
    pdf.lines(400, "某某会计师事务所", "二〇二四年三月五", x=220)
    assert blocks(pdf.write(path)) == [
        *("审计报告", heading[1:], WHOLE, *items, *names),
        *("某某会计师事务所", "二〇二四年三月五"),
    ]


@pytest.mark.parametrize("number", ["— {} —", "第 {} 页 共 3 页", "{}", "年度报告 {}"])
def test_a_paragraph_runs_over_pages_past_heads_numbers_and_footnotes(path, number):
    pdf = Pdf()
    for page, lines in enumerate([[">前言。", OPENING], [MIDDLE], [CLOSING, ">结语。"]], 1):
        pdf.text(100, 50, "某省审计厅").text(280, 800, number.format(page)).lines(300, *lines)
        if page == 1:
            pdf.text(100, 700, "注：未经核实。", size=8)
        pdf.page()
    document = read(pdf.write(path))
    assert document.text.split("\n\n") == ["前言。", WHOLE, "注：未经核实。", "结语。"]
    pages = [where(document, text) for text in ("华信", "信建设", "玄武", "注")]
    assert pages == [{"page": page} for page in (1, 2, 3, 1)]


def test_amounts_at_the_edge_of_pages_are_no_running_heads(path):
    pdf = Pdf().text(100, 80, "合计 100.00").text(100, 300, "甲")
    pdf.page().text(100, 80, "合计 250.00").text(100, 300, "乙")
    assert blocks(pdf.write(path)) == ["合计 100.00", "甲", "合计 250.00", "乙"]


def test_a_paragraph_runs_into_the_next_column(path):
    pdf = Pdf().lines(200, *[">前言。"] * 8, OPENING, x=80).lines(200, MIDDLE, CLOSING, x=310)
    assert blocks(pdf.write(path)) == [*["前言。"] * 8, WHOLE]


def test_a_lone_sentence_in_a_narrow_column_is_whole(path):
    assert blocks(Pdf().lines(200, MIDDLE, CLOSING).write(path)) == [MIDDLE + CLOSING]


def test_english_lines_join_with_a_space(path):
    lines = [
        "The audit found that, in May, the Bank of",
        "China had paid for a sub-contract in Nan-",
    ]
    assert read(Pdf().lines(200, *lines, "jing.").write(path)).text == (
        "The audit found that, in May, the Bank of China had paid for a sub-contract in Nanjing."
    )


@pytest.mark.parametrize(("ruled", "by_cell"), [(True, True), (True, False), (False, True)])
def test_cells_are_whole_and_apart(path, ruled, by_cell):
    lines = [(103, 212, "江苏华信建设"), (103, 226, "工程集团"), (183, 212, "1,200.00")]
    lines += [(103, 245, "南京市财政局"), (183, 245, "3,400.00"), (103, 265, "苏州市水务局")]
    lines += [(183, 265, "5,600.00")]
    pdf = Pdf().grid([100, 170, 230], [200, 232, 252, 272]) if ruled else Pdf()
    for line in lines if by_cell else sorted(lines, key=lambda line: line[1]):
        pdf.text(*line)
    assert blocks(pdf.write(path)) == [
        "江苏华信建设工程集团\t1,200.00",
        "南京市财政局\t3,400.00",
        "苏州市水务局\t5,600.00",
    ]


def test_a_border_parts_close_numbers_and_a_wrapped_amount_is_whole(path):
    pdf = Pdf().grid([100, 154, 200], [200, 232])
    pdf.text(132, 212, "1200").text(156, 212, "345,678.").text(186, 226, "90")
    assert blocks(pdf.write(path)) == ["1200\t345,678.90"]


def test_a_cell_runs_over_the_page_under_a_repeated_head(path):
    pdf = Pdf().grid([100, 170, 230], [680, 700, 720]).text(103, 694, "单位").text(183, 694, "金额")
    pdf.text(103, 714, "江苏华信建设").text(183, 714, "1,200.00")
    pdf.page().grid([100, 170, 230], [80, 100, 120]).text(103, 94, "单位").text(183, 94, "金额")
    pdf.text(103, 114, "工程集团")
    assert blocks(pdf.write(path)) == ["单位\t金额", "江苏华信建设工程集团\t1,200.00"]


def test_a_filled_blank_does_not_cut_its_sentence(path):
    pdf = (
        Pdf()
        .text(100, 200, "经协商，甲方向")
        .text(190, 200, "乙方")
        .text(230, 200, "支付给江苏华信")
    )
    pdf.text(100, 216, "公司。").lines(300, OPENING, MIDDLE, CLOSING)
    assert blocks(pdf.write(path))[0] == "经协商，甲方向 乙方 支付给江苏华信公司。"


def test_characters_are_mended(path):
    pdf = Pdf()
    for shift in 0, 0.3, 0.6:
        pdf.text(100 + shift, 200 + shift, "2000").text(122.5 + shift, 200, "年年报")
    pdf.text(100, 300, "甲⽅：⻓江⼈⺠银⾏（𠮷⼾）")
    pdf.text(100, 400, "共").text(113, 400, "1,100").text(141, 400, "元")
    assert blocks(pdf.write(path)) == ["2000年年报", "甲方：长江人民银行（𠮷户）", "共1,100元"]


@pytest.mark.parametrize("turn", ["0 1 -1 0 842 0", "-1 0 0 -1 595 842", "0 -1 1 0 -400 842"])
def test_turned_pages(path, turn):
    assert blocks(Pdf().page(turn).lines(300, OPENING, MIDDLE, CLOSING).write(path)) == [WHOLE]


def test_a_watermark_is_left_out_and_italics_are_not(path):
    pdf = Pdf().lines(200, OPENING).text(150, 300, "内部资料", 40, ".7 .7 -.7 .7")
    pdf.lines(216, MIDDLE).text(100, 232, CLOSING, turn="1 0 .3 1")
    with pytest.warns(MpbcnerWarning, match="on page 1, a watermark "):
        assert blocks(pdf.write(path)) == [WHOLE]


@pytest.mark.parametrize(
    ("paint", "size", "spots"),
    [("0.8 g", 30, [500]), ("/Pale gs 1 0 0 rg", 10, [400, 500, 600]), ("0.7 g", 10, [214])],
)
def test_a_level_watermark_is_large_or_tiled_or_lies_on_the_text(path, paint, size, spots):
    pdf = Pdf().lines(200, OPENING, MIDDLE, CLOSING).raw(f"q {paint}")
    for y in spots:
        pdf.text(150, y, "内部资料", size)
    pdf.raw("Q").write(path, resources="/ExtGState<</Pale<</ca .3>>>>")
    with pytest.warns(MpbcnerWarning, match="a watermark"):
        assert blocks(path) == [WHOLE]


def test_a_grey_note_and_a_pale_title_on_a_dark_band_are_read(path):
    pdf = Pdf().raw("0 0 .4 rg 90 720 200 50 re f .85 g").text(100, 110, "审计报告", 24)
    pdf.raw("0 g").lines(200, OPENING, MIDDLE, CLOSING).raw(".7 g").text(100, 400, "未经核实。")
    assert blocks(pdf.write(path)) == ["审计报告", WHOLE, "未经核实。"]


@pytest.mark.parametrize("blank", ["underline", "underscores", "spaces", "nothing"])
def test_what_is_filled_in_later_is_read_in_its_blank(path, blank):
    pdf = Pdf()
    parts = [(100, "价款为"), (180, "万元，于"), (260, "年"), (290, "月前付清。")]
    for (x, text), gap in zip(parts, (50, 40, 20, 0), strict=True):
        pdf.text(x, 200, text + {"underscores": "_", "spaces": " "}.get(blank, "") * (gap // 5))
        if blank == "underline" and gap:
            pdf.raw(f".5 w {x + 10 * len(text)} 640 m {x + 10 * len(text) + gap} 640 l S")
    pdf.text(100, 230, "完。").text(140, 199, "860.5").text(225, 199, "2023").text(276, 199, "6")
    first, last = blocks(pdf.write(path))
    assert "860.5万元" in first and "2023年6月" in first
    assert ("".join(first.split()), last) == ("价款为860.5万元，于2023年6月前付清。", "完。")


def test_what_was_typed_into_a_form_is_read(path):
    pdf = Pdf().text(100, 200, "甲方：")
    typed = pdf.drawn(0, 4, "华信公司")
    # Object 8 is the content of a second page, here made into the field's look.
    pdf.page().pages[-1] = [typed]
    pdf.annotations = "/Annots[<</Subtype/Widget/F 4/Rect[200 638 260 654]/AP<</N 8 0 R>>>>]"
    content = pdf.write(path).read_bytes().replace(b"5 0 R 7 0 R]/Count 2", b"5 0 R      ]/Count 1")
    form = b"8 0 obj\n<</BBox[0 0 60 16]/Resources<</Font<</F 3 0 R>>>>"
    path.write_bytes(content.replace(b"8 0 obj\n<<", form))
    assert blocks(path) == ["甲方：\t华信公司"]


@pytest.mark.parametrize("stamp", [None, (280, 800, "- 1 -"), (200, 400, "仅供某公司投标使用")])
def test_a_scan_goes_to_ocr_whatever_is_stamped_on_it(path, quick_ocr, stamp):
    pdf = Pdf().picture()
    if stamp:
        pdf.text(*stamp)
    assert read(pdf.write(path)).text == quick_ocr


def test_a_font_that_names_no_characters_goes_to_ocr(path, quick_ocr):
    assert read(Pdf().lines(200, MIDDLE).write(path, mapped=False)).text == quick_ocr


def test_a_report_is_read_with_its_scans_and_a_warning_of_its_pictures(path, quick_ocr):
    pdf = Pdf().text(100, 200, "甲").picture(595, 300).page().picture().page().page()
    with pytest.warns(MpbcnerWarning, match="on pages 1, 4, the pictures "):
        found = blocks(pdf.text(100, 200, "乙").picture(595, 300).write(path))
    assert found == ["甲", quick_ocr, "乙"]


def test_a_scanners_text_is_kept_only_where_ocr_finds_less(path, quick_ocr):
    assert read(Pdf().picture().text(100, 200, "申万", mode=3).write(path)).text == quick_ocr
    document = read(Pdf().picture().text(100, 200, MIDDLE, mode=3).write(path))
    assert where(document, MIDDLE) == {"page": 1, "ocr": True}


@pytest.mark.parametrize("colour", [(205, 60, 70), (60, 70, 200)])
def test_a_seal_is_lifted_and_a_red_title_is_not(colour):
    scan = Image.new("RGB", (900, 900), "white")
    pen, font = ImageDraw.Draw(scan), ImageFont.truetype(FONT_PATH, 76, index=2)
    pen.text((100, 30), "临 溪 市 国 资 文 件", font=font, fill="red")
    pen.text((560, 620), "财政", font=font, fill="black")
    clean = np.array(scan)
    pen.ellipse((520, 560, 780, 780), outline=colour, width=7)
    sealed = np.array(scan)
    assert lift_seals(sealed)
    assert np.abs(sealed.astype(int) - clean).max() < 60  # The rims of the print get paler.
    assert not lift_seals(clean)


def test_a_huge_picture_is_refused(tmp_path, monkeypatch):
    Image.new("1", (14_000, 14_000)).save(tmp_path / "a.png")
    with pytest.raises(MpbcnerError, match="120,000,000 pixels"):
        read_document(tmp_path / "a.png")
    Image.new("1", (20, 20)).save(tmp_path / "a.png")
    monkeypatch.setattr(limits, "PIXELS", 399)
    with pytest.raises(MpbcnerError, match="399 pixels"):
        read_document(tmp_path / "a.png")


@pytest.mark.parametrize(("name", "angle"), [("a.pdf", 91), ("a.png", 179)])
def test_real_ocr_reads_a_turned_and_crooked_scan(tmp_path, monkeypatch, name, angle):
    monkeypatch.setattr(ocr, "_PIXELS", 600_000)
    scan = Image.new("L", (736, 736), "white")
    pen, font = ImageDraw.Draw(scan), ImageFont.truetype(FONT_PATH, 28, index=2)
    lines = [(136, 150, OPENING[1:]), (80, 195, MIDDLE), (80, 240, CLOSING), (340, 660, "- 1 -")]
    lines += [
        (86, 330, "江苏华信建设"),
        (86, 366, "工程集团"),
        (270, 348, "1200"),
        (346, 348, "3400"),
    ]
    for x, y, text in lines:
        pen.text((x, y), text, font=font)
    for left, right in (80, 262), (262, 339), (339, 420):
        pen.rectangle((left, 322, right, 414), outline="black", width=2)
    scan.rotate(angle, Image.Resampling.BICUBIC, fillcolor="white").save(tmp_path / name)
    document = read(tmp_path / name)
    assert document.text == f"{WHOLE}\n\n江苏华信建设工程集团\t1200\t3400"
    assert where(document, "1200") == {"page": 1, "ocr": True}
