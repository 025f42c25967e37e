"""The words for currencies and for units of measure."""

import re
from decimal import Decimal

CURRENCIES = {
    word: words.split()[0]
    for words in (
        "CNY RMB 人民币",
        "USD US$ 美元 美金 美圆",
        "HKD HK$ 港元 港币 港圆",
        "EUR € 欧元",
        "GBP £ 英镑",
        "JPY JP¥ 日元 日圆 日币 円",
        "TWD NT$ 新台币 台币",
        "MOP 澳门元 澳门币",
        "SGD S$ 新加坡元 新加坡币 新币 新元",
        "AUD A$ 澳元 澳大利亚元 澳洲元 澳币",
        "CAD C$ 加元 加拿大元 加拿大币 加币",
        "CHF 瑞士法郎",
        "KRW ₩ 韩元 韩币 韩圆",
        "RUB 卢布",
        "NZD NZ$ 新西兰元 新西兰币 纽币",
        "THB 泰铢",
        "MYR 林吉特 马来西亚林吉特 马币",
        "VND 越南盾",
        "IDR 印尼盾",
        "INR 印度卢比",
    )
    for word in words.split()
}
# Each spelling's base unit, and how many of those it is.
UNITS: dict[str, tuple[str, int | Decimal]] = {
    word: (words.split("=")[0], 1)
    for words in re.findall(
        r"\S+",
        "% 个百分点 倍 米=m 平方米=平米=㎡=m²=m2 立方米=m³=m3 亩 公顷 吨 克=g 斤 升 毫升=ml=mL "
        "毫克=mg 厘米=cm 毫米=mm 瓦 瓦时 股 人 人次 名 户 家 个 件 项 笔 次 份 台 套 辆 张 处 "
        "座 所 起 宗 批 间 栋 头 只 株 块",
    )
    for word in words.split("=")
} | {
    "‰": ("%", Decimal("0.1")),
    "‱": ("%", Decimal("0.01")),
    "平方公里": ("平方米", 10**6),
    "平方千米": ("平方米", 10**6),
    **dict.fromkeys(("公里", "km"), ("米", 1000)),
    **dict.fromkeys(("公斤", "kg"), ("克", 1000)),
}


def any_of(*words: str) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


CURRENCY = any_of(*CURRENCIES)
FOR_ALL_BELOW = re.compile(rf"({CURRENCY})元?[,;]下同")
