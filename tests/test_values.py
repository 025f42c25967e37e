import json
import random
import re
from datetime import date, timedelta
from decimal import Decimal

import cn2an
import pytest

from spacy_mpbcner.register.values.alone import value_of
from spacy_mpbcner.register.values.numerals import read_number
from spacy_mpbcner.register.values.value import Value

# A text, its value or two with .. between, its unit, and ? if it is vague.
AMOUNTS = """
1,250.5万元 | 12505000 CNY
73,815.40元 | 73815.40 CNY
1.23456万元 | 12345.6 CNY
２１万元 | 210000 CNY
１，２５０．５ 万元 | 12505000 CNY
1, 250 .5 万 元 | 12505000 CNY
1 250 000元 | 1250000 CNY
1 2 5 0 元 | 1250 CNY
0元 | 0 CNY
３·１万元 | 31000 CNY
壹万贰仟元整 | 12000 CNY
人民币壹拾贰万叁仟元整 | 123000 CNY
人民币（大写）：拾万圆正 | 100000 CNY
壹仟陆佰捌拾元零叁角贰分 | 1680.32 CNY
叁佰贰拾伍元零肆分 | 325.04 CNY
壹拾万零柒仟元伍角整 | 107000.5 CNY
壹佰元零角零分 | 100 CNY
伍角叁分 | 0.53 CNY
3元5角 | 3.5 CNY
貳萬參仟圓 | 23000 CNY
人民币壹万元整（¥10,000.00） | 10000 CNY
10000元（大写：壹万元整） | 10000 CNY
￥1,200.00元 | 1200 CNY
RMB 3,000 | 3000 CNY
3万元人民币 | 30000 CNY
共计3万元 | 30000 CNY
$1,200 | 1200 USD
US$3.5万 | 35000 USD
HK$80 | 80 HKD
300万美元 | 3000000 USD
港币3万元 | 30000 HKD
3万元港币 | 30000 HKD
¥500日元 | 500 JPY
3亿5000万元 | 350000000 CNY
3亿500万元 | 305000000 CNY
1.5万亿 | 1500000000000
1万2000亿元 | 1200000000000 CNY
二点三亿元 | 230000000 CNY
一百二十点五万元 | 1205000 CNY
1,250千元 | 1250000 CNY
12百万元 | 12000000 CNY
两万五 | 25000
3万5 | 35000
一万零五元 | 10005 CNY
1,250.50 | 1250.5
-42.7万元 | -427000 CNY
−42.7万元 | -427000 CNY
－¥1,200 | -1200 CNY
人民币-3元5角 | -3.5 CNY
负三万元 | -30000 CNY
+3万元 | 30000 CNY
3万余元 | 30000 CNY ?
30多万元 | 300000 CNY ?
约人民币3万元 | 30000 CNY ?
人民币约3万元 | 30000 CNY ?
近百万元 | 1000000 CNY ?
千余万元 | 10000000 CNY ?
50万元以上 | 500000 CNY ?
50万元以上（含） | 500000 CNY ?
不超过5% | 5 % ?
至少3万元 | 30000 CNY ?
不到3万元 | 30000 CNY ?
100-200万元 | 1000000..2000000 CNY
3至5万元 | 30000..50000 CNY
约3～5万元 | 30000..50000 CNY ?
100万—200万元 | 1000000..2000000 CNY
5000至2万元 | 5000..20000 CNY
1元至2万元 | 1..20000 CNY
8000万至1.2亿元 | 80000000..120000000 CNY
三千至五千万元 | 30000000..50000000 CNY
港币3至5万元 | 30000..50000 HKD
$3-5万 | 30000..50000 USD
3-5万美元 | 30000..50000 USD
-5至-3万元 | -50000..-30000 CNY
-5至3万元 | -50000..30000 CNY
一万元以上五万元以下 | 10000..50000 CNY
80-90元/平方米 | 80..90 CNY/平方米
3000元/月左右 | 3000 CNY/月 ?
12.5％ | 12.5 %
10-20% | 10..20 %
百分之十至二十 | 10..20 %
百分之三点五 | 3.5 %
百分之百 | 100 %
万分之五 | 0.05 %
3-5‰ | 0.3..0.5 %
2.1个百分点 | 2.1 个百分点
3.2万㎡ | 32000 平方米
120余户 | 120 户 ?
3-5公里 | 3000..5000 米
一万五千米 | 15000 米
3万千瓦 | 30000000 瓦
2023元 | 2023 CNY
十几万元 | 100000 CNY ?
五十几万元 | 500000 CNY ?
五十幾萬元 | 500000 CNY ?
50几万 | 500000 ?
十数亿元 | 1000000000 CNY ?
一百几十万元 | 1000000 CNY ?
三千几百元 | 3000 CNY ?
三万几千元 | 30000 CNY ?
一亿几千万元 | 100000000 CNY ?
二十几户 | 20 户 ?
二十來萬元 | 200000 CNY ?
新臺幣三點五億元 | 350000000 TWD
NT$320萬 | 3200000 TWD
2023.5万元 | 20235000 CNY
2021-2023元 | 2021..2023 CNY
"""
DATES = """
二〇二三年五月 | 2023-05
二○○八年十二月三十一日 | 2008-12-31
二OO八年元月廿一日 | 2008-01-21
贰零贰叁年零壹拾月零贰拾日 | 2023-10-20
２０２３年６月份 | 2023-06
2018 年 04 月 | 2018-04
2023年度 | 2023
2023.5.12 | 2023-05-12
2023/05/12 | 2023-05-12
2023-05 | 2023-05
2023-05-12 14:30:00 | 2023-05-12
2023年5月12日22时许 | 2023-05-12
2023年5月12号（星期五）下午三点 | 2023-05-12
2024年2月29日 | 2024-02-29
截至2023年12月31日 | 2023-12-31
2021年底 | 2021 ?
2023年5月中旬 | 2023-05 ?
2024年春季 | 2024 ?
2023年6月30日前 | 2023-06-30 ?
2021年以来 | 2021 ?
2021年3月至6月 | 2021-03..2021-06
2023年1-9月 | 2023-01..2023-09
2023年5月1至5日 | 2023-05-01..2023-05-05
2023年5月28日至6月3日 | 2023-05-28..2023-06-03
2021—2023年 | 2021..2023
2021年至2023年6月期间 | 2021..2023-06
自2021年1月1日起至2023年12月31日止 | 2021-01-01..2023-12-31
2023-01-01-2023-12-31 | 2023-01-01..2023-12-31
2019.09-2023.06 | 2019-09..2023-06
2023年第二季度 | 2023-04..2023-06
2023Q4 | 2023-10..2023-12
2023年前三季度 | 2023-01..2023-09
2023年二至三季度 | 2023-04..2023-09
2021年下半年 | 2021-07..2021-12
民國112年6月18日 | 2023-06-18
中華民國 112 年 6 月 18 日 | 2023-06-18
中華民國一百一十二年六月十八日 | 2023-06-18
民國一一二年六月 | 2023-06
民國一○五年 | 2016
民国三十八年 | 1949
民國99年度 | 2010
民國112/06/18 | 2023-06-18
民國112.6.18至112.7.1 | 2023-06-18..2023-07-01
112年6月18日 | 2023-06-18
民國111至112年 | 2022..2023
民國99年1月1日起至民國100年12月31日止 | 2010-01-01..2011-12-31
西元2023年6月 | 2023-06
2023年9月25日9时30分（北京时间） | 2023-09-25
2023年9月25日上午九點三十分 | 2023-09-25
2023年9月4日9:00至2023年9月8日17:00 | 2023-09-04..2023-09-08
2023年9月4日 9：00 至 9月8日 17：00 | 2023-09-04..2023-09-08
2023年9月4日（星期一）上午9:00—8日下午5:00 | 2023-09-04..2023-09-08
2023-09-04 09:00:00至2023-09-08 17:00:00 | 2023-09-04..2023-09-08
2023/9/4 9:00 ~ 2023/9/8 17:00 | 2023-09-04..2023-09-08
自2023年1月1日零时起至2023年12月31日二十四时止 | 2023-01-01..2023-12-31
2023年9月4日9:00-11:30 | 2023-09-04
2023年9月4日上午9时至下午5时 | 2023-09-04
"""
NO_VALUE = """
同年6月 去年 5月17日 第三季度 23年5月 九八年 3年 三十年 1000年 6个月 30日 3至5年 2023年12日
2023年2月29日 2023年13月 2023年0月 2023.2.30 2023年第五季度 2023年11月至2月 2023年至2021年
2021年至今 2021年至5日 2023年5月至年底 2023.5 2011-12 5/12/2023 2023财年 农历2023年5月
2023 20230512 13800138000 010-12345678 +8613800138000 400-800-1234 11010519491231002X 192.168.1.1
审〔2019〕3号 （2023）京01民终123号 第三条 3号 2023年农村改厕项目 张三 万科 百度 万一 千万 十一 三亚
3·15 三毛 民國前5年 公元112年6月 112年 几十万元 三几万元
万元 千米 数百万元 三四万元 1,25元 1,2345元 1.2.3元 007元 壹佰伍元 一亿五千元 1.5万3000元
一百二百元 3万万元 5至3万元 3美元至5欧元 3吨至5元 人民币3万美元 $3吨 三分之一 30分 3.5元5角 --3元
(1,200.00) 壹万元整（¥1,000.00） 3万元和5万元 ①万元 1234567890123456.78元 3万余5千元
"""


def cases(table, kind):
    for line in table.strip().splitlines():
        text, expected = line.split(" | ")
        ends, *unit = expected.removesuffix("?").split()
        first, last = [*map(kind, ends.split("..")), None][:2]
        yield text, Value(first, last, unit[0] if unit else None, expected.endswith("?"))


@pytest.mark.parametrize(("text", "value"), [*cases(AMOUNTS, Decimal), *cases(DATES, str)])
def test_a_value_is_read(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize("text", [*NO_VALUE.split(), "", "12 34万元", "86\t0元", "86\n\n0元"])
def test_nothing_is_guessed(text):
    assert value_of(text) is None


def test_a_line_wrap_does_not_cut_a_number():
    assert value_of("86\r\n0万元") == Value(Decimal(8600000), unit="CNY")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,250.5万元", '{"value": 12505000, "unit": "CNY"}'),
        ("0元", '{"value": 0, "unit": "CNY"}'),
        ("1,234,567,890,123.45元", '{"value": 1234567890123.45, "unit": "CNY"}'),
        ("约0.1至0.3%", '{"value": 0.1, "value_to": 0.3, "unit": "%", "vague": true}'),
        ("2021年3月至6月", '{"value": "2021-03", "value_to": "2021-06"}'),
    ],
)
def test_json_is_exact(text, expected):
    assert json.dumps(value_of(text).to_json()) == expected


def test_numerals_agree_with_cn2an():
    rng = random.Random(0)
    for _ in range(1000):
        # Zeros are where numerals go wrong.
        number = int("".join(rng.choices("0000001123456789", k=rng.randint(1, 13))))
        # cn2an leaves the 零 out of 一亿零五千, which then reads as 1.5亿 too.
        if re.search("[1-9]0000[1-9][0-9]00(..)?$", str(number)):
            continue
        for style in ("low", "up"):
            assert read_number(cn2an.an2cn(number, style)) == number
        amount = Decimal(number) / 100
        assert read_number(cn2an.an2cn(str(amount))) == amount
        assert value_of(cn2an.an2cn(str(amount), "rmb")) == Value(amount, unit="CNY")


def test_days_are_read_in_each_spelling():
    rng = random.Random(0)
    for _ in range(200):
        day = date(1949, 1, 1) + timedelta(rng.randrange(40000))
        year = cn2an.an2cn(day.year, "direct")
        chinese = f"{year}年{cn2an.an2cn(day.month)}月{cn2an.an2cn(day.day)}日"
        for text in (chinese, f"{day.year}.{day.month}.{day.day}", f"{day:%Y 年 %m 月 %d 日}"):
            assert value_of(text) == Value(day.isoformat())


def test_any_text_gives_a_value_or_none():
    rng = random.Random(0)
    pieces = [*"0125.,-至零一两十百千万亿点元角分年月日余约%$() ", "2023", "分之", "季度", "人民币"]
    texts = ("".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(5000))
    values = list(filter(None, map(value_of, texts)))
    assert values and all(json.dumps(value.to_json(), allow_nan=False) for value in values)
