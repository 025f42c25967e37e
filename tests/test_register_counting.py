"""Money that prose states twice is added up once, or flagged."""

import csv
import re

import pytest

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.register.describing import describe
from spacy_mpbcner.workflow.files.writers import save_records

from .test_register_tables import mentions

# Each sum in turn: + is added, t a total, p a part, ? may count twice, ! does not add up.
CASES = """
甲60万元，乙40万元，共计100万元。 | ++t
甲60万元。⏎⏎乙40万元。⏎⏎合计：100万元。 | ++t
共计100万元：甲60万元、乙40万元。 | t++
甲3.33万元，乙13.33万元，两项合计16.67万元。 | ++t
甲60万元，乙40万元，共计110万元。 | ++!
甲60万元，乙40万元。今年累计投入300万元。 | +++
挤占资金共计412.8万元，其中：甲210万元、乙150.3万元、丙52.5万元。 | +ppp
拨付100万元。其中，甲60万元；乙40万元。收回5万元。 | +pp+
拨付100万元（其中：中央60万元，省级30万元），收回5万元。 | +pp+
拨付100万元，其中甲60万元（其中设备10万元），乙40万元。 | +ppp
收入100万元，比上年增加5万元，其中税收60万元、罚款8万元。 | ++pp
收入100万元，其中税收60万元；支出80万元。 | +p+
总价100万元，其中增值税13万元，保证金10万元。 | +p?
总价100万元（含税金13万元），另付运费2万元。 | +p+
总价100万元（含税），保证金10万元。 | ++
总价100万元，不含运费2万元，不包括保险1万元。 | +++
罚款5万元。查处企业三家，其中甲厂欠税60万元。 | ++
涉及500万元，含量超标罚款3万元。 | ++
投资100万元建成项目3个，其中一个已停用，造成损失40万元。 | +?
金额：100万元⏎⏎其中：⏎⏎1.设备60万元。⏎⏎2.安装30万元。⏎⏎运费5万元。 | +pp+
共收35万元，包括咨询费20万元、服务费15万元。 | +pp
中标17917.49万元，一标13868.67万元，二标4048.82万元。 | ?++
甲30万元，乙20万元，丙10万元。 | +++
中标8686万元。⏎⏎本次中标金额为8686万元。 | +?
甲罚款5万元，乙罚款5万元。 | ++
借款100万元。⏎⏎到期归还本金100万元。 | +?
项目→金额⏎设备→80万元⏎材料→14万元⏎⏎设备款80万元已付。 | ++?
合同总价为100万元。⏎⏎项目→金额⏎设备→86万元⏎材料→14万元 | t++
项目→金额⏎设备→86万元⏎材料→14.5万元⏎⏎县财政拨付了100.5万元。 | ++?
摘要→金额⏎房租→1250元⏎房租→1250元 | ++
摘要→金额⏎付房租500元→500元⏎水费→80元 | ?++
项目→金额⏎设备→86万元（其中税款5万元）⏎材料→14万元 | +p+
项目→金额⏎设备→30万元⏎（一）材料→14万元 | ++
"""
MARKS = {
    ("", ()): "+",
    ("total", ()): "t",
    ("part", ()): "p",
    ("", ("may be counted twice",)): "?",
    ("total", ("parts do not add up",)): "!",
}


def sums_of(text, labels="A" * 9):
    text = text.replace("→", "\t").replace("⏎", "\n")
    found = zip(re.finditer(r"[\d.]+万?元", text), labels, strict=False)
    return describe(Record(text, [Entity(*one.span(), label, 0.9) for one, label in found]))


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_sum_counts_once(case):
    text, marks = case.split(" | ")
    found = sums_of(text)
    assert "".join(MARKS[one.role, one.checks] for one in found) == marks
    assert [one.yuan is not None for one in found] == [mark in "+?" for mark in marks]


@pytest.mark.parametrize(
    "form",
    [
        "项目→金额（元）→经办人→金额大写⏎房租→1200→王芳→{}⏎水费→80→李强→",
        "金额（小写）→¥1,200.00⏎付款人→临溪市第二人民医院后勤保障服务中心驻江北工作站⏎金额（大写）→{}",
        "大写：{}⏎⏎用途：二〇二四年第一季度办公用房的房租及物业服务管理费用⏎⏎手续费：5元⏎⏎金额：1200元",
    ],
)
def test_capitals_that_stand_apart_count_once_or_are_flagged(form):
    def large(capitals):
        found = mentions(form.format(capitals), labels=["AMOUNT"])
        return [(one.yuan, one.checks) for one in found if (one.yuan or 100) >= 100]

    assert large("壹仟贰佰元整") == [(1200, ())]
    assert large("壹仟叁佰元整") == [(None, ("capitals and figures differ",))]


@pytest.mark.parametrize(
    ("text", "yuan"),
    [
        ("借款人民币　伍　万　叁　仟　零　佰　零　拾　零　元（￥53000元）。", 53000),
        ("金额（大写）：⊗拾⊗万贰仟叁佰肆拾零元零角零分　￥2340.00", 2340),
        ("金额（大写）：零拾零万陆仟零佰伍拾⊗元⊗角⊗分", 6050),
        ("金额（大写）：壹拾零万零仟零佰零拾伍元", 100005),
        ("金额（大写）：壹仟零拾元", 1010),
    ],
)
def test_capitals_in_the_printed_places_of_a_receipt_are_read(text, yuan):
    [one] = mentions(text, "仟/AMOUNT", labels=["AMOUNT"])
    assert one.yuan == yuan


def test_a_sum_that_a_word_touches_is_flagged_in_its_column():
    found = mentions("项目→金额（元）⏎设备→7,777.00注⏎材料→第2期⏎运费→80")
    assert [(one.yuan, one.checks) for one in found] == [(None, ("unit unclear",)), (80, ())]


@pytest.mark.parametrize(
    ("first", "second", "is_flagged"),
    [
        ("甲公司中标100万元。", "更正：甲公司中标1000000元。", True),
        ("甲公司中标100万元。", "乙公司中标100万元。", False),
        ("甲公司中标100.594万元。", "成交价为1005940元。", True),
        ("2031年5月甲公司中标100万元。", "2031年6月更正，甲公司中标100万元。", True),
        ("甲公司交2031年5月租金5万元。", "甲公司交2031年6月租金5万元。", False),
        ("罚款5万元。", "罚款5万元。", True),
        ("因超载罚款5万元。", "因排污罚款5万元。", False),
        ("甲公司应付0元。", "甲公司应付0元。", False),
    ],
)
def test_a_sum_that_an_earlier_document_states_is_flagged(tmp_path, first, second, is_flagged):
    marked = re.compile(r"(?P<AMOUNT>[\d.]+万?元)|(?P<ORG>.公司)|(?P<DATE>\d+年\d月)")
    records = [
        Record(text, [Entity(*one.span(), one.lastgroup) for one in marked.finditer(text)])
        for text in (first, second)
    ]
    save_records(records, tmp_path / "a.csv")
    rows = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    checks = [row["check"] for row in rows if row["yuan"]]
    assert checks == ["", "an earlier document has this sum too" * is_flagged]


def test_sums_of_other_labels_are_no_parts():
    assert all(one.yuan for one in sums_of("总价100万元，其中增值税13万元。", "AB"))


def test_a_sum_with_its_own_symbol_shares_no_scale():
    text = "支付HK$1,200及US$3.5万。"
    [one] = describe(Record(text, [Entity(2, 10, "A", 0.9)]))
    assert (one.value.value, one.value.unit) == (1200, "HKD")
