"""Web pages, as browsers save them and as web systems export them."""

import base64
import quopri
import socket
from urllib.parse import quote

import pytest

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.documents import limits, read_document

from .document_files import read, read_cut

SENTENCE = "中标人：澄川水利建设工程有限公司，中标金额1,386.45万元。"
NOTICE = f"<h2>中标公告</h2><p>{SENTENCE}</p>"


@pytest.fixture
def page(tmp_path):
    def write(markup, name="a.html"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(markup if isinstance(markup, bytes) else markup.encode())
        return path

    return write


def cells(path):
    text, blocks = read(path)
    return {
        text[one.start : one.end]: (one.table, one.row, one.column, one.row_span, one.column_span)
        for one in blocks
        if one.kind == "cell"
    }


def links(*names, between=""):
    return between.join(f'<a href="/{index}">{name}</a>' for index, name in enumerate(names))


def test_paragraphs_have_their_kinds_and_places(page):
    text, blocks = read(
        page(
            "<title>网站</title><h2>一、 概况</h2>栖霞岭镇\n  人民<b>政府</b> and\n B&amp;C&nbsp;5"
            "<ul><li><p>甲<br>乙<br> <br>丙</ul><script>写('9元')</script><pre>1  2\n3</pre>"
        )
    )
    assert [(text[one.start : one.end], one.kind, one.place["paragraph"]) for one in blocks] == [
        ("一、 概况", "heading", 1),
        ("栖霞岭镇人民政府 and B&C 5", "paragraph", 2),
        ("甲\n乙", "list item", 3),
        ("丙", "list item", 4),
        ("1  2\n3", "paragraph", 5),
    ]


@pytest.mark.parametrize(
    ("encoding", "label", "text"),
    [
        ("gb18030", "gb2312", SENTENCE + "喆𠮷"),
        ("gbk", "", "甲方"),
        ("gbk", "utf-8", SENTENCE),
        ("gbk", "ISO-8859-1", SENTENCE),
        ("utf-8", "gb2312", SENTENCE),
        ("utf-8-sig", "gbk", SENTENCE),
        ("utf-16", "gbk", SENTENCE),
        ("utf-16-le", "", SENTENCE),
        ("big5", "big5", "金額"),
        ("big5", "", "臺北市政府採購網決標公告，決標金額為新台幣320萬元。"),
        ("cp1252", "iso-8859-1", "Café Müller, £500"),
    ],
)
def test_any_encoding(page, encoding, label, text):
    markup = f'<meta charset="{label}"><!--{" x" * 120_000}--><p>{text}</p>'
    assert read(page(markup.encode(encoding))).text == text


def test_a_character_that_a_site_cut_in_half_spoils_only_itself(page):
    path = page(f"<p>{SENTENCE}<p>关于".encode("gbk") + b"\xd5<p>5")
    with pytest.warns(MpbcnerWarning, match="characters are damaged"):
        assert read(path).text == f"{SENTENCE}\n\n关于\ufffd\n\n5"


@pytest.mark.parametrize(
    "unseen",
    [
        "<s>860</s>",
        "<del><b>860</b></del>",
        '<span style="TEXT-DECORATION: line-through">860</span>',
        '<span style="display:none">860</span>',
        "<span hidden>860</span>",
        '<div class="off">860</div>',
        '<span class="wide">860</span>',
        '<span id="on" class="forced">860</span>',
        '<span style="visibility:hidden">860</span>',
        '<div style="height:0;overflow:hidden">860</div>',
        '<span style="opacity:0">860</span>',
        '<span style="font-size:0">860</span>',
        '<span style="font:1px/2 宋体">860</span>',
        "<font color=FFFFFF>860</font>",
        '<span style="background:#036"><span style="color:rgb(0,51,102)">860</span></span>',
        '<span style="position:absolute;left:-9999px">860</span>',
    ],
)
def test_unseen_text_joins_no_figure(page, unseen):
    style = (
        "<style><!-- .off, p:unknown {display:none} #on {display:inline}"
        ".forced {display:none!important} @media (min-width:768px) {.wide {display:none}}"
        " --></style>"
    )
    path = page(f"{style}<div>工程款{unseen}680万元</div>")
    assert read_cut(path, r"in 1 place\(s\), first at paragraph 1") == "工程款680万元"


@pytest.mark.parametrize(
    "markup",
    [
        "<style>#a {display:block} .b {display:none}</style><p id=a class=b>680万元",
        "<style>@media print {p {display:none}} p::after {display:none}</style><p>680万元",
        "<style>@media (max-width:600px) {p {display:none}}</style><p>680万元",
        "<style>body {display:none}</style><p>680万元",
        '<div style="font-size:0"><span style="font-size:14px">680万元</span></div>',
        '<div style="width:5%;overflow:hidden">680万元</div>',
        '<table><td style="height:1px;overflow:hidden">680万元</table>',
        "<table bgcolor=navy><td><font color=white>680万元</table>",
        '<link rel=stylesheet href="site.css"><p class=blue style="color:#fff">680万元',
        '<p style="background:url(a.png);color:#fff">680万元',
        "<html><body></body></html><span>68</span><span>0万元</span>",
    ],
)
def test_what_shows_is_read(page, markup):
    assert read(page(markup)).text == "680万元"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("工程款<sup>1</sup>860万元", "工程款860万元"),
        ('工程款<a style="vertical-align:super">[1]</a>860万元', "工程款860万元"),
        ('款<span style="position:relative;top:-4pt">1</span>860万元', "款860万元"),
        ("10<sup>4</sup>m<sup>2</sup> CO<sub>2</sub>", "10⁴m² CO₂"),
        ("12<img src=a.png>860", "12\t860"),
        ('<p style="display:flex"><span>12</span><span>860</span>', "12\t860"),
        ('3<span style="font-family:Symbol">~</span>5万元', "3～5万元"),
        ("<ruby>澄<rt>chéng</rt></ruby>川", "澄川"),
        (
            "金额<input value=860>万元<input type=hidden value=7><button>打印</button>",
            "金额860万元",
        ),
        ("<input type=radio checked>是<input type=radio>否", "☒是☐否"),
        ("<select><option>元<option selected>万元</select>", "万元"),
    ],
)
def test_a_line_reads_as_it_shows(page, markup, text):
    assert read(page(markup)).text == text


def test_a_table_is_a_grid(page):
    path = page(
        "<table><caption>单位：万元</caption><tfoot><tr><td colspan='2px'>合计<td>98</tfoot>"
        "<tr><th rowspan=2>名称<th colspan=2>金额<tr><th>已整改<th>未整改"
        "<tr><td rowspan=9>望岳<td>&nbsp;<td>86<tr><td>5<td>12</table>"
    )
    assert read(path).text.startswith("单位：万元\n\n名称\t金额")
    assert cells(path) == {
        "名称": (1, 0, 0, 2, 1),
        "金额": (1, 0, 1, 1, 2),
        "已整改": (1, 1, 1, 1, 1),
        "未整改": (1, 1, 2, 1, 1),
        "望岳": (1, 2, 0, 2, 1),
        "86": (1, 2, 2, 1, 1),
        "5": (1, 3, 1, 1, 1),
        "12": (1, 3, 2, 1, 1),
        "合计": (1, 4, 0, 1, 2),
        "98": (1, 4, 2, 1, 1),
    }


def test_hidden_rows_and_columns_move_no_figure(page):
    path = page(
        "<table><col><col style='display:none'><col><tr><td>名称<td>底价<td>金额<td hidden>编号"
        "<tr><td rowspan=2>望岳<td>1<td>86<tr style='display:none'><td>2<td>7"
        "<tr><td>禾田<td>3<td>12</table>"
    )
    assert read_cut(path) == "名称\t金额\n\n望岳\t86\n\n禾田\t12"
    with pytest.warns(MpbcnerWarning):
        assert cells(path)["12"] == (1, 3, 2, 1, 1)


def test_layout_tables_are_looked_through_and_forms_are_not(page):
    lots = "<table><tr><td>标段<td>金额<tr><td>一<td>86</table>"
    form = f"<table><tr><td>采购人<td>青屏县<tr><td>结果<td>{lots}</table>"
    path = page(f"<table><tr><td colspan=2>站名<tr><td>栏目<td><h1>公告</h1>{form}</table>")
    assert {text: at[:3] for text, at in cells(path).items()} == {
        **{"采购人": (1, 0, 0), "青屏县": (1, 0, 1), "结果": (1, 1, 0)},
        **{"标段": (2, 0, 0), "金额": (2, 0, 1), "一": (2, 1, 0), "86": (2, 1, 1)},
    }


@pytest.mark.parametrize(
    "markup",
    [
        "<div><table><th>名称<th>金额<th></table></div><div><table><td>望岳<td>86</table></div>",
        "<style>.t{display:table}.t>div{display:table-row}i{display:table-cell}</style>"
        "<div class=t><div><i>名称</i><i>金额</i></div><div><i>望岳</i><i>86</i></div></div>",
    ],
)
def test_what_shows_as_one_table_is_one(page, markup):
    assert cells(page(markup))["86"] == (1, 1, 1, 1, 1)


@pytest.mark.parametrize(
    "furniture",
    [
        f"<nav>{links('青屏县财政局', '临溪市公共资源交易中心')}</nav>",
        f"<ul><li>{links('首页', '青屏县', '临溪市', '政策法规', between='<li>')}</ul>",
        f"<table><td>{links('首页', '青屏县', '临溪市', '政策法规', between='<td>')}</table>",
        f"<p>当前位置：{links('首页', between=' > ')} > 中标公告</p>",
        f"<p>下一篇：{links('望岳建材有限公司中标92万元')}</p>",
        f"<div><h3>相关公告</h3><p>{links('望岳建材有限公司中标公告')} 2023-05-06</div>",
        f"<div class=sideBar>通知<p>{links('青屏县审计局公告', '禾田公司公告')}</div>",
        "<div id=footer><p>青屏县人民政府<p>地址：青屏县东街1号<p>某ICP备0000号</div>",
        "<div><p>主办单位：青屏县财政局<p>电话：0000-0000<p>版权所有 © 2023</div>",
    ],
)
def test_menus_and_footers_are_left_out(page, furniture):
    assert read(page(f"<div>{NOTICE}</div>{furniture}")).text == f"中标公告\n\n{SENTENCE}"


@pytest.mark.parametrize(
    "content",
    [
        f"<p>中标人：{links('望岳建材有限公司')}<p>采购人：{links('青屏县审计局')}",
        f"<ol><li>{links('望岳建材有限公司', '禾田劳务有限公司', between='<li>')}</ol>",
        "<footer>望岳建材有限公司<br>2023年6月18日</footer>",
        "<div class=links><a href=1.pdf>望岳建材有限公司</a><a href=2.pdf>报价表</a></div>",
        f"<div class=with-sidebar>{links(*['栏目名称很长的菜单'] * 9)}<p>望岳建材有限公司</div>",
        f"<table><td>{links('望岳建材', '单价', '数量', '金额', between='<td>')}<tr><td>1<td>2",
        "<div><p>地址：望岳建材有限公司<p>某ICP备0000号</div>",
        "<p>软件版权所有：望岳建材有限公司，使用期三年。",
    ],
)
def test_content_that_looks_like_them_stays(page, content):
    assert "望岳建材" in read(page(NOTICE + content)).text


def test_a_page_of_links_alone_stays_whole(page):
    assert read(page(f"<nav>{links('青屏县', '临溪市')}</nav>")).text == "青屏县临溪市"


def test_frames_and_styles_come_from_the_pages_own_folder_only(page, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    page(".old {display:none}", "公告_files/site.css")
    page("<link rel=stylesheet href=site.css>款<i class=old>1</i>86万元", "公告_files/正文.html")
    other = page("别的文件", "other.html")
    frames = [quote("./公告_files/正文.html"), "other.html", "公告_files/../other.html"]
    frames += [other.as_uri(), str(other), "https://example.invalid/a.html"]
    path = page("标题" + "".join(f'<iframe src="{one}"></iframe>' for one in frames), "公告.html")
    with pytest.warns(MpbcnerWarning) as caught:
        assert read(path).text == "标题\n\n款86万元"
    assert "in 5 frame(s) was not saved" in str(caught[1].message)


def test_every_sheet_of_a_workbook_that_excel_saved_as_a_page(page):
    for number in 1, 2:
        page(f"<table><td>表{number}<td>86</table>", f"a.files/sheet00{number}.htm")
    listed = "".join(f'<link id="shLink" href="a.files/sheet00{n}.htm">' for n in (1, 2))
    path = page(f'<head>{listed}</head><frameset><frame src="a.files/sheet001.htm">', "a.xls")
    assert read(path).text == "表1\t86\n\n表2\t86"


@pytest.mark.parametrize("end", [b"\r\n", b"  \r\n", b"\t\n"])
@pytest.mark.parametrize("name", ["a.mht", "a.doc"])
def test_a_page_in_one_file(page, name, end):
    def part(kind, place, text):
        head = f"--b\nContent-Type: text/{kind}\nContent-Transfer-Encoding: quoted-printable\n"
        return f"{head}{place}\n\n".encode() + quopri.encodestring(text.encode("gbk")) + b"\n"

    markup = f'<link rel=stylesheet href="../a.css">{NOTICE}<iframe src="cid:f@x"></iframe>'
    content = (
        b"From: <Saved>\nSubject: a\n b\nMIME-Version: 1.0\n"
        + b'Content-Type: multipart/related;\n\tboundary="b"\n\n'
        + part("html", "Content-Location: https://example.invalid/n/1.html", markup)
        + part("css", "Content-Location: https://example.invalid/a.css", "h2 {display:none}")
        + part("html", "Content-ID: <f@x>", "<p>青屏县审计局")
        + b"--b--\n"
    )
    assert read_cut(page(content.replace(b"\n", end), name)) == f"{SENTENCE}\n\n青屏县审计局"


@pytest.mark.parametrize("coding", ["base64", "binary"])
def test_padded_headers_leave_a_page_in_one_file_whole(page, coding):
    body = f"<p>{SENTENCE}“完”\n</p>".encode("utf-16")
    head = (
        f"MIME-Version: 1.0 \nContent-Type: text/html \nContent-Transfer-Encoding: {coding} \n \n"
    )
    body = base64.encodebytes(body).replace(b"\n", b" \n") if coding == "base64" else body
    assert read(page(head.encode() + body, "a.mht")).text == f"{SENTENCE}“完”"


def test_a_page_that_a_script_fills_says_so(page):
    with pytest.warns(MpbcnerWarning, match="If a script fills the page"):
        assert read_document(page("<noscript>请启用脚本</noscript><div id=app></div>")) == []


def test_tags_that_are_never_closed(page):
    assert read(page("<div><font size=2>款" * 900)).text.count("款") == 900


@pytest.mark.parametrize(
    ("markup", "said"),
    [
        ("<div>" * 200_000, "5,000 elements within elements"),
        ("<x>" * 6_000, "5,000 elements within elements"),
        ("<table><td>" * 31, "30 tables within tables"),
        ("<table><td rowspan=0 colspan=1000>" + "<tr>" * 21_000, "merged cells"),
        ("<br>" * 3_000_001, "3,000,000 HTML elements"),
    ],
    ids=range(5),
)
def test_limits(page, markup, said):
    with pytest.raises(MpbcnerError, match=said):
        read_document(page(markup.replace("1000>", "1000>甲")))


@pytest.mark.parametrize(
    "limit", ["MARKUP_BYTES", "STYLE_SHEET_LENGTH", "STYLE_TRIES", "FRAME_DEPTH"]
)
def test_other_limits(page, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(MpbcnerError, match="over the limit of 0 "):
        read_document(page(f"<style>{limit} {{color:red}}</style><iframe srcdoc=甲></iframe>"))
