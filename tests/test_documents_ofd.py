"""OFD, written here as GB/T 33190 describes it."""

import pytest
from PIL import Image

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.documents import limits, read_document

from .document_files import read, read_cut, stand_in_for_ocr, write_zip

WHITE = '<FillColor Value="255 255 255"/>'


def text(x, y, words, more="", inside=""):
    steps = " ".join("2" if one.isascii() else "4" for one in words[:-1])
    code = f'<TextCode X="0" Y="4" DeltaX="{steps}">{words}</TextCode>'
    return f'<TextObject Boundary="{x} {y} 180 5" Size="4" {more}>{inside}{code}</TextObject>'


def shape(data, more="", inside=""):
    data = f"<AbbreviatedData>{data}</AbbreviatedData>"
    return f'<PathObject Boundary="0 0 210 297" {more}>{inside}{data}</PathObject>'


def ofd(tmp_path, *pages, template="", resources="", **files):
    def part(root, content):
        return f'<{root} xmlns="http://www.ofdspec.org/2016">{content}</{root}>'

    def page(objects, before=""):
        return part("Page", f"{before}<Content><Layer>{objects}</Layer></Content>")

    listed = "".join(f'<Page ID="{n}" BaseLoc="Pages/{n}.xml"/>' for n in range(len(pages)))
    common = "<PageArea><PhysicalBox>0 0 210 297</PhysicalBox></PageArea>"
    common += '<PublicRes>Res.xml</PublicRes><TemplatePage ID="t" BaseLoc="Form.xml"/>'
    parts = {
        "OFD.xml": part("OFD", "<DocBody><DocRoot>/Doc_0/Document.xml</DocRoot></DocBody>"),
        "Doc_0/Document.xml": part(
            "D", f"<CommonData>{common}</CommonData><Pages>{listed}</Pages>"
        ),
        "Doc_0/Res.xml": part("Res", f"<List>{resources}</List>"),
        "Doc_0/Form.xml": page(template),
    }
    for number, objects in enumerate(pages):
        parts[f"Doc_0/Pages/{number}.xml"] = page(objects, '<Template TemplateID="t"/>')
    return write_zip(tmp_path / "a.ofd", parts | {f"Doc_0/{k}": v for k, v in files.items()})


def test_lines_join_into_paragraphs_and_keep_their_pages(tmp_path):
    first = "经审计，栖霞岭镇人民政府未按规定办理审批手续，也未取得合法票据，即向澄川水利"
    second = "建设工程有限公司支付1,386.45万元。"
    many = "".join(map(chr, range(0x4E00, 0x4E00 + 300)))
    scaled = (
        '<TextObject Boundary="30 40 99 9" CTM="0.3527 0 0 0.3527 0 0" Size="12">'
        '<TextCode X="0" Y="12" DeltaX="g 2 12 6">青屏\\00205</TextCode></TextObject>'
    )
    lines = "".join(text(30, 60 + n / 5, many[n : n + 30]) for n in range(0, 300, 30))
    found = read(ofd(tmp_path, text(30, 40, first) + text(30, 47, second), scaled + lines))
    assert found.text.split("\n\n")[:2] == [first + second, "青屏 5"]
    assert found.text.replace("\n", "").endswith(many)
    assert [one.place for one in found.blocks[:2]] == [{"page": 1}, {"page": 2}]


def test_a_form_has_its_rules_and_keys_from_a_template(tmp_path):
    rules = [f"M 20 {y} L 170 {y}" for y in (40, 50, 60, 70)]
    rules += [f"M {x} 40 L {x} 70" for x in (20, 70, 120, 170)]
    template = "".join(map(shape, rules)) + text(22, 20, "金额：")
    template += text(22, 42, "名称") + text(72, 42, "已整改") + text(122, 42, "未整改")
    values = text(22, 52, "望岳建材") + text(122, 52, "86.00") + text(34, 20, "98.00元")
    values += text(22, 62, "禾田劳务") + text(72, 62, "12.00")
    words, blocks = read(ofd(tmp_path, values, template=template))
    assert words.startswith("金额：98.00元\n\n")
    cells = {words[one.start : one.end]: (one.row, one.column) for one in blocks}
    assert (cells["未整改"], cells["86.00"], cells["12.00"]) == ((0, 2), (1, 2), (2, 1))


@pytest.mark.parametrize(
    "unseen",
    [
        text(42, 40, "860", 'Visible="false"'),
        text(42, 40, "860", 'Alpha="0"'),
        text(42, 40, "860", inside=WHITE),
        text(42, 40, "860", 'DrawParam="white"'),
        text(42, 40, "860") + shape("M 42 42.6 L 48 42.6", 'LineWidth="0.2"'),
        text(42, 40, "860")
        + shape("M 42 39 L 48 39 L 48 46 L 42 46 C", 'Fill="true" Stroke="false"', WHITE),
    ],
    ids=range(6),
)
def test_unseen_text_joins_no_figure(tmp_path, unseen):
    objects = text(30, 40, "工程款") + unseen + text(48, 40, "680万元")
    path = ofd(tmp_path, objects, resources=f'<DrawParam ID="white">{WHITE}</DrawParam>')
    assert "".join(read_cut(path).split()) == "工程款680万元"


def test_a_page_whose_font_names_no_characters_is_not_read_as_nonsense(tmp_path):
    nonsense = text(30, 40, "\ue001\ue002\ue00386")
    with pytest.warns(MpbcnerWarning, match="on page 2, the text was not read, since its font"):
        assert read(ofd(tmp_path, text(30, 40, "甲方"), nonsense)).text == "甲方"


def test_a_scan_is_read_by_ocr_and_a_picture_never_hides_real_text(tmp_path, monkeypatch):
    seen = stand_in_for_ocr(monkeypatch)
    picture = '<ImageObject Boundary="0 0 210 297" CTM="210 0 0 297 0 0" ResourceID="p"/>'
    Image.new("RGB", (21, 29), "ivory").save(scan := tmp_path / "scan.png")
    resource = '<MultiMedia ID="p"><MediaFile>scan</MediaFile></MultiMedia>'
    pages = picture, picture + text(30, 200, "工程款86万元")
    with pytest.warns(MpbcnerWarning, match="on page 2, a picture"):
        words, blocks = read(ofd(tmp_path, *pages, resources=resource, scan=scan.read_bytes()))
    assert words == f"{seen}\n\n工程款86万元"
    assert (blocks[0].place, blocks[-1].place) == ({"ocr": True, "page": 1}, {"page": 2})


@pytest.mark.parametrize("limit", ["PAGES", "PAGE_CHARACTERS", "PAGE_SHAPES", "OFD_BYTES"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(MpbcnerError, match="over the limit of 1 "):
        read_document(ofd(tmp_path, text(30, 40, "甲方"), ""))


def test_a_shape_that_holds_itself_is_refused(tmp_path):
    itself = '<CompositeObject ResourceID="c"/>'
    unit = f'<CompositeGraphicUnit ID="c"><Content>{itself * 2}</Content></CompositeGraphicUnit>'
    with pytest.raises(MpbcnerError, match="100 elements within elements"):
        read_document(ofd(tmp_path, itself, resources=unit))
