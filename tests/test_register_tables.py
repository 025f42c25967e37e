"""A figure takes its unit from its table, and a column of amounts or dates is marked whole."""

import csv
import re

import openpyxl
import pytest
import spacy

from spacy_mpbcner import add_rules
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.project.as_corpus import read_input
from spacy_mpbcner.register.describing import describe
from spacy_mpbcner.register.marking.rule_set import Rule, RuleSet
from spacy_mpbcner.register.marking.steps import find_mentions
from spacy_mpbcner.register.mentions import Mention
from spacy_mpbcner.register.values import figures as figures_module
from spacy_mpbcner.register.values.figures import Figures

from .helpers import ROOT, read_jsonl, write_jsonl

INPUTS = ROOT / "tests/inputs"
LEDGER = """单位：万元
序号→单位名称→年度→数量→金额→比例→付款日期
1→水利局→2023→12→86→40→20230512
2→教育局→2023→3→(14)→60→2023.5
3→民政局→2022→6→—→0→5月12日
→合计→→21→72→100→"""
BIDS = """项目名称→预算金额（元）→中标金额（元）
改厕项目→900→860
修路项目→500→480"""


def mentions(record, *found, labels=("AMOUNT", "DATE", "ORG"), rules=()):
    """`found` are the model's spans, as text/LABEL."""
    if isinstance(record, str):
        record = Record(record.replace("→", "\t").replace("⏎", "\n"))
    spans = [
        Entity(at := record.text.index(text), at + len(text), label, 0.6)
        for text, label in (one.split("/") for one in found)
    ]
    figures = Figures(record.text, record.blocks)
    marked = find_mentions(figures, spans, rules=RuleSet(rules), cell_labels=labels)
    record.entities = [one.entity for one in marked]
    record.details = {one.entity.key: {"source": one.source} for one in marked}
    return describe(record, figures)


def said(mention):
    value = mention.value.to_json().values() if mention.value else ()
    return " ".join(filter(None, [*map(str, value), mention.role, *mention.checks]))


def amounts_in(path, *found):
    [record] = read_input(path)
    return mentions(record, *found, labels=["AMOUNT"])


def test_figures_take_the_unit_of_their_heading():
    assert [(one.yuan, one.row, one.heading) for one in amounts_in(INPUTS / "unit-above.docx")] == [
        (12505000, "远岫机械有限公司", "金额（万元）"),
        (860000, "云浦建设有限公司", "金额（万元）"),
        (-352000, "望江信息有限公司", "金额（万元）"),
        (8600000, "青岚县人民医院", "金额（万元）"),
    ]
    assert [one.yuan for one in amounts_in(INPUTS / "unit-in-heading.xlsx")] == [13865000]


def test_a_whole_number_takes_the_unit_above_its_table():
    found = amounts_in(INPUTS / "whole-numbers.xlsx")
    assert [(one.name, one.yuan, one.unit_from) for one in found] == [
        ("125.5万元", 1255000, "单位：万元"),
        ("86万元", 860000, "单位：万元"),
    ]


@pytest.mark.parametrize("name", ["empty-cells.docx", "empty-cells.pdf"])
def test_an_empty_cell_moves_no_figure_to_another_heading(name):
    assert [(one.yuan, one.heading) for one in amounts_in(INPUTS / name)] == [
        (1205000, "违规金额"),
        (1205000, "已整改金额"),
        (860000, "违规金额"),
        (860000, "未整改金额"),
    ]


def test_accountants_losses_are_all_found_and_negative():
    assert "; ".join(map(said, amounts_in(ROOT / "tests/amounts/losses.docx"))) == (
        "-1200 no unit; -352000 CNY; -86.5 no unit; -865000 CNY; -3400 CNY; -12505000 CNY; "
        "-125000 CNY"
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "traditional.txt",
            {
                "民國112年6月18日": "2023-06-18",
                "新台幣320萬元": "3200000 TWD",
                "300餘萬元": "3000000 TWD True",
            },
        ),
        ("vague-amounts.txt", {"五十几万元": "500000 CNY True"}),
        (
            "tender-times.txt",
            {
                "2023年9月4日9:00至2023年9月8日17:00": "2023-09-04 2023-09-08",
                "2023年9月25日9时30分": "2023-09-25",
            },
        ),
    ],
)
def test_other_spellings_have_their_values(name, expected):
    found = mentions((INPUTS / name).read_text("utf-8"), *(f"{one}/A" for one in expected))
    assert [said(one).removesuffix(" low score") for one in found] == [*expected.values()]


TABLES = """
单位：港币⏎项目→金额⏎设备→30万元⏎材料→1200⏎运费→人民币5元 | 300000 HKD; 1200 HKD; 5 CNY
单位：元⏎项目→金额（万元）⏎设备→86⏎材料→500元 | 860000 CNY; 500 CNY
项目→金额（万美元）⏎设备→3-5⏎材料→86万元 | 30000 50000 USD; unit unclear
项目→金额⏎设备→86⏎材料→86万 | 86 no unit; 860000 CNY
项目→单价（元/吨）⏎水泥→480⏎钢材→3900 | 480 CNY/吨; 3900 CNY/吨
单位：万元⏎项目→金额⏎设备→86⏎材料→14⏎合计→100 | 860000 CNY; 140000 CNY; 1000000 CNY total
单位：元⏎项目→金额⏎设备→86⏎材料→14⏎合计→110 | 86 CNY; 14 CNY; 110 CNY total parts do not add up
单位：万元⏎项目→2023年⏎营业收入→12⏎其中：出口→2⏎毛利率→9 | 120000 CNY; 20000 CNY part
单位：万元⏎项目→2023年⏎净利润→12⏎每股收益→0.5 | 120000 CNY; unit unclear
单位：万元⏎项目→金额⏎设备→8O.5⏎材料→1,25⏎运费→12 CR | figure unclear; figure unclear; figure unclear
单位：万元⏎项目→金额⏎设备→86（含税）⏎材料→详见附件1⏎运费→下浮5%⏎税款→0 | 860000 CNY; 0 CNY
中标金额（万元）：86 工期：30天 开标时间：2023年9月25日 | 860000 CNY; 2023-09-25
合同总价：人民币壹万元整（¥10,000.00），其中税款500元。 | 10000 CNY
项目→签订日期⏎设备→202305⏎材料→112/06/18⏎运费→2023.1 | 2023-05; 2023-06-18; date unclear
項目→金額⏎設備→新台幣5元⏎材料→人民幣6元⏎運費→7元 | 5 TWD; 6 CNY; unit unclear
"""


@pytest.mark.parametrize("line", TABLES.strip().splitlines())
def test_a_figure_is_read_with_its_table(line):
    text, expected = line.split(" | ")
    assert "; ".join(map(said, mentions(text))) == expected


def test_the_unit_of_money_is_not_that_of_counts_years_or_prose():
    found = mentions(LEDGER + "⏎⏎另有差额1,200.5待查。", "2023/N", "12/N", "40/N", "1,200.5/N")
    assert [(one.name, one.yuan) for one in found if one.entity.label == "N"] == [
        ("2023", None),
        ("12", None),
        ("40", None),
        ("1,200.5", None),
    ]
    assert [one.checks for one in found if one.entity.label == "N"] == [("low score",)] * 4


@pytest.mark.parametrize(
    ("labels", "found", "expected"),
    [
        ("ORG 地点", "", ""),
        ("ORG 地点", "900/ORG", "ORG"),
        ("ORG MONEY DATE", "900/ORG 860/DATE 元/MONEY", "MONEY MONEY MONEY MONEY"),
        ("预算金额 中标金额", "900/中标金额", "预算金额 中标金额 预算金额 中标金额"),
        ("中标金额", "", "中标金额 中标金额"),
        ("金额 中标价", "", "金额 中标价 金额 中标价"),
        ("BUDGET_AMOUNT BID_AMOUNT", "860/BID_AMOUNT", "BID_AMOUNT BID_AMOUNT"),
        ("A B", "900/A 500/A", "A A"),
    ],
)
def test_a_column_gets_the_label_that_fits_it(labels, found, expected):
    marked = mentions(BIDS, *found.split(), labels=labels.split())
    assert [one.entity.label for one in marked] == expected.split()


@pytest.mark.parametrize(
    ("labels", "count"), [("涉案金额", 2), ("涉案金额 罚款", 0), ("条款", 0), ("资产", 0)]
)
def test_a_plain_heading_takes_the_only_label_of_amounts(labels, count):
    assert len(mentions("项目→金额（元）⏎设备→86⏎材料→14", labels=labels.split())) == count


def test_rules_beat_a_column():
    rules = [Rule("限额", "900"), Rule("", "480", "never")]
    assert [(one.name, one.entity.label, one.source) for one in mentions(BIDS, rules=rules)] == [
        ("900元", "限额", "rule"),
        ("860元", "AMOUNT", "table"),
        ("500元", "AMOUNT", "table"),
    ]


def test_a_mention_comes_back_from_its_json():
    record = Record(LEDGER.replace("→", "\t"))
    for one in mentions(record, "水利局/ORG"):
        assert Mention.from_json(one.entity, one.to_json(record.text), record.text) == one


def test_every_output_has_the_row_heading_and_unit(cli, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_jsonl(tmp_path / "in.jsonl", [{"text": LEDGER.replace("→", "\t")}])
    (tmp_path / "rules.csv").write_text("label,text\n金额,一元", encoding="utf-8")
    searches, find = [], figures_module.find_expressions
    monkeypatch.setattr(
        figures_module, "find_expressions", lambda flat: searches.append(1) or find(flat)
    )
    for kind in ("jsonl", "csv", "xlsx", "html"):
        cli("predict", saved, "in.jsonl", "--rules", "rules.csv", "-o", f"out.{kind}")
    assert len(searches) == 4  # Once for each run.
    right = [
        ["水利局", "金额", "单位：万元", ""],
        ["教育局", "金额", "单位：万元", ""],
        ["合计", "金额", "单位：万元", "total"],
    ]
    spans = [
        one for one in read_jsonl(tmp_path / "out.jsonl")[0]["spans"] if one["label"] == "金额"
    ]
    keys = "row", "heading", "unit_from", "role"
    assert [[one.get(key, "") for key in keys] for one in spans] == right
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        tables = [[*csv.reader(file)], [*openpyxl.load_workbook("out.xlsx").active.values]]
    for head, *rows in tables:
        rows = [dict(zip(head, row, strict=True)) for row in rows if row[1] == "金额"]
        assert [[row[key.replace("_", " ")] or "" for key in keys] for row in rows] == right
        assert [int(row["yuan"] or 0) for row in rows] == [860000, -140000, 0]
    lines = (tmp_path / "out.html").read_text("utf-8").splitlines()
    rows = [re.findall("<td>(.*?)</td>", line) for line in lines if "单位：万元</td>" in line]
    assert [row[5:9] for row in rows if row[1] == "金额"] == right


def test_only_the_listed_labels_mark_columns(saved):
    text = BIDS.replace("→", "\t")
    nlp = spacy.blank("zh")
    pipe = nlp.add_pipe("mpbcner_rules")
    doc = nlp(text)
    assert not doc.spans["sc"]
    pipe.cell_labels = ["中标金额"]
    doc = nlp(text)
    assert [one._.mpbcner_value.value for one in doc.spans["sc"]] == [860, 480]
    add_rules(nlp := spacy.load(saved))
    assert nlp.config["components"]["mpbcner_rules"]["cell_labels"] == ["LOC", "ORG", "PRODUCT"]
