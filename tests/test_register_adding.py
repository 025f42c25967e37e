"""What stands under `yuan` may be added up."""

import re

import pytest

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.documents.readers.runs import Run, join_runs
from spacy_mpbcner.register.describing import describe

from .test_register_tables import mentions

# Each amount in turn: its yuan, or else its role and value. A ? is a flag.
TABLES = """
单位：万元⏎名称→数量→单价→金额⏎电脑→20→4500→9⏎桌子→50→800→4 | u4500 90000 u800 40000
单位：万元⏎名称→数量→单价→金额⏎电脑→20→0.45→9⏎汽车→2→15→30 | u4500 90000 u150000 300000
单位：万元⏎名称→单价→金额⏎电脑→4500→9⏎桌子→800→4 | ? 90000 ? 40000
名称→单价（元）→金额（元）⏎电脑→4500→9000⏎桌子→800→4000 | u4500 9000 u800 4000
单位：万元⏎部门→资产数→预算数⏎水利局→12→86⏎教育局→7→14 | ? 860000 ? 140000
单位：万元⏎部门→项目数⏎水利局→1,200⏎教育局→7 | ? ?
单位：万元⏎项目→2022年→2023年⏎项目数→12→15⏎收入→86→90 | ? ? 860000 900000
单位：元⏎项目→金额⏎维生素A+D→60⏎材料B→45⏎投入（A+B）→105⏎运费→7 | 60 45 t105 7
单位：元⏎部门→收入①→支出②→结余③=①-②⏎水利局→60→45→15⏎教育局→9→2→7 | 60 45 t15 9 2 t7
单位：元⏎项目→本期→上期⏎收入→86→70⏎成本→50→45⏎费用→4→3⏎营业利润→32→22 | 86 70 50 45 4 3 t32 t22
单位：元⏎项目→本期→上期⏎营业收入→860→700⏎营业成本→500→450⏎其他利润→360→220 | 860 700 500 450 360 220
单位：元⏎项目→金额⏎工程款→100⏎其中：设备→60⏎安装→30⏎运费→50 | 100 p60 p30? 50
单位：元⏎项目→金额⏎工程款→100⏎其中：设备→60⏎安装→30⏎运费→50⏎合计→150 | 100 p60 p30 50 t150
单位：元⏎项目→金额⏎工程款→100⏎其中：设备→60⏎安装→30⏎运费→50⏎合计→180 | 100 p60 30 50 t180
"""
PROSE = """
每平方米4500元，总价45万元。 | u4500 450000
单价为80元，共付8000元。 | u80 8000
按300元/课时付酬，每人补助500元。 | u300 u500
每年审计一次，罚款5万元。 | 50000
单价过高多付35万元，因单价调整增加造价12万元。 | 350000 120000
单价合同金额86万元。 | 860000
"""


def shown(found):
    def show(one):
        size = f"{one.value.value.normalize():f}" if one.value else ""
        assert (one.yuan is None) == bool(one.role or not one.value)
        return one.role[:1] + size + "?" * bool(one.checks)

    return " ".join(map(show, found))


@pytest.mark.parametrize("case", TABLES.strip().splitlines())
def test_a_table(case):
    text, expected = case.split(" | ")
    assert shown(mentions(text)) == expected


def in_prose(text):
    spans = re.finditer(r"￥?[\d.⁵⁰]+(?:万?元)?", text)
    return describe(Record(text, [Entity(*one.span(), "AMOUNT", 0.9) for one in spans]))


@pytest.mark.parametrize("case", PROSE.strip().splitlines())
def test_a_price_in_prose(case):
    text, expected = case.split(" | ")
    assert shown(in_prose(text)) == expected


@pytest.mark.parametrize("text", ["售价￥99⁵⁰", "售价99⁵⁰元", "售价￥99⁵⁰元。", "售价99⁵元"])
def test_raised_digits_may_be_cents_or_a_note(text):
    assert shown(in_prose(join_runs([Run(text)]))) == "?"
