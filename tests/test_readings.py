"""A value is read with what stands around its span, and a sum counts once."""

import random
import re
from datetime import date, timedelta
from decimal import Decimal
from itertools import combinations

import cn2an
import pytest

from spacy_mpbcner.core.entities import Entity
from spacy_mpbcner.core.mending import Mender
from spacy_mpbcner.register.marking.rule_set import Rule, RuleSet
from spacy_mpbcner.register.marking.steps import find_mentions
from spacy_mpbcner.register.values.figures import Figures
from spacy_mpbcner.register.values.value import Value

from .helpers import ROOT
from .test_values import AMOUNTS, DATES, cases

# Between ‹ and › stands a span. Then come the value or the doubt of each, as `said` words them.
IN_CONTEXT = """
结余为负‹86万元›。 | -860000 CNY
净利润负‹86万元› | -860000 CNY
结餘為負‹86萬元›。 | -860000 CNY
由其负责‹86万元›，负债‹5万元›，担负‹3万元›，税负‹2%› | 860000 CNY; 50000 CNY; 30000 CNY; 2 %
被告负‹50%›的责任 | sign unclear
误差为正负‹5元›，即±‹5元› | sign unclear; sign unclear
净利润△‹86万元›。 | -860000 CNY
△‹50万元›以上的合同须报批 | sign unclear
较上年▲‹5万元› | sign unclear
净利润为—‹12.5万元›。 | -125000 CNY
净利润：—‹12.5万元› | -125000 CNY
办公费—‹12.5万元›。 | sign unclear
最大的一笔——‹12.5万元›——未入账 | 125000 CNY
办公费 - ‹500元› | sign unclear
结余为 - ‹860 万元›。 | -8600000 CNY
名单：⏎- ‹500元›的罚款⏎- ‹600元›的罚款 | sign unclear; sign unclear
标段A-‹500万元› | sign unclear
项目一-‹500万元› | figure unclear
2021-‹860万元› | figure unclear
2021年-‹42.7万元› | -427000 CNY
甲→‹86.00› -‹35.20› | 86; -35.2
甲→‹1,200.00›-→乙 | sign unclear
结余‹100万元›-‹20万元› | 1000000 CNY; sign unclear
甲→（‹35.20万元›） | -352000 CNY
│甲│(‹12.5%›)│ | -12.5 %
甲→(¥‹1,200.00›)→$(‹35›) | -1200 CNY; -35 USD
净利润为（‹35.20万元›）。 | -352000 CNY
结余(‹1,234.50›)万元 | -12345000 CNY
价款人民币（ ‹500› ）元 | sign unclear
工程款（‹860万元›）未付 | sign unclear
工程款（约‹860万元›）、利息（-‹5万元›） | 8600000 CNY ?; -50000 CNY
工程款（含税‹860万元›），占比（‹12.5%›） | 8600000 CNY; 12.5 %
（1）‹860万元›（含税）；（2）‹5万元› | 8600000 CNY; 50000 CNY
甲→(‹1›)→乙 | -
合约‹5万元›，违约‹6万元›，节约‹7万元›，逾期‹8万元› | 50000 CNY; 60000 CNY; 70000 CNY; 80000 CNY
折合约‹5万元›，逾‹8万元›，需要约 ‹9 万元› | 50000 CNY ?; 80000 CNY ?; 90000 CNY ?
附近‹3户›，‹5万元›余款，‹6万元›多付，‹7万›余额 | 3 户; 50000 CNY; 60000 CNY; 70000
‹300›餘萬元，‹5万元›左右，‹3万›多。 | 3000000 CNY ?; 50000 CNY ?; 30000 ?
损失数‹百万元›，十几‹万元› | figure unclear; 100000 CNY ?
‹五万元›一分未还，‹5元›一斤，‹10元›5分钟 | 50000 CNY; 5 CNY; 10 CNY
花了‹三元›五。 | figure unclear
‹30万›项目资金，‹3万›人，‹6个›月 | 300000; 30000 人; -
单价‹80元›/平方米，‹43.6›（万元/年） | 80 CNY/平方米; 436000 CNY/年
在大陆‹十万元›，其中之一‹50万元› | 100000 CNY; 500000 CNY
（港币）‹500万元›，‹3万元›（币种：美元） | 5000000 HKD; 30000 USD
人民币‹100万元›美元‹20万元› | 1000000 CNY; 200000 USD
‹50万元›缅甸币，缅甸币‹50万元› | figure unclear; figure unclear
以货币‹50万元›出资，‹60万元›货币资金 | 500000 CNY; 600000 CNY
US$‹3.5› million，‹5›k元 | figure unclear; -
总投资‹1.2›×10⁴万元，120/‹860万元›，1,2O‹0元› | figure unclear; figure unclear; figure unclear
金额（单位：万元）：‹259.07› | 2590700 CNY
金额（美元）：‹3万›，金额/万元：‹86› | 30000 USD; 860000 CNY
金额（万元）：‹2590700元› | 2590700 CNY
金额（万元）：¥‹259.07› | 2590700 CNY
金额（万元）：‹2023.5› | 20235000 CNY
金额（万元）：‹3›-5 | 30000..50000 CNY
金额（万元）：-‹3.5› | -35000 CNY
金额（万元）→‹259.07›→日期 | 2590700 CNY
收入（万元）→‹1,200›→‹9.1› | 12000000 CNY; 91000 CNY
单位：万元⏎⏎甲→‹1,250.50›→‹86元› | 12505000 CNY; 86 CNY
金额：‹43.6›　　万元，‹5›____万元 | 436000 CNY; 50000 CNY
‹壹 佰› 贰 拾 万 元 整 | 1200000 CNY
甲 ‹86万› ‹35万› | 860000; 350000
共 3 亿 ‹5000 万元› | 350000000 CNY
合计1,2⏎‹50.5万元› | 12505000 CNY
结余为-1,2⏎⏎‹34,567.89元›，共86⏎⏎.‹5万元› | -1234567.89 CNY; 865000 CNY
合计1,200⏎⏎‹34元› | 34 CNY
合计‹86›⏎万元 | 860000 CNY
年度2021⏎‹860万元› | 8600000 CNY
增长2.5，‹300万元›已付 | 3000000 CNY
3至‹5万元›（港币） | 30000..50000 HKD
从‹1,150元›到‹2,890元›不等 | 1150..2890 CNY; same sum as another row
增加‹100万元›至‹300万元› | 1000000 CNY; 3000000 CNY
支付‹50万元›到3个账户 | 500000 CNY
两万‹5000元›，3点‹5万元›，‹3›个亿 | 25000 CNY; figure unclear; figure unclear
壹佰参‹拾万元›，廿‹五万元› | figure unclear; figure unclear
附件1港币‹5万元›，USD ‹100› HKD ‹200› | 50000 HKD; 100 USD; 200 HKD
序号→金额（万元）→⏎⏎‹1›→甲 | -
利润是负的‹86万元›，‹5万元›（亏损） | -860000 CNY; sign unclear
总价（含税，万元）：‹259.07›，金额 万元：‹86› | 2590700 CNY; 860000 CNY
‹500万元›（以港币计），JP¥‹500›，R$‹500› | 5000000 HKD; 500 JPY; figure unclear
‹12元›4分的利息，三、‹四万元› | 12.04 CNY; figure unclear
‹壹万元整›（¥：‹10,000.00›） | 10000 CNY; same sum as another row
‹壹万元整›，¥9,000 | capitals and figures differ
‹3万元和5万元› | figure unclear
‹合同金额：860万元。›‹5元店› | 8600000 CNY; -
‹壹万元整›（‹¥1,000.00›） | capitals and figures differ; capitals and figures differ
¥1,000.00（大写：‹壹万元整›） | capitals and figures differ
合计（大写）→壹万元整→（小写）→‹1,000.00› | capitals and figures differ
金额（大写）：‹壹万元整›⏎⏎合同金额（小写）：1000元 | capitals and figures differ
单价‹500元›，合计（大写）‹壹万元整› | 500 CNY; 10000 CNY
大写：‹壹万元整›，小写：‹10000元› | 10000 CNY; same sum as another row
港币壹万元整（‹$10,000›） | 10000 HKD
壹万（‹10,000›）元 | 10000 CNY
分别为‹一万元›、‹10000元›、‹10000元› | 10000 CNY; 10000 CNY; 10000 CNY
甲→‹壹万元›⏎⏎乙→‹10000元› | 10000 CNY; 10000 CNY
‹100万美元›（折合人民币‹700万元›） | 1000000 USD; same sum as another row
100万美元（折合人民币‹700万元›） | 7000000 CNY
合同价‹120万元›（含13%增值税），大写‹壹佰贰拾万元整› | 1200000 CNY; same sum as another row
‹120万元›（含税额‹5万元›），大写‹壹佰贰拾万元› | 1200000 CNY; 50000 CNY; same sum as another row
‹120万元›（含13%增值税），大写壹佰贰拾壹万元整 | capitals and figures differ
‹120万元›。大写：壹佰贰拾壹万元整 | capitals and figures differ
总价为‹120万元›，计人民币‹壹佰贰拾万元整› | 1200000 CNY; same sum as another row
‹120万元›（含税价，‹壹佰贰拾万元整›） | 1200000 CNY; same sum as another row
甲付‹壹万元›，乙付‹10000元›；‹5元›，共计‹壹万元› | 10000 CNY; 10000 CNY; 5 CNY; 10000 CNY
‹100万美元›（按汇率7.1折合‹710万元›） | 1000000 USD; same sum as another row
结余为\uf02d‹8万元›，3\ufffd‹5万元› | sign unclear; sign unclear
净资产为负值‹86万元›，余额为红字‹5万元› | -860000 CNY; sign unclear
甲→<‹1,200.00›>→〈‹5元›〉→<‹5元› | sign unclear; sign unclear; 5 CNY ?
甲厂（‹80万元›）、乙厂（‹60万元›）和丙（集团）公司（‹5,000元›） | 800000 CNY; 600000 CNY; 5000 CNY
净利润（‹80万元›）、净资产（‹30万元›） | sign unclear; sign unclear
甲厂（‹80万元›）。乙厂（‹60万元›） | sign unclear; sign unclear
分别为‹120›、-‹1.5›和‹3万美元› | 1200000 USD; -15000 USD; 30000 USD
分别为‹5000›、‹1.2万元› | figure unclear; 12000 CNY
支付‹1.5›、‹2.5亿元›；‹1›、‹30万元› | figure unclear; 250000000 CNY; -; 300000 CNY
序号 金额⏎1 ‹500万元›⏎卫生局 12 ‹340万元› | figure unclear; figure unclear
拨付1 ‹500万元›→2 ‹300元› | 15000000 CNY; 2300 CNY
12。‹5万元›，1**‹35万元› | figure unclear; figure unclear
港币共计‹50万元›，‹50万›澳币，‹50›（万）美元 | 500000 HKD; 500000 AUD; 500000 USD
美元存款‹20万元›，‹50万元›的港币，‹50万›法郎 | figure unclear; figure unclear; figure unclear
100万美元及配套‹50万元›，美元存款折合‹7万元› | 500000 CNY; 70000 CNY
‹50万元›（新台币，下同），‹30万元›，人民币‹5元› | 500000 TWD; 300000 TWD; 5 CNY
‹5万元›（含）以上 | 50000 CNY ?
单位：万元⏎⏎甲→‹1,200.5›⏎⏎单位：元⏎⏎乙→‹3,500.00› | 12005000 CNY; 3500 CNY
单位：元⏎⏎项目→金额（万）⏎⏎甲→‹1,200.5› | 12005000 CNY
序号→项目→金额（含税，万元）⏎1→设备→86⏎2→材料→收入‹1,200.5› | unit unclear
以万元为单位⏎⏎甲→‹1,200.5› | 12005000 CNY
甲→‹1,200.5›→万元 | 12005000 CNY
甲→‹1,200.5›⏎⏎注：以上金额单位均为万元。 | 12005000 CNY
共5万元，43.6（万元）⏎⏎甲→‹1,200.5›⏎⏎单位：万元 | 1200.5
‹2023年›5月12日，‹2021年›底，‹2023年›中标 | 2023-05-12; 2021 ?; 2023
‹2023年›5、6月，‹2023年2月›30日 | date unclear; date unclear
‹2023年›前5个月，农历‹2023年5月› | date unclear; date unclear
‹截至2023年›上半年末，‹2023年›二季度初 | 2023-06; 2023-04
‹2023年6月30日›前，‹2023年›前往 | 2023-06-30 ?; 2023
‹2023年5月›12个项目，‹2023年›3号文 | 2023-05; 2023
自‹2021年1月1日›起至‹2023年12月31日›止 | 2021-01-01; 2023-12-31
‹2023年9月4日›9:00至2023年9月8日17:00 | 2023-09-04..2023-09-08
‹2023年9月4日9:00›至‹2023年9月8日›17:00 | 2023-09-04; 2023-09-08
‹2023年5月12日›‹三点五万元› | 2023-05-12; 35000 CNY
民國‹99年›6月，民國‹112年›2月30日 | 2010-06; date unclear
‹2021年3月›至6月 | 2021-03..2021-06
2021、‹2022年›，‹2 0 2 3 年› | 2022; 2023
‹2023年农村改厕项目›，‹三亚›，‹万科› | -; -; -
"""


def marked(text, label="A"):
    entities = []
    while (start := text.find("‹")) >= 0:
        entities.append(Entity(start, text.index("›") - 1, label, 0.9))
        text = text.replace("‹", "", 1).replace("›", "", 1)
    return text, entities


def said(reading):
    if reading is None or reading.value is None:
        return reading.doubt if reading else "-"
    *ends, unit, vague = reading.value
    ends = [f"{end.normalize():f}" if isinstance(end, Decimal) else end for end in ends]
    return " ".join(filter(None, ["..".join(filter(None, ends)), unit, "?" * vague]))


def value_at(text, start, end):
    reading = Figures(text).read([entity := Entity(start, end, "A")]).get(entity)
    return reading and reading.value


@pytest.mark.parametrize("line", IN_CONTEXT.strip().splitlines())
def test_a_span_is_read_with_what_stands_around_it(line):
    text, expected = line.split(" | ")
    text, entities = marked(text.replace("⏎", "\n").replace("→", "\t"))
    readings = Figures(text).read(entities)
    assert "; ".join(said(readings.get(one)) for one in entities) == expected


def test_what_is_read_alone_is_read_in_a_sentence():
    for text, value in [*cases(AMOUNTS, Decimal), *cases(DATES, str)]:
        assert value_at(f"经查，{text}。", 3, 3 + len(text)) == value, text


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("付给王五‹三万元›", "王五", "30000 CNY"),
        ("付给王超‹5万元›", "王超", "50000 CNY"),
        ("付给张三‹十万元›", "张三", "figure unclear"),
    ],
)
def test_a_name_may_end_as_a_sum_begins(text, name, expected):
    text, [amount] = marked(text)
    assert said(Figures(text).read([Entity(2, 2 + len(name), "PER"), amount])[amount]) == expected


def sentences():
    lines = (ROOT / "tests/amounts/sentences.tsv").read_text("utf-8").splitlines()
    for text, right in (line.split("\t") for line in lines[1:]):
        figure, *unit = right.split(",")[0].split()
        if re.fullmatch(r"-?[\d.]+", figure):
            yield text, Value(Decimal(figure), None, unit[0] if unit else None, "vague" in right)
        else:
            yield text, None if right == "no value" else Value(figure)


@pytest.mark.parametrize(("text", "right"), [*sentences()])
def test_no_span_of_a_sentence_has_a_wrong_value(text, right):
    spans = [*combinations(range(len(text) + 1), 2)]
    assert {value_at(text, *span) for span in spans} == {None, right}
    # A model that marks everything at once still gives the sum one row.
    if right and isinstance(right.value, Decimal):
        valued = [Entity(*span, "A", 0.9) for span in spans if value_at(text, *span)]
        [mention] = find_mentions(Figures(text), valued)
        assert value_at(text, *mention.entity[:2]) == right


def test_a_rule_that_leaves_the_sign_out_does_not_lose_it():
    text, rules = "支付了-860万元。", RuleSet([Rule("A", r"\d+万元", "pattern")])
    for found in ([], [Entity(3, 9, "A", 0.9)], [Entity(2, 7, "A", 0.9)]):
        [mention] = find_mentions(Figures(text), found, rules=rules)
        assert value_at(text, *mention.entity[:2]).value == -8600000


def test_a_sum_under_two_labels_keeps_both_rows_and_one_value():
    text, entities = "付50万元港币。", [Entity(1, 5, "A", 0.9), Entity(1, 7, "B", 0.8)]
    pieces = [Entity(5, 7, "A", 0.9), Entity(5, 7, "币种", 0.9)]
    kept = [one.entity for one in find_mentions(Figures(text), [*entities, *pieces])]
    readings = Figures(text).read(kept)
    assert [(one.label, said(readings.get(one))) for one in kept] == [
        ("B", "same sum as another row"),
        ("A", "500000 HKD"),
        ("币种", "-"),
    ]


@pytest.mark.parametrize(
    ("text", "count"), [("三元食品", 2), ("5元拨付", 1), ("5元商店改造项目", 2)]
)
def test_a_name_that_holds_a_sum_is_no_second_reading(text, count):
    assert (
        len(find_mentions(Figures(text), [Entity(0, len(text), "A"), Entity(0, 2, "A")])) == count
    )


def test_a_date_is_one_mention_and_the_ends_of_a_range_are_two():
    text = "2023年5月12日签约，2023年5月12日至2024年1月1日施工"
    edges = [(0, 7, 0.8), (0, 10, 0.9), (5, 10, 0.7), (13, 23, 0.9), (24, 33, 0.9)]
    spans = [Entity(start, end, "A", score) for start, end, score in edges]
    assert [one.entity for one in find_mentions(Figures(text), spans)] == [spans[1], *spans[3:]]


def random_sum(rng):
    """What stands before a sum, the sum, what follows it, and its value."""
    cents = int("".join(rng.choices("000123456789", k=rng.randint(3, 11)))) + 100
    number, scale = Decimal(cents) / 100, rng.choice(["", "", "万", "亿"])
    name, code = rng.choice([("", "CNY"), ("人民币", "CNY"), ("港币", "HKD"), ("新台幣", "TWD")])
    about = rng.choice(["", "", "", "约", "逾", "近", "不超过"])
    sign = rng.choice(["", "", "", "-", "－", "−", "负", "△", "—", "()"])
    figure = rng.choice([f"{number:,}", f"{number:,.2f}", f"{number}"])
    capitals, style = cn2an.an2cn(str(number), "rmb"), rng.randrange(6)
    before, after = rng.choice(
        [
            ("结余为", "。"),
            ("2021年余额为", "，已上缴3个单位。"),
            ("甲\t12\t", "\t5"),
            ("负债：", ""),
        ]
    )
    if style == 0:
        scale, body = "", name + capitals
    elif style == 1:
        scale, sign, body = "", "", f"{name}{capitals}（{rng.choice(['', '小写：'])}{figure}元）"
    elif style == 2:
        body = f"{name}{figure}（{scale}元）"
    elif style == 3:
        before, after, body = f"金额（{name}{scale}元）：", "；", figure
    else:
        forms = [f"{name}{figure}{scale}元", f"{figure}{scale}元{name}"]
        body = rng.choice([*forms, f"{figure}{scale}元（{name or '含税'}）"])
    if sign == "()":
        is_loss = style > 3 and "含税" not in body
        before, after, about = "甲\t", "\t乙", ""
        sign, written = (sign, f"（{body}）") if is_loss else ("", body)
        if style == 3:
            written = f"{name}{figure}{scale}元"
    else:
        written = about + sign + body
    if rng.random() < 0.2:
        written = re.sub(r"[\d,.]+", r" \g<0> ", written).strip()
    elif rng.random() < 0.2:
        written = written.translate({ord(digit): ord(digit) + 0xFEE0 for digit in "0123456789."})
    number *= {"": 1, "万": 10**4, "亿": 10**8}[scale] * (-1 if sign else 1)
    return before, written, after, Value(number, None, code, bool(about))


def test_wherever_its_edges_are_a_sum_is_right_or_absent():
    rng, found, tried = random.Random(0), 0, 0
    for _ in range(1500):
        before, written, after, right = random_sum(rng)
        text, offsets = before + written + after, range(len(before), len(before + written) + 1)
        spans = [Entity(*sorted(rng.sample(offsets, 2)), "A", 0.9) for _ in range(3)]
        for span in spans:
            assert value_at(text, *span[:2]) in (None, right), (text, span)
        kept = [one.entity for one in find_mentions(Figures(text), Mender(text).mend(spans, {}))]
        values = [one.value for one in Figures(text).read(kept).values() if one.value]
        assert values in ([], [right]), (text, spans)
        found, tried = found + len(values), tried + 1
    assert found > 0.85 * tried  # Or giving no value at all would pass.


def test_wherever_its_edges_are_a_date_is_right_or_absent():
    rng, found = random.Random(0), 0
    for _ in range(500):
        day = date(1990, 1, 1) + timedelta(rng.randrange(15000))
        year, month = cn2an.an2cn(day.year, "direct"), cn2an.an2cn(day.month)
        written, right = rng.choice(
            [
                (f"{year}年{month}月{cn2an.an2cn(day.day)}日", Value(f"{day}")),
                (f"{day:%Y 年 %m 月 %d 日}", Value(f"{day}")),
                (f"{day:%Y.%m.%d}", Value(f"{day}")),
                (f"{day}", Value(f"{day}")),
                (f"{day.year}年{day.month}月下旬", Value(f"{day:%Y-%m}", vague=True)),
                (f"{day.year}年1-9月", Value(f"{day.year}-01", f"{day.year}-09")),
                (f"{day.year}年{month}月二三日", None),
            ]
        )
        start, end = sorted(rng.sample(range(2, len(written) + 3), 2))
        value = value_at(f"款于{written}付清。", start, end)
        assert value in (None, right), (written, start, end)
        found += value is not None
    assert found > 300


def test_any_span_of_any_text_has_a_value_a_doubt_or_neither():
    rng, seen = random.Random(0), set()
    pieces = [
        *"0125.,，-—至零一壹十百万亿点元角分年月日余约负%$() \t\n:/",
        "2023",
        "大写",
        "港币",
        "\u200b",
    ]
    for _ in range(4000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        spans = [Entity(*sorted(rng.sample(range(len(text) + 1), 2)), label) for label in "AB"]
        seen |= {(bool(one.value), bool(one.doubt)) for one in Figures(text).read(spans).values()}
    assert seen == {(True, False), (False, True)}
