"""Which gaps part a text, and what becomes of spans that cut a number, a word or a pair."""

import pytest

from spacy_mpbcner import MpbcnerWarning
from spacy_mpbcner.core.breaks import find_breaks
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.mending import IN_NUMBER, Mender, find_habits

from .helpers import BY_HEART, RECORDS, fit_tiny, found, gold, record

PARAGRAPH = (
    "经审计，青岚县水利局于2021年3月向青岚县人民医院迁建项目拨付了1,860万元，其中望江信息技术有限公司"
    "承建的部分至今没有验收。青岚县财政局对此未作说明，也未追回多付的工程款。"
)


@pytest.mark.parametrize(
    "text",
    [
        "单位¶\t年度¶\t金额¶\n水利局¶\t2021¶\t860万元",
        "第一段。¶\r\n \r\n第二段。¶\f第二页。¶\n\t第三段。",
        "本次审计涉及青岚县水利局¶\n青岚县财政局¶\n青岚县教育局。",
        "名单如下：\n王芳¶\n李明远¶\n周安然。",
        "云川市远岫精密机械有限责任公司¶\n望江信息技术开发有限责任公司¶\n青岚县第一建筑安装工程集团公司。",
        "一、基本情况¶\n青岚县水利局共有三个项目。",
        "审计发现的问题如下¶\n（一）水利局挪用了资金。",
        "年度2021¶\n860万元。",
        "参加的有王芳¶ 李明远¶　周安然等人。",
        "王　芳¶　李明远¶　张　伟",
        "水利局¶/财政局¶/教育局",
        "水利局 2021¶ 860万元¶ -42.7万元",
        "单价50元/平方米",
        "她于 2018 年 04 月买了华为 Mate 60 手机，花了 1 250万元。",
        "北京 银行 在 广西 设立 分行 。",
        "青岚县水利局向青岚县人民医院迁\n建项目拨付了86\n0万元。",
        "青岚县水\n利局拨付了860万元。",
        "The contract was signed by the Bank of\nChina and two other lenders last May.",
        "| 单位¶ | 年度¶ | 金额¶ |\n|---¶|---¶|---¶|\n| 水利局¶ | 2021¶ | 860万元 |",
        "│2021¶│860万元│",
        "水利局¶ | 860万元",
        "◆青岚县水利局¶\n◆向阳小学。",
        "\uf0b7青岚县水利局¶\r\n\uf0b7向阳小学。",
        "a) 青岚县水利局¶\nb) 向阳小学",
        "青岚县水利局¶\n向阳小学¶\n大为集团¶\n美的集团",
        "# 审计报告¶\n青岚县水利局挪用了资金。",
        "被审计单位为：青岚县水利局¶\n项目的名称：河道治理工程",
        "2021¶  860¶  (73)",
        "望江公司¶   -42.7万元",
        "经审计，我们发现在本年度之内青岚县\n    水利局挪用资金，已退回。",
        "Bank of China¶\nHarbour Trust¶\nLakeside Mutual",
    ],
)
def test_the_gaps_that_part_a_text_are_those_marked(text):
    plain = text.replace("¶", "")
    for start, _, _ in reversed(find_breaks(plain)):
        plain = f"{plain[:start]}¶{plain[start:]}"
    assert plain == text


@pytest.mark.parametrize("width", range(10, 45, 3))
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_wrapped_paragraph_has_no_break(width, line_end):
    lines = [PARAGRAPH[start : start + width] for start in range(0, len(PARAGRAPH), width)]
    assert find_breaks(line_end.join(lines)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("不全73,<815.40元>。", "73,815.40元"),
        ("不全<73>,815.40元。", "73,815.40元"),
        ("共１，２<００元>", "１，２００元"),
        ("结余-<42.7万元>，", "-42.7万元"),
        ("为5万元、−<42.7万元>", "−42.7万元"),
        ("2021年-<42.7万元>", "-42.7万元"),
        ("3万元-<5万元>", "5万元"),
        ("100-<200万元>", "200万元"),
        ("一期-<2023年>", "2023年"),
        ("1.<2023年>收入", "2023年"),
        ("共3亿<5000万元>", "3亿5000万元"),
        ("共三百<二十万元>", "三百二十万元"),
        ("人民币壹佰<贰拾万元整>", "壹佰贰拾万元整"),
        ("<张三>一直在场", "张三"),
        ("付给<王五>三万元", "王五"),
        ("已经拨付了86\n<0万元>。", "86\n0万元"),
        ("2021\n<860万元>", "860万元"),
        ("经审计，合计为73,\r\n  <815.40元>。", "73,\r\n  815.40元"),
        ("经审计，合计为73\n,<815.40元>。", "73\n,815.40元"),
        ("经审计，合计为73,815 \n.<40元>。", "73,815 \n.40元"),
        ("经审计，结余为-\n<15.40元>。", "-\n15.40元"),
        ("经审计，结余为<3>.5\n万元。", "3.5\n万元"),
        ("共73\u200b,8\u200b<15元>", "73\u200b,8\u200b15元"),
        ("共<3>.5 万元", "3.5 万元"),
        ("3 万元-<5 万元>", "5 万元"),
        ("3万元至-<5万元>", "-5万元"),
        ("结余–<42.7万元>", "–42.7万元"),
        ("结余-¥<1,234.50>", "-¥1,234.50"),
        ("结余-<2020.50美元>", "-2020.50美元"),
        ("结余(<1,234.50>)万元", "(1,234.50)万元"),
        ("价款（<860万元>）", "860万元"),
        ("共3万零<500元>", "3万零500元"),
        ("于2021-<03-05>签订", "2021-03-05"),
        ("| <2021 | 860万元> |", None),
        pytest.param("<12>" + "3" * 300, None, id="a run of digits"),
        ("<860>万元", "860"),
        ("<2021,860万元>", None),
        ("<5元，6元>", None),
        ("<2021\t860万元>", None),
        ("买了Hua<wei手机>", "Huawei手机"),
        ("<远岫合伙企业（有限合伙>）。", "远岫合伙企业（有限合伙）"),
        ("<望江（上海>）信息公司", None),
        ("望江（<上海）信息公司>", None),
        ("<望江（上海)信息公司>", "望江（上海)信息公司"),
        ("依据《<审计法》>处理", "《审计法》"),
    ],
)
def test_a_span_is_widened_or_dropped(text, expected):
    candidate = Entity(text.index("<"), text.index(">") - 1, "A", 0.7)
    text = text.replace("<", "").replace(">", "")
    mended = Mender(text).mend([candidate], {})
    assert [text[one.start : one.end] for one in mended] == [expected] * bool(expected)


def test_two_halves_of_a_number_become_one_span():
    halves = [Entity(0, 2, "A", 0.6), Entity(3, 7, "A", 0.8)]
    assert Mender("73,815元").mend(halves, {}) == [Entity(0, 7, "A", 0.8)]


def test_a_habit_is_one_labels_and_a_slip_is_none():
    cut, whole = (Record("110105", [Entity(0, end, "AMOUNT")]) for end in (2, 6))
    habits = find_habits([cut, *[whole] * 30, Record("110105", [Entity(0, 2, "AREA")])])
    assert habits == {"AREA": [IN_NUMBER]}
    mended = Mender("440304").mend([Entity(0, 2, "AMOUNT"), Entity(0, 2, "AREA")], habits)
    assert [one.key for one in mended] == [(0, 6, "AMOUNT"), (0, 2, "AREA")]


@pytest.mark.filterwarnings("ignore:The encoder does not know")
def test_what_training_entities_do_is_learned_and_saved(encoder):
    records = [record("北京\t银行在12345。", ("北京\t银行", "ORG"), ("123", "CODE"))]
    nlp = fit_tiny(encoder, records, steps=BY_HEART)
    assert found(nlp.from_bytes(nlp.to_bytes())(records[0]["text"])) == gold(records[0])


def test_a_slip_is_reported_as_out_of_reach(encoder):
    with pytest.warns(MpbcnerWarning, match="out of reach: 1 holding a break"):
        fit_tiny(encoder, [*RECORDS * 8, record("北\t京", ("北\t京", "LOC"))])
