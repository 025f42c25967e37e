"""A PDF is read as its pages show it."""

import pypdfium2.raw as pdfium
import pytest

from .document_files import INPUTS, Pdf, blocks, read, read_cut, stand_in_for_ocr, where

PAID = "支付860万元，已结清。"  # From x = 100, its figure runs from 120 to 135.
STATES = "/ExtGState<</Pale<</ca .3>>/Marker<</BM/Multiply>>/Clear<</ca 0>>>>"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.pdf"


def paid():
    return Pdf().text(100, 200, PAID)


def test_the_sample_files():
    assert read(INPUTS / "note.pdf").text == "青岚县水利局支付工程款860万元。"
    text = read_cut(INPUTS / "redacted.pdf")
    assert text == "青岚县水利局向█支付860万元。\n\n青岚县财政局支付680万元。"
    slips = blocks(INPUTS / "slips.pdf")
    assert slips[::4] == ["付款单位：青岚县水利局"] * 3
    assert slips[1::4] == ["收款单位：远岫机械有限公司"] * 3


@pytest.mark.parametrize(
    "cover",
    [
        lambda pdf: pdf.box(120, 200, 15),
        lambda pdf: pdf.box(120, 200, 5),  # The rest would read as 60万元.
        lambda pdf: pdf.box(135, 200, 10),  # And here as 860.
        lambda pdf: pdf.box(120.7, 200, 13.6, "1 0 0 rg"),
        lambda pdf: pdf.picture(15, 13, "120 639", grey="80"),
        lambda pdf: pdf.raw("13 w 120 645 m 135 645 l S"),
    ],
)
def test_a_bar_stands_for_what_it_covers(path, cover):
    assert read_cut(cover(paid()).write(path)) == "支付█元，已结清。"


def test_a_box_that_is_an_annotation_covers_too(path):
    pdf = paid()
    pdf.annotations = "/Annots[<</Subtype/Square/F 4/IC[0 0 0]/Rect[120 638 135 653]>>]"
    assert read_cut(pdf.write(path)) == "支付█元，已结清。"


@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 842 0", "-1 0 0 -1 595 842"])
@pytest.mark.parametrize(("typed", "rise"), [("680", 0), ("68", 0), ("68", 2), ("860", 0)])
def test_what_is_typed_over_a_white_box_takes_its_place(path, turn, typed, rise):
    pdf = Pdf().page(turn).text(100, 200, PAID).text(100, 300, "完。")
    pdf.box(120, 200, 5 * len(typed), "1 g").text(120, 200 - rise, typed)
    text = read_cut(pdf.write(path))
    assert text == f"支付{typed.ljust(3, '0')}万元，已结清。\n\n完。"


def test_a_correction_that_is_drawn_a_character_at_a_time(path):
    pdf = Pdf().text(100, 200, "支付")
    for figure in "860", "680":
        pdf.box(120, 200, 15, "1 g")
        for index, digit in enumerate(figure):
            pdf.text(120 + 5 * index, 200, digit, size=20, turn=".5 0 0 .5")
    assert read_cut(pdf.text(135, 200, "万元").write(path)) == "支付680万元"


def test_a_speck_or_a_mark_at_full_size_joins_no_figure(path):
    pdf = Pdf().text(100, 200, "支付").text(120, 200, "1", size=1).text(120.5, 200, "860万元")
    pdf.text(100, 300, "支付").text(120, 296, "1").text(125, 300, "860万元。")
    assert read_cut(pdf.write(path)).split() == ["支付860万元", "支付860万元。"]


def test_a_correction_under_a_wash_and_on_a_rotated_page(path):
    pdf = paid().box(120, 200, 15, "1 g").text(120, 200, "680")
    pdf.raw("q /Pale gs 1 1 0 rg 0 0 595 842 re f Q").annotations = "/Rotate 90"
    assert read_cut(pdf.write(path, resources=STATES)) == "支付680万元，已结清。"


@pytest.mark.parametrize("paint", ["/Pale gs 0 g", "/Marker gs 1 1 0 rg"])
def test_text_under_a_highlighter_is_read(path, paint):
    assert read(paid().box(100, 200, 90, paint).write(path, resources=STATES)).text == PAID


@pytest.mark.parametrize(
    ("before", "mode", "after"),
    [
        ("1 g", 0, ""),
        ("", 3, ""),
        ("/Clear gs", 0, ""),
        ("/OC /Off BDC", 0, "EMC"),
    ],
)
def test_text_that_leaves_no_mark_joins_no_figure(path, before, mode, after):
    pdf = Pdf().raw(f"q {before}").text(115, 200, "1", mode=mode).raw(f"{after} Q")
    pdf.text(120, 200, "860万元").write(
        path,
        catalog="/OCProperties<</OCGs[7 0 R]/D<</OFF[7 0 R]>>>>",
        resources=STATES + "/Properties<</Off 7 0 R>>",
        more=["<</Type/OCG/Name(old)>>"],
    )
    assert read_cut(path) == "860万元"


def test_text_on_a_fill_is_read_unless_it_has_its_colour(path):
    pdf = Pdf().box(100, 200, 20).raw("1 g").text(100, 200, "金额")
    pdf.box(100, 300, 20).raw("0 g").text(100, 300, "底价")
    assert read_cut(pdf.write(path)) == "金额\n\n█"


def test_text_outside_the_crop_box_is_left_out(path):
    pdf = paid().text(100, 40, "内部：底价520万元").text(265, 300, "合计12345678")
    pdf.annotations = "/CropBox[50 100 300 750]"
    assert read_cut(pdf.write(path)) == f"{PAID}\n\n合计"


def test_a_figure_that_a_clip_cuts_is_left_out_whole(path):
    pdf = Pdf().raw("q 100 0 30 842 re W n").text(100, 200, PAID).raw("Q").text(100, 300, "完。")
    assert read_cut(pdf.write(path)) == "支付\n\n完。"


def test_a_font_that_cannot_be_drawn_loses_only_what_is_under_a_box(path, monkeypatch):
    monkeypatch.setattr(pdfium, "FPDF_RenderPageBitmap", lambda *_: None)
    monkeypatch.setattr(pdfium, "FPDFFont_GetGlyphPath", lambda *_: None)
    assert read_cut(paid().box(120, 200, 15).write(path)) == "支付\t万元，已结清。"


def test_the_text_of_a_scan_is_read_over_it_or_under_it(path, monkeypatch):
    stand_in_for_ocr(monkeypatch)
    for pdf in Pdf().picture().text(100, 200, PAID, mode=3), paid().picture():
        document = read(pdf.write(path))
        assert (document.text, where(document, "860")) == (PAID, {"page": 1, "ocr": True})
        assert read_cut(pdf.box(119, 200, 17).write(path)) == "支付█元，已结清。"


@pytest.mark.parametrize("heights", [[3], [2.2, 4.2]])
def test_struck_text_is_left_out(path, heights):
    pdf = Pdf().text(100, 200, "支付860680万元").text(100, 300, "共12项")
    for height in heights:
        pdf.raw(f".5 w 120 {642 + height} m 135 {642 + height} l S 110 {542 + height} 5 .5 re f")
    assert read_cut(pdf.write(path)) == "支付680万元\n\n共2项"


def test_an_underline_and_a_border_strike_nothing(path):
    pdf = paid().raw(".5 w 120 640.5 m 135 640.5 l S 50 645 m 500 645 l S")
    assert read(pdf.write(path)).text == PAID


@pytest.mark.parametrize(
    ("before", "small", "rise", "gap", "read_as"),
    [
        ("工程款", "[1]", 4, 0, "工程款860万元"),
        ("为×10", "4", 4, 0, "为×10⁴860万元"),
        ("工程款P", "1", -1.5, 0, "工程款P₁860万元"),
        ("工程款", "1", 0, 0, "工程款1860万元"),
        ("工程款", "1", 3, 6, "工程款1860万元"),
    ],
)
def test_small_print_off_the_line(path, before, small, rise, gap, read_as):
    x = 100 + sum(5 if one.isascii() else 10 for one in before) + gap
    pdf = Pdf().text(100, 200, before).text(x, 200 - rise, small, size=6)
    assert read(pdf.text(x + 3 * len(small), 200, "860万元").write(path)).text == read_as


@pytest.mark.parametrize("font", [b"/SymbolMT ", b"/OpenSymbol"])
def test_the_signs_of_the_symbol_font(path, font):
    content = Pdf().text(100, 200, "3\uf07e5万元").write(path).read_bytes()
    path.write_bytes(content.replace(b"/Helvetica", font))
    assert read(path).text == "3～5万元"


def utf16(text):
    return f"<{text.encode('utf-16').hex()}>"


WIDGET = "/Subtype/Widget/Rect[150 638 250 654]"
SUM = f"/FT/Tx/T(sum)/V{utf16('壹佰万元')}"


@pytest.mark.parametrize(
    ("objects", "listed", "read_as"),
    [
        ([f"<<{WIDGET}{SUM}>>"], "7 0 R", "\t壹佰万元"),
        ([f"<<{WIDGET}{SUM}>>"], "", "\t壹佰万元"),
        ([f"<<{WIDGET}/Parent 8 0 R>>", f"<<{SUM}/Kids[7 0 R]>>"], "8 0 R", "\t壹佰万元"),
        (
            [f"<<{WIDGET}{SUM}/AP<</N 8 0 R>>>>", "<</Length 11>>stream\n/Tx BMC EMC\nendstream"],
            "7 0 R",
            "\t壹佰万元",
        ),
        (
            [f"<<{WIDGET}/FT/Ch/Ff 131072/T(unit)/V(w)/Opt[[(y)(1)][(w){utf16('万元')}]]>>"],
            "7 0 R",
            "\t万元",
        ),
        ([f"<<{WIDGET}{SUM}/F 2>>"], "7 0 R", ""),
        ([f"<<{WIDGET}/FT/Btn/T(tick)/V/Off>>"], "7 0 R", ""),
    ],
)
def test_a_field_that_is_not_drawn_has_its_value_read(path, objects, listed, read_as):
    pdf = Pdf().text(100, 200, "金额：").text(100, 300, "完。")
    pdf.annotations = "/Annots[7 0 R]"
    pdf.write(path, catalog=f"/AcroForm<</Fields[{listed}]>>" * bool(listed), more=objects)
    assert blocks(path) == [f"金额：{read_as}", "完。"]


def headed(path, y, *heads, gap=60):
    pdf = Pdf()
    for head, body in zip(heads, "甲乙丙丁戊己", strict=False):
        pdf.text(100, y, head).lines(y + gap, f"{body}。", f"{body}又。", f"{body}再。").page()
    return [text for text in blocks(pdf.write(path)) if not text.endswith("。")]


@pytest.mark.parametrize(
    ("y", "gap", "heads"),
    [
        (50, 16, ["青岚县水利局"] * 3),
        (50, 60, ["付款单位：青岚县水利局"] * 3),
        (85, 60, ["甲方：青岚县水利局"] * 3),
        (50, 60, ["青岚县水利局", "青岚县水利局", "远岫公司", "远岫公司"]),
        (50, 60, ["青岚县水利局", "远岫公司", "青岚县水利局"]),
        (50, 60, ["2023年5月12日", "2023年5月13日"]),
        (50, 60, ["合计860万元"] * 2),
        (50, 16, ["860", "120"]),
    ],
)
def test_what_only_resembles_a_running_head_is_kept(path, y, gap, heads):
    assert headed(path, y, *heads, gap=gap) == heads


@pytest.mark.parametrize(
    "heads",
    [["证券代码：600000"] * 3, ["", *["审计报告"] * 3], ["审计报告", "某省审计厅"] * 3],
)
def test_running_heads_are_dropped(path, heads):
    assert headed(path, 50, *heads) == []
