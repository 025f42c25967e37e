"""What cells and lines mean. A row has bars, and `<` or `^` is merged into the cell that way."""

import random
import re
from itertools import groupby, product

import pytest

from spacy_mpbcner.core.blocks import CELL, HEADING, Block
from spacy_mpbcner.core.meaning import Meaning
from spacy_mpbcner.documents import limits
from spacy_mpbcner.documents.assembling import assemble
from spacy_mpbcner.documents.tables import interpret
from spacy_mpbcner.documents.text import Cell, Paragraph, Table


def as_table(rows, place):
    grid = [[one.strip() for one in row.split("|")] for row in rows]
    cells = []
    for y, row in enumerate(grid):
        for x, text in enumerate(row):
            if text not in ("", "<", "^"):
                wide = next(n for n, one in enumerate([*row[x + 1 :], ""], 1) if one != "<")
                under = [*(one[x : x + 1] for one in grid[y + 1 :]), []]
                tall = next(n for n, one in enumerate(under, 1) if one != ["^"])
                cells.append(Cell([Paragraph(text, place)], y, x, tall, wide))
    return Table(cells)


def contents(source, place=None):
    place = place or {"line": 1}
    lines = (one.strip() for one in source.strip().split("\n"))
    for is_row, own in groupby(lines, lambda line: "|" in line):
        if is_row:
            yield as_table([*own], place)
            continue
        for marks, text in (re.match("(#*)(.*)", line).groups() for line in own):
            yield Paragraph(text, place, *([HEADING, len(marks)] if marks else []))


def meanings(*parts):
    """By the text of each block and field."""
    given = [one for part in parts for one in (contents(part) if isinstance(part, str) else part)]
    return {
        text[block.start : block.end][start:end]: meaning
        for text, blocks in assemble(given)
        for block in blocks
        for start, end, meaning in [
            (0, None, block.meaning),
            *((one.start, one.end, one) for one in block.meaning.fields),
        ]
    }


def check_marked(source, said):
    """A value in braces is what `said` must give for the cell, or the field, that ends there."""
    found = meanings(re.sub("{.*?}", "", source))
    marked = re.findall(r"([^|\s：{}]+){(.*?)}", source)
    assert marked and [(text, said(found[text])) for text, _ in marked] == marked


def unit_of(meaning):
    unit = meaning.unit
    return "" if unit is None else f"{unit.words}{unit.currency}" if unit.is_clear else "?"


UNITS = {
    "money alone": """单位：万元
        序号|单位名称|年度|数量|金额|比例|排名
        1{}|水利局|2021{}|30{}|120.5{万元}|35.5{}|4{}
        2{}|教育局|2022{}|12{}|86{万元}|64.5{}|3{}""",
    "parts have the unit of their sum": """单位：万元
        单位名称|金额|已整改|未整改|移送
        水利局|120.5{万元}|100{万元}|20.5{万元}|3{?}
        教育局|89.5{万元}|70{万元}|19.5{万元}|1{?}""",
    "a column of units beside periods": """指标|单位|2022年|2023年
        营业收入|万元|5210{万元}|6034{万元}
        职工人数|人|310{人}|325{人}
        资产总额|亿元|1.2{亿元}|1.35{亿元}""",
    "a word of money that is not the head": """单位：万元
        合同|付款金额|付款凭证|税号|贷款月数|价格分|借款期间|收入本期数|租金每年
        甲厂|100{万元}|15{?}|9133{?}|12{?}|28.5{?}|36{?}|7{万元}|5{万元}
        乙厂|200{万元}|28{?}|9141{?}|24{?}|27.1{?}|18{?}|9{万元}|6{万元}""",
    "a size in capitals": """單位：新台幣仟元
        項目|金額
        現金|1,200{千元新台币}""",
    "the nearest wins": """单位：万元
        项目|预算（亿元）|支出|单价/元|面积（平方米）|增长率%
        道路|1.2{亿元}|300{万元}|45{元}|900{平方米}|7.5{%}""",
    "an outer heading": """项目|投资（万元）|<|人数
        ^|中央|地方|^
        道路|10{万元}|20{万元}|35{}""",
    "an outer heading that was never merged": """项目|投资（万元）||人数
        |中央|地方|
        道路|10.5{万元}|20.5{万元}|35{}
        桥梁|11.5|21.5|36""",
    "a row of units": """项目|投资|面积
        ^|万元|亩
        道路|10.5{万元}|20{亩}""",
    "rows of properties": """单位：万元
        项目|2023年|2022年|增减（%）
        营业收入|1,200.5{万元}|1100{万元}|9.1{%}
        员工人数|320{}|300{}|6.7{%}
        资产负债率|45.2{}|44.1{}|1.1
        基本每股收益（元/股）|0.35{元/股}|0.31|12.9
        每股净资产|3.5{?}|3.1|12.8""",
    "periods": """单位：万元
        单位名称|一季度|二季度
        水利局|12{万元}|13{万元}
        教育局|14|15""",
    "a word that may be anything": """单位：万元
        单位名称|拨款|规模
        水利局|12{万元}|130{?}
        教育局|14|150""",
    "the only figures": """单位：万元
        单位名称|已整改
        水利局|12{万元}
        教育局|14""",
    "a column of units": """指标|单位|2022年|2023年
        总产值|亿元|12.5{亿元}|13
        粮食|万吨|40{万吨}|41""",
    "what is bought": """单位：万元
        名称|单位|数量|单价|金额
        钢筋|吨|30{吨}|0.4{万元}|12{万元}
        复印纸（箱）||50|0.02{万元}|1{万元}""",
    "currencies": """单位：千元 币种：港币
        项目|金额|折合人民币金额|保证金（万美元）
        租金|12{千元港币}|11{千元人民币}|3{万美元}""",
    "a column of currencies": """户名|币种|金额|折合人民币（元）
        甲公司|美元|100{元美元}|710{元人民币}
        乙公司|人民币|200{元人民币}|200.0""",
    "some foreign money": """单位：元
        项目|外币余额|汇率|折算人民币余额
        存款|25.5{?}|6.3{}|160.65{元人民币}""",
    "several units in a line": """单位：万元、人、%
        地区|收入|人数|占比
        东区|12{万元}|30{人}|40{%}""",
    "shares": """单位：万股
        股东|持股数量|持股比例|金额
        甲公司|120{万股}|35{}|40{}""",
    "a title": """2023年支出情况表（万元）|<|<
        科目|预算|决算
        办公费|12{万元}|11""",
    "a line among others": """支出表|<|<|<
        编制单位：水利局||2023年度|金额单位：人民币万元
        科目|编码|预算|决算
        办公费|30201{}|12{万元人民币}|11""",
    "in two cells": """||单位：|万元
        科目|编码|预算|决算
        办公费|30201{}|12{万元}|11""",
    "in the corner": """单位：万元|2022年|2023年
        收入|12{万元}|13
        支出|10|11""",
    "traditional characters": """單位：新臺幣千元
        項目|數量|金額
        設備|3{}|1,200{千元新台币}""",
    "a note below": """项目|金额
        设备|12{万元}
        注：以上金额单位均为万元。""",
    "a note that disagrees": """单位：元
        项目|金额
        设备|12{?}
        注：以上金额单位为万元。|<""",
    "the table before": """单位：万元
        项目|金额
        设备|12{万元}
        另有以下支出。
        科目|金额
        办公费|3500{?}
        单位：元
        科目|金额
        差旅费|4500{元}""",
    "the whole report": """除特别注明外，金额单位均为人民币千元。
        一、收入
        项目|金额
        销售|12{千元人民币}
        二、支出
        科目|金额
        办公费|35{千元人民币}""",
    "tables on one sheet": """收入表|<|<
        ||单位：万元
        项目|数量|金额
        销售|3{}|12{万元}
        ||
        支出表|<|<
        ||单位：元
        科目|金额|人数
        办公费|3500{元}|8{}
        ||
        往来表|<|<
        单位名称|余额（千元）|笔数
        甲公司|77{千元}|5{}""",
    "a repeated head": """单位：万元
        项目|数量|金额
        设备|3|12
        项目|数量|金额
        材料|4{}|13{万元}
        续表
        项目|数量|金额
        人工|5{}|14{万元}""",
    "the rest of a table": """项目|数量|金额（万元）
        设备|3|12

        材料|4{}|13{万元}
        人工|5{}|14{万元}""",
    "no head": """单位：万元
        1{}|水利局|2021{}|120.50{万元}
        2{}|教育局|2022{}|86.00{万元}""",
    "a form": """单位：万元
        合同编号|20230015{}|合同金额|120{万元}
        工期（天）|90{天}|保证金（元）|5000{元}
        联系电话|88012345{}|数量|3{}""",
    "a form under a list": """名称|型号|数量|金额（万元）
        水泵|QJ-3|2|12{万元}
        阀门|DN-5|4|13
        联系人|王芳|电话|88012345{}""",
    "the next cell": """合同金额|120{万元}|万元
        面积|30{亩}|亩""",
    "lines": """合同金额（万元）：120{万元}
        单位：万元
        预付款：30{万元}
        数量：5{}
        总价（元）：
        4500{元}""",
    "a body is no unit": """编制单位：元通公司
        项目|金额
        设备|12{}""",
    "a figure's own unit": """合同价为43.6（万元）
        项目|金额
        设备|12{}""",
    "accountants' figures": """单位：万元
        项目|期末余额|暂时性差异|床位
        折扣|1,200.50{万元}|3,400.00{万元}|1,200{}
        存货|2,200.50|4,400.00|1,300""",
    "a unit that we do not know": """单位：万元
        名称|压力（bar）
        水泵|6.3{?}""",
    "years under their name": """单位：万元
        项目|年度|<
        ^|2022年|2023年
        办公|12{万元}|13""",
    "a table that lost its line ends": "序号|名称|数量|单价（元）|1|水泵|2{}|350{}|2号|阀门|5|40",
    "two columns with words among the figures": "项目|金额（含税，万元）\n甲|86{万元}\n乙|收入12.5",
    "a row that numbers the columns": """单位：万元
        项目|收入|支出
        栏次|1{}|2{}
        办公|12{万元}|13""",
    "a column for each candidate": """候选人|第一名|第二名
        单位名称|远岫公司|云浦公司
        报价（万元）|1200.5{万元}|1300{万元}
        工期（日历天）|180{日历天}|170
        得分|95.5{}|90""",
    "a form with a head": """单位：万元
        项目|内容|备注
        合同金额|120{万元}|30{}
        保证金（元）|500{元}|
        数量|7{}|""",
    "days are not counted in the row's unit": "名称|单位|数量|工期\n水泵|台|2{台}|30{}",
    "a name that sounds like a currency": "单位名称|金额（万元）\n新元科技有限公司|12{万元}",
    "other spellings": """单位：万元
        项目|金额（人民币：千元）|支出（RMB'000）|收入（10万元）|产值（10^8元）
        甲|1{千元人民币}|2{千元RMB}|3{?}|4{?}""",
    "a line of a unit alone": "人民币千元\n项目|2023年|2022年\n收入|12{千元人民币}|13",
    "a change that may be a percentage": """单位：万元
        项目|本期|上期|比上年同期增减
        收入|120{万元}|100|20.00{?}""",
    "what adds up to money": """单位：万元
        项目|总投资|中央资金|自筹|规模
        道路|100|70|30{万元}|8{?}
        桥梁|60|50|10|9""",
    "a column for each digit": """摘要|金额|<|<|<|<
        ^|百|十|元|角|分
        车费|1{?}|2|6{?}|5|0""",
    "one column": """金额（万元）|
        12{万元}|
        13.5{万元}|""",
}


@pytest.mark.parametrize("source", UNITS.values(), ids=UNITS)
def test_a_figure_has_the_unit_that_is_meant_for_it(source):
    check_marked(source, unit_of)


def test_a_unit_says_where_it_came_from():
    found = meanings(
        "编制单位：水利局　单位：万元\n项目|收入|支出（元）\n甲|1.5|2.5\n\n总价（亿元）：3.5"
    )
    assert [found[one].unit[1:3] for one in ("1.5", "2.5", "3.5")] == [
        ("caption", "单位：万元"),
        ("heading", "支出（元）"),
        ("key", "总价（亿元）"),
    ]


def test_a_sheet_keeps_its_unit_to_itself_and_may_have_it_in_its_name():
    sheets = {"甲": "单位：万元|\n项目|金额\n水|1.5", "乙": "项目|金额\n电|2.5"}
    sheets["丙（千元）"] = "项目|金额\n气|3.5"
    found = meanings(*(contents(rows, {"sheet": name}) for name, rows in sheets.items()))
    assert [unit_of(found[one]) for one in ("1.5", "2.5", "3.5")] == ["万元", "", "千元"]


def names_of(meaning):
    return "/".join([">".join(meaning.headings), meaning.row_name, meaning.key])


NAMES = {
    "a list": """序号|供应商|合同|<
        ^|^|金 额|日期
        1|甲公司{供应商//}|12.5{合同>金额/甲公司/}|2023-05-06{合同>日期/甲公司/}
        2|乙公司|13.5{合同>金额/乙公司/}|""",
    "a merged name": """单位名称|年度|金额
        水利局|2021|12.5
        ^|2022|13.5{金额/水利局/}""",
    "a form": """项目名称|河道治理工程{//项目名称}|<|<
        采购人|青岚县水利局{//采购人}|联系人|王芳{//联系人}
        中标人：|远岫公司{//中标人}|金额（元）|1200{//金额（元）}""",
    "two columns of a form": """姓名|宋晓东{//姓名}
        联系地址|济南市经十路1号{//联系地址}
        电话|0531-88874321{//电话}""",
    "a list in a form": """项目名称|河道治理工程{//项目名称}|<
        货物名称|数量|单价
        水泵|2|350.5{单价/水泵/}
        评审专家|王芳、李明{//评审专家}|<""",
    "two lists side by side": """资产|期末余额|负债|期末余额
        货币资金|12.50{期末余额/货币资金/}|短期借款|8.50{期末余额/短期借款/}
        存货|3.50|应付账款|2.50{期末余额/应付账款/}""",
    "names of one character": "序号|名称|金额\n1|甲|86万元{金额/甲/}\n2|乙|87（含税）{金额/乙/}",
    "figures in the head": """投标人|价格得分|总分
        ^|10%|100%
        甲公司|9.5{价格得分>10%/甲公司/}|96.8""",
    "a ledger": """日期|凭证号|摘要|借方|贷方|方向|余额
        2023-01-01||期初余额|||借|1000
        2023-01-05|记-1|收货款|500{借方/收货款/}||借|1500
        2023-01-09|记-2|付电费||200{贷方/付电费/}|借|1300""",
    "words alone": """姓名|单位|职务
        卫向东|自然资源局{单位/卫向东/}|局长
        宁雪梅|档案馆|副馆长{职务/宁雪梅/}""",
    "a row without figures": """序号|投标人|报价|备注
        1|甲公司|12.5|
        2|乙公司|未报价{报价/乙公司/}|无效投标
        3|丙公司|13.5{报价/丙公司/}|""",
    "no head": """甲公司|2023-05-06|120.50{/甲公司/}
        乙公司|2023-06-07|86.00{/乙公司/}""",
}


@pytest.mark.parametrize("source", NAMES.values(), ids=NAMES)
def test_a_cell_has_its_headings_and_its_rows_name_or_its_key(source):
    check_marked(source, names_of)


def test_words_say_what_a_column_holds():
    source = """付款日期|合同金额|付款方式|资产负债率|发票号码|销售数量
        45021{date}|12{money}|3期{None}|40{ratio}|7701{label}|5{quantity}"""
    check_marked(source, lambda meaning: str(meaning.holds))


def test_a_figure_that_may_be_money_is_not_lost():
    found = meanings("单位：万元\n单位名称|违规金额|已整改\n水利局|12|7\n教育局|14|9")["7"]
    assert (found.holds, unit_of(found)) == ("money", "?")


def role_of(meaning):
    return meaning.role + {True: "=", False: "≠", None: ""}[meaning.adds_up]


ROLES = {
    "titles and notes": """汇总表{caption}|<|<
        项目{header}|数量|金额
        设备{data}|3|12.5{data}
        数据来源于台账{caption}||
        制表人：王芳||审核人：李明""",
    "a form": "甲方{key}|水利局{data}|乙方{key}|远岫公司{data}",
    "a total": """项目|单价|金额|占比
        设备|1.5|12.50|25%
        材料|2.5|37.51|75%
        合　计|9.5{total}|50.00{total=}|100%{total}""",
    "Excel's subtotals": """部门|金额
        教育局|10.5{data}
        教育局|20{data}
        教育局 汇总|30.5{total=}
        民政局|7{data}""",
    "a misread digit": """项目|金额
        设备|12.50
        材料|87.50
        合计{total}|50.00{total≠}""",
    "a total on top": """项目|金额
        总计|50.5{total=}
        设备|12.5{data}
        材料|38""",
    "subtotals": """类别|项目|金额
        甲类|设备|10
        ^|材料|20
        ^|小计|30{total=}
        乙类|人工|45
        ^|运费|50
        ^|小计|96{total≠}
        合计|<|125{total=}""",
    "of which": """项目|金额
        存款|300{data}
        其中：活期|100{part}
        定期|200{part}
        现金|40{data}
        其中：备用金|5{part}
        票据|60{data}
        合计|400{total=}""",
    "numbered groups": """序号|项目|金额
        一|工程费|300{total}
        1|土建|100{data}
        2|安装|200
        二|预备费|50{data}
        |合计|350{total=}""",
    "less": """项目|金额
        应收账款|500
        减：坏账准备|20
        合计|480{total=}""",
    "a column of totals": """项目|合计|中央|地方|其中：县级
        道路|30{total=}|10{data}|20|5{part}
        桥梁|70{total=}|25|45|6
        水库|99{total≠}|41|42|7""",
    "price times quantity": """名称|单价|数量|合计
        水泵|350|2|700{data}
        阀门|40|5|200{data}""",
    "a total by another name": "项目|金额\n设备|12.5\n材料|38\n投标总价|50.5{total=}",
    "a total with no name": "项目|金额\n设备|12.5\n材料|38\n|50.5{total=}",
    "codes of accounts": """科目编码|科目名称|金额
        合计|<|300.5{total=}
        213|农林水|200.5{total}
        21301|农业|150.5{data}
        21303|水利|50{data}
        221|住房|100{data}""",
    "a running balance": """摘要|借方|贷方|余额
        收款|500||1500
        付款||200|1300
        本月合计|500.0{total=}|200.0|1300.0{total}""",
    "a whole on top": "地区|金额\n全市|30{total=}\n东区|10{data}\n西区|20",
    "a name that only sounds like one": "地区|金额\n总厂|31{data}\n东区|10\n西区|20",
    "rows that add up by chance": "序号|金额\n1|10\n2|20\n3|30{data}",
    "a price that equals its budget": "项目|预算|中标总价\n道路|50|50{data}",
    "a net sum": "项目|余额\n应收账款|1000\n减：坏账准备|100\n应收账款净额|900{total=}",
    "a mean": "项目|金额\n甲项|10\n乙项|20\n平均|15{part}",
    "a year's column": "项目|一季度|二季度|全年\n甲项|10|20|30{total=}\n乙项|5|6|11",
    "a month's total after its day": """月|日|摘要|借方
        1|5|收款|500
        1|9|收款|200
        1|31|本月合计|700{total=}""",
    "a remark": "项目|金额|备注\n设备|12.5{data}|其中运费若干\n材料|38{data}|两批合计",
    "two lists side by side": """资产|余额|负债|余额
        现金|12.5|借款|8.5
        存货|3.5|应付账款|2.5
        合计|16.0{total=}|应交税费|1.5{data}""",
    "a form's only sum": "项目|河道治理\n金额合计|120{data}",
}


@pytest.mark.parametrize("source", ROLES.values(), ids=ROLES)
def test_a_cell_has_its_role_and_a_total_is_checked(source):
    check_marked(source, role_of)


@pytest.mark.parametrize(
    "line",
    [
        "‹供应商名称›：«青岚工商大学»‹供应商地址›：«青岚市阜成路33号»‹成交（中标）金额›：«48.7（万元）»",
        "‹甲方›：«远岫机械有限公司»‹联系人›：«王芳»‹联系电话›：«88012345»",
        "‹项目名称›：«河道治理工程»‹建设单位›：«青岚县水利局»‹项目编号›：«HD-01»",
        "一、‹项目编号›：«HD-01»（‹文件编号›：«HD-02»）  二、‹项目名称›：«河道治理»",
        "‹名　称›：«水利局»　　‹地 址›：«青岚市 东路1号»",
        "‹金额（单位：万元）›：«259.07»，‹时间›：«9:30»，‹网址›：«http://a.example/1»",
        "1．‹预算（万元）›： «120»，得分最高。",
        "‹金额›：«79.9（万元）»四、主要信息",
        "收费标准及金额：   ‹本项目代理费›：«按约定»　　2．联系信息",
        "‹供应商›：«甲公司 / 远岫机械公司»‹金额›： «50.9 万元»‹服务期限›：«96 个月»",
        "会议通过的议案如下：修建道路。比分为3:2。",
    ],
)
def test_each_field_of_a_line_has_its_key(line):
    [(text, [block])] = assemble([Paragraph(re.sub("[‹›«»]", "", line), {"line": 1})])
    found = [(one.key, text[one.start : one.end]) for one in block.meaning.fields]
    keys = ["".join(one.split()) for one in re.findall("‹(.*?)›", line)]
    assert found == [*zip(keys, re.findall("«(.*?)»", line), strict=True)]


def test_a_field_in_a_cell_has_the_cells_unit():
    found = meanings("合同金额（万元）|大写：壹佰贰拾万元整 小写：120\n甲方|水利局")
    assert (found["120"].key, unit_of(found["120"])) == ("小写", "万元")


def test_a_block_has_the_titles_above_it():
    found = meanings("""#审计报告
        一、基本情况
        （一）收入
        1.财政拨款
        甲。
        （二）支出。全年共支出若干。
        项目|金额
        设备|12.5
        二、项目编号：HD-01
        乙。
        ##附件
        3.5万元已退回
        丙。""")
    assert found["甲。"].section == ("审计报告", "一、基本情况", "（一）收入", "1.财政拨款")
    assert found["12.5"].section == ("审计报告", "一、基本情况", "（二）支出")
    assert found["乙。"].section == ("审计报告",)
    assert found["丙。"].section == ("审计报告", "附件")


def test_a_table_inside_a_layout_has_the_unit_above_it():
    def panel(source, row):
        return [Cell([*contents("栏目")], row, 0), Cell([*contents(source)], row, 1)]

    upper = panel("单位：万元\n项目|金额\n设备|12.5", 0)
    found = meanings([Table(upper + panel("单位：元\n项目|金额\n材料|13.5", 1))])
    assert [unit_of(found[one]) for one in ("12.5", "13.5")] == ["万元", "元"]


def test_a_long_table_keeps_its_headings_where_it_is_cut(monkeypatch):
    monkeypatch.setattr(limits, "PART_LENGTH", 200)
    rows = "\n".join(f"第{one}分公司|{one}.5" for one in range(600))
    last = meanings(f"单位：万元\n单位名称|金额\n{rows}")["599.5"]
    assert (last.headings, unit_of(last)) == (("金额",), "万元")


PIECES = (
    "单位：万元 单位： 币种：美元 注：以上单位为元 序号 名称 金额（万元） 数量 合计 小计 "
    "其中：甲 续表 栏次 一、收入 （一） 1 2 213 21301 ² ① 12.5 (3) -0 1,200.00 "
    "5% 万元 台 美元 ： ) 甲方：乙方： 2023年 —"
)


@pytest.mark.parametrize("seed", range(2))
def test_any_grid_keeps_its_blocks_and_has_its_fields_inside_them(seed):
    chance, pieces = random.Random(seed), PIECES.split()

    def words():
        return "".join(chance.choices(pieces, k=chance.choice([1, 1, 1, 2])))

    for _ in range(100):
        text, blocks = "", []
        for table in range(1, 3):
            places = product(range(chance.randint(1, 6)), range(chance.randint(1, 5)))
            for place in [None, *(one for one in places if chance.random() < 0.8)]:
                start, text = len(text), f"{text}{words()}\n"
                spans = chance.choices([1, 1, 1, 1, 2, 3], k=2)  # They may even overlap.
                grid = (CELL, {}, table, *place, *spans) if place else ()
                blocks.append(Block(start, len(text) - 1, *grid))
        found = interpret(text, blocks)
        assert [one._replace(meaning=Meaning()) for one in found] == blocks
        for one in found:
            assert (one.meaning.role is not None) == (one.kind == CELL)
            assert all(0 <= a < b <= one.end - one.start for a, b, *_ in one.meaning.fields)
