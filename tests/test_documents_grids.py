"""The tables of PDFs come out as grids, and nothing else does."""

import random
from collections import Counter, defaultdict

import pytest

from spacy_mpbcner.core.blocks import CELL, HEADING

from .document_files import INPUTS, Pdf, blocks, read, read_cut, where

LONG = "江苏华信建设工程集团有限公司"
HEAD = ["单位", "已付", "未付"]
PROSE = "经审计，该单位将专项资金转入了江苏华信建设工程集团有限公司。"
STYLES = ["all rules", "rules between rows", "rules between columns", "three lines", "no rules"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.pdf"


def grids(path):
    """Each table's rows. A merged cell's other places hold < or ^."""
    document, tables = read(path), defaultdict(dict)
    for one in document.blocks:
        for down in range(one.row_span) if one.kind == CELL else ():
            for across in range(one.column_span):
                text = "^" if down else "<" if across else document.text[one.start : one.end]
                tables[one.table][one.row + down, one.column + across] = text
    return [
        [
            [cells.get((row, column), "") for column in range(1 + max(at[1] for at in cells))]
            for row in range(1 + max(cells)[0])
        ]
        for cells in tables.values()
    ]


def rule(pdf, left, top, right, bottom):
    return pdf.raw(f"{left} {842 - top} m {right} {842 - bottom} l S")


def draw(pdf, rows, style, top=200, centred=False, by_line=False):
    """Cells are eight characters wide. Figures are set right."""
    xs, ys, lines = [100 + 92 * index for index in range(len(rows[0]) + 1)], [top], []
    for row in rows:
        wrapped = [[one] if one.isascii() else [one[:8], one[8:16], one[16:]] for one in row]
        wrapped = [[text for text in cell if text] for cell in wrapped]
        height = max(map(len, wrapped))
        for x, cell in zip(xs, wrapped, strict=False):
            for index, text in enumerate(cell):
                y = ys[-1] + 13 + 13 * (index + centred * (height - len(cell)) / 2)
                lines.append((x + 86 - 5 * len(text) if text.isascii() else x + 6, y, text))
        ys.append(ys[-1] + 13 * height + 6)
    for line in sorted(lines, key=lambda line: line[1]) if by_line else lines:
        pdf.text(*line)
    level = {"all rules": ys, "rules between rows": ys, "no rules": []}
    for y in level.get(style, [*ys[:2], ys[-1]]):
        rule(pdf, xs[0], y, xs[-1], y)
    for x in xs if style in ("all rules", "rules between columns") else ():
        rule(pdf, x, top, x, ys[-1])
    return pdf


def random_rows(chance, count):
    def figure():
        return f"{chance.randrange(10**8) / 100:,.2f}"

    names = [LONG, "南京市财政局", "苏州园区城市发展投资与基础设施建设公司", "水务局"]
    sums = (
        chance.choice([[figure(), ""], ["", figure()], [figure(), figure()]]) for _ in range(count)
    )
    return [[chance.choice(names), *own] for own in sums]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(8))
def test_a_random_table_comes_back_over_a_pages_end(path, style, seed):
    chance = random.Random(seed)
    rows = random_rows(chance, 9)
    looks = {"centred": bool(seed % 2), "by_line": seed % 4 > 1}
    cut, repeated = chance.randrange(2, 8), [HEAD] * (seed > 3)
    pdf = Pdf().text(100, 400, PROSE).text(320, 420, "单位：万元").text(280, 800, "- 1 -")
    draw(pdf, [HEAD, *rows[:cut]], style, 426, **looks).page().text(280, 800, "- 2 -")
    draw(pdf, [*repeated, *rows[cut:]], style, 80, **looks).text(100, 480, PROSE)
    assert grids(pdf.write(path)) == [[HEAD, *rows]]
    assert blocks(path)[:2] + blocks(path)[-1:] == [PROSE, "单位：万元", PROSE]


@pytest.mark.parametrize("style", STYLES)
def test_a_row_that_the_pages_end_cuts_is_whole(path, style):
    rows = [HEAD, ["水务局", "1.00", "2.00"], [LONG[:8], "3.00", ""]]
    rest = [[LONG[8:], "", ""], ["财政局", "5.00", "6.00"]]
    draw(draw(Pdf(), rows, style, 700).page(), rest, style, 80).write(path)
    assert grids(path) == [[*rows[:2], [LONG, "3.00", ""], rest[1]]]
    assert where(read(path), LONG[8:]) == {"page": 2}


@pytest.mark.parametrize("style", ["all rules", "three lines"])
def test_a_table_with_another_header_on_the_next_page_is_another(path, style):
    first = [HEAD, ["水务局", "1.00", "2.00"]]
    second = [["项目", "预算", "决算"], ["灌区", "3.00", "4.00"]]
    pdf = draw(draw(Pdf(), first, style, 700).page(), second, style, 80)
    assert grids(pdf.write(path)) == [first, second]


@pytest.mark.parametrize("style", ["all rules", "three lines"])
def test_facing_pages_have_other_margins(path, style):
    rows = [HEAD, ["水务局", "1.00", "2.00"], ["财政局", "3.00", "4.00"]]
    draw(draw(Pdf(), rows, style, 700).page("1 0 0 1 60 0"), rows, style, 80).write(path)
    assert grids(path) == [rows + rows[1:]]


def test_a_table_goes_on_under_a_line_that_says_so(path):
    pdf = draw(Pdf(), [HEAD, ["水务局", "1.00", "2.00"]], "all rules", 700).page()
    draw(pdf.text(100, 70, "续表"), [HEAD, ["财政局", "3.00", ""]], "all rules", 80)
    assert grids(pdf.write(path)) == [[HEAD, ["水务局", "1.00", "2.00"], ["财政局", "3.00", ""]]]


def test_the_sample_files_keep_their_empty_and_merged_cells():
    assert grids(INPUTS / "empty-cells.pdf")[0][2] == ["青岚县教育局", "86.00", "", "86.00"]
    assert grids(INPUTS / "merged-cell.pdf")[0][2] == ["^", "禾田劳务有限公司", "5,600.00元"]


@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_header_of_two_rows(path, is_ruled):
    pdf = Pdf().text(120, 224, "项目").text(240, 214, "期末余额").text(210, 234, "原值")
    pdf.text(280, 234, "准备")
    for y, row in (254, ("房屋", "120.00", "5.00")), (274, ("设备", "86.00", "3.00")):
        pdf.text(120, y, row[0]).text(205, y, row[1]).text(280, y, row[2])
    for y in (200, 240, 280, *[260] * is_ruled):
        rule(pdf, 100, y, 330, y)
    if is_ruled:
        rule(rule(pdf, 190, 220, 330, 220), 260, 220, 260, 280).grid([100, 190, 330], [200, 280])
    assert grids(pdf.write(path))[0][:3] == [
        ["项目", "期末余额", "<"],
        ["^", "原值", "准备"],
        ["房屋", "120.00", "5.00"],
    ]


def test_a_cell_that_is_merged_down_goes_on_over_the_page(path):
    pdf = Pdf().grid([100, 200, 300], [700, 740]).text(105, 724, "水务局")
    rule(pdf, 200, 720, 300, 720).text(205, 714, "1.00").text(205, 734, "2.00")
    pdf.page().grid([100, 200, 300], [80, 100]).text(205, 94, "3.00")
    assert grids(pdf.write(path)) == [[["水务局", "1.00"], ["^", "2.00"], ["^", "3.00"]]]


@pytest.mark.parametrize("corner", ["单位", ""])
def test_figures_set_right_belong_to_the_heading_on_their_left(path, corner):
    rows = [[corner, *HEAD[1:]], ["水务局", "1.00", "2.00"], ["财政局", "3.00", "4.00"]]
    assert grids(draw(Pdf(), rows, "no rules").write(path)) == [rows]


def test_rows_with_only_a_name_stay_rows(path):
    rows = [
        HEAD,
        ["一、往来", "", ""],
        [LONG, "1.00", ""],
        ["应收票据", "", ""],
        ["合计", "1.00", "0"],
    ]
    for centred in True, False:
        assert grids(draw(Pdf(), rows, "three lines", centred=centred).write(path)) == [rows]


def test_the_space_that_word_puts_after_a_cell_joins_nothing(path):
    pdf = Pdf()
    for y in 200, 216, 232:
        pdf.text(100, y, f"{y}.00 ").text(142, y, "水务局 ")
    assert grids(pdf.write(path)) == [[[f"{y}.00", "水务局"] for y in (200, 216, 232)]]


def test_cells_with_no_padding_are_apart(path):
    rows = [["区域", "金额"], ["塘沽汉沽", "2,584.32"], ["武清", "2,754.86"]]
    pdf = Pdf()
    for y, (name, figure) in zip((200, 216, 232), rows, strict=True):
        pdf.text(100, y, name).text(141.5, y, figure)
    assert grids(pdf.write(path)) == [rows]


@pytest.mark.parametrize("gap", [2, 3, 5])
def test_figures_that_nearly_touch_are_apart(path, gap):
    rows = [["卫生局", "12", "340万元"], ["水务局", "7", "86万元"]]
    pdf = Pdf()
    for y, (name, count, amount) in zip((200, 216), rows, strict=True):
        pdf.text(100, y, name).text(180 - 5 * len(count), y, count).text(180 + gap, y, amount)
    assert grids(pdf.write(path)) == [rows]


def test_letter_spacing_parts_no_figure(path):
    pdf = Pdf().raw("2.5 Tc").text(100, 200, "共12340").text(100, 300, "86元")
    assert blocks(pdf.write(path)) == ["共12340", "86元"]


def test_a_name_that_wraps_early_before_a_long_code_is_whole(path):
    pdf = Pdf().grid([100, 150, 280], [200, 232]).text(103, 219, "资格").text(153, 212, "建筑工")
    pdf.text(153, 226, "程,0488609791118911088")
    assert grids(pdf.write(path)) == [[["资格", "建筑工程,0488609791118911088"]]]


def test_two_figures_in_one_cell_stay_two(path):
    pdf = Pdf().grid([100, 170, 200], [200, 232]).text(103, 219, "水务局")
    pdf.text(172, 212, "1,200").text(172, 226, "3,400")
    assert grids(pdf.write(path)) == [[["水务局", "1,200\n3,400"]]]


def test_a_table_in_a_cell_is_a_table_of_its_own(path):
    pdf = Pdf().grid([40, 90, 400], [170, 260]).text(45, 210, "明细").text(100, 190, "单位：元")
    rows = [HEAD, ["水务局", "1.00", "2.00"]]
    assert grids(draw(pdf, rows, "all rules").write(path))[1:] == [rows]
    assert blocks(path)[:2] == ["明细", "单位：元"]


def test_what_is_hidden_or_raised_is_so_in_a_cell_too(path):
    pdf = draw(Pdf(), [HEAD, ["水务局", "860.00", "680.00"]], "all rules")
    pdf.text(136, 228, "1", size=6).box(248, 232, 5)
    assert read_cut(pdf.write(path)) == "单位\t已付\t未付\n\n水务局\t█\t680.00"


COLUMN = [
    "经审计，该单位将专项资金转入了江苏华信建",
    "设工程集团有限公司，随后又转给南京市玄武",
] * 3


@pytest.mark.parametrize(
    "rows",
    [
        [["发包人：", "水务局"], ["承包人：", "华信公司"], ["合同价：", "860.00"]],
        [["甲方：水务局", "乙方：华信公司"], ["代表：张三", "代表：李四"], ["日期：", "日期："]],
        [["1.", "收回资金"], ["2.", "追究责任，并且完善制度。"], ["3.", "限期整改。"]],
        [["第一章", "总则........1"], ["第二章", "资金........4"], ["第三章", "附则........9"]],
        [[one, one] for one in COLUMN],
    ],
)
def test_forms_lists_and_columns_of_text_are_no_tables(path, rows):
    pdf = Pdf().grid([40, 560], [40, 800])
    for index, (left, right) in enumerate(rows):
        pdf.text(80, 200 + 16 * index, left).text(310, 200 + 16 * index, right)
    assert grids(pdf.write(path)) == []


def test_columns_of_text_are_read_one_by_one_however_they_are_drawn(path):
    pdf = Pdf()
    for index, text in enumerate(COLUMN):
        pdf.text(80, 200 + 16 * index, text).text(310, 200 + 16 * index, text[::-1])
    expected = "".join(COLUMN) + "".join(text[::-1] for text in COLUMN)
    assert "".join(blocks(pdf.write(path))) == expected


def test_a_table_beside_a_column_of_text(path):
    rows = [HEAD, ["水务局", "1.00", "2.00"], ["财政局", "3.00", "4.00"], ["教育局", "5.00", ""]]
    pdf = draw(Pdf(), rows, "three lines").lines(197, *COLUMN, *COLUMN, x=390)
    assert grids(pdf.write(path)) == [rows]


def test_large_and_bold_lines_are_headings(path):
    pdf = Pdf().text(200, 100, "审计报告", size=18).text(100, 200, "基本情况", mode=2)
    pdf.text(100, 220, PROSE).text(100, 240, "附件").text(100, 260, "请注意。", mode=2)
    document = read(pdf.write(path))
    found = [document.text[one.start : one.end] for one in document.blocks if one.kind == HEADING]
    assert found == ["审计报告", "基本情况"]


@pytest.mark.parametrize("seed", range(15))
def test_no_text_is_lost_or_doubled_wherever_it_stands(path, seed):
    chance, pdf, written = random.Random(seed), Pdf(), []
    words = ["单位", "合", "计", "名称：", "（元）", "1.", "年", "已付。", LONG[:7], "-"]
    for _ in range(3):
        spots = [(80 + 90 * x, 200 + 9 * y) for x in range(5) for y in range(x % 2, 16, 2)]
        spots = chance.sample(spots, chance.randrange(1, 40))
        for x, y in sorted(spots, key=lambda spot: spot[::-1]) if chance.random() < 0.6 else spots:
            written.append(chance.choice([*words, *[f"{len(written)}.50"] * 5]))
            pdf.text(x + chance.choice([0, 0, 9]), y, written[-1], size=9)
        for _ in range(chance.randrange(4)):
            xs = sorted(chance.sample(range(75, 526, 90), chance.randint(2, 4)))
            pdf.grid(xs, sorted(chance.sample(range(183, 360, 18), chance.randint(2, 4))))
        pdf.page()
    found = Counter("".join(read(pdf.write(path)).text.split()))
    assert found == Counter("".join(written))
