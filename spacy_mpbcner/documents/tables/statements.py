"""Find the units that a label or a line states: 金额（万元）, 单位：万元, 币种：港币."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...core.meaning import Holds
from ...core.unit_words import CURRENCY, FOR_ALL_BELOW, UNITS, any_of
from .heading_words import LONGEST_LABEL, plain

# The register gives these no value, but a figure in one of them is no money.
_OTHER_MEASURES = (
    "天 日 日历天 工作日 月 个月 年 周 岁 小时 分钟 秒 分 级 层 度 千米 千克 千瓦 千瓦时 兆瓦 kW "
    "kWh MW t L ℃ 位 条 本 册 页 箱 包 盒 瓶 支 部 架 艘 例 场 床 组 根 卷 把 付 副 对 双 点 "
    "工日 人月"
)
_SCALE = "[十百]?[千万亿]{1,2}|百"
_MEASURE = any_of(*UNITS, *_OTHER_MEASURES.split())
_UNIT = (
    rf"(?:(?:{CURRENCY})?(?:{_SCALE})?(?:元?(?:{CURRENCY})元?|[元圆])|(?:{CURRENCY})?(?:{_SCALE})(?:{_MEASURE})?"
    rf"|{_MEASURE}|百分比)(?:/[^\W\d]{{1,4}}[2²3³]?){{0,2}}"
)
_ONE_UNIT, _CURRENCY = re.compile(_UNIT), re.compile(CURRENCY)
_MONEY = re.compile(rf"[元圆]|{CURRENCY}")
_UNITS = rf"(?P<units>(?:{_UNIT})(?:[,、;](?:{_UNIT})){{0,5}})"
_ENDS = r"(?![\w/])|(?=币种|货币|[编填制]\w{1,3}:|日期:)"
_DECLARED = re.compile(
    rf"(?:单位(?:均?[为是]:?|:)|^金额:)\(?{_UNITS}(?:{_ENDS})"
    rf"|以{_UNITS.replace('units', 'units2')}(?:为(?:\w\w)?单位|列示)"
    rf"|(?<![\d.])\({_UNITS.replace('units', 'units3')}\):?$"
)
_DECLARED_CURRENCY = re.compile(rf"(?:币[种别]|货币(?:单位)?)(?:均?为:?|:)({CURRENCY})")
_FOR_ALL_BELOW = re.compile(
    r"下同|除.{0,8}(?:注明|说明|指明)|[如若]无.{0,4}(?:注明|说明)|本报告|本文|以下各"
)
_MAY_STATE = re.compile("[单單币幣（(]|列示|['’]000|^千.元$")
_FOR_ABOVE = re.compile(r"以上|上述|上表|^\(?(?:备?注|说明)\d?:")
_IN_LABEL = re.compile(
    rf"(?:(?<=[(\[,;])|(?<=单位)|(?<=[^中]:))(?:{_UNIT})(?=[)\],;]|:?$)|(?<=[^!-~]/)(?:{_UNIT})(?=:?$)"
    rf"|(?<![\d.,一二三四五六七八九十百千万亿])(?:(?:{_SCALE})(?:元|{CURRENCY})|%)(?=:?$)"
    r"|(?<=[额价费款])元(?=:?$)"
)


class Stated(NamedTuple):
    """Either may be empty: 万元 names no currency, and 港币 gives no size."""

    words: str
    currency: str = ""

    @property
    def holds(self) -> Holds | None:
        """None for a bare 万, which may count anything."""
        head = self.words.partition("/")[0]
        if self.currency or _MONEY.search(head):
            return "money"
        if head in ("%", "‰", "‱", "倍", "个百分点"):
            return "ratio"
        return None if re.fullmatch(_SCALE, head) else "quantity"


class Statement(NamedTuple):
    """A line that gives the units of a table, or of all that follows."""

    units: tuple[Stated, ...]
    quote: str
    is_standing: bool = False
    looks_back: bool = False

    def unit_for(self, holds: Holds | None) -> Stated | None:
        fitting = [one for one in self.units if one.holds == holds]
        return fitting[0] if len(fitting) == 1 else None


def _spell_out(text: str) -> str:
    return plain(text).replace("'000", "千元").replace("仟元", "千元").replace("佰万", "百万")


def _read_unit(words: str) -> Stated:
    named = _CURRENCY.search(words)
    if not named:
        return Stated(words.replace("百分比", "%").replace("圆", "元"))
    rest = words[: named.start()] + words[named.end() :]
    if named[0].endswith(("元", "圆")) or (rest and "元" not in rest):  # 万美元, 万港币
        scale, slash, per = rest.partition("/")
        return Stated(scale.replace("元", "") + named[0] + slash + per)
    return Stated(rest, named[0])


def read_lone_unit(plain_text: str) -> Stated | None:
    """Of a cell that holds nothing else."""
    words = plain_text.strip("()")
    if _CURRENCY.fullmatch(words) and words == plain_text:
        return Stated("", words)
    return _read_unit(words) if _ONE_UNIT.fullmatch(words) else None


@lru_cache(4096)
def find_label_unit(label: str) -> Stated | None:
    words = _spell_out(label[-LONGEST_LABEL:])
    # 年 and 月 are also the form of a date, or a rate's period, as in 租金（月）.
    found = [_read_unit(one) for one in _IN_LABEL.findall(words)]
    unit = read_lone_unit(words) or next((one for one in found[::-1] if one.words), None)
    named = _CURRENCY.findall(words)
    if named and not (unit and (unit.holds not in ("money", None) or _CURRENCY.search(unit.words))):
        return Stated(unit.words if unit else "", named[-1])
    return unit


def find_statement(line: str) -> Statement | None:
    if not _MAY_STATE.search(line):
        return None
    words = _spell_out(re.sub(r"(?<=[元币幣%])\s+(?=\w)", ";", line))
    if _CURRENCY.search(words) and (lone := read_lone_unit(words)) and lone.words:
        return Statement((lone,), line.strip())  # 人民币千元
    declared = _DECLARED.search(words)
    if declared and declared["units3"] and (len(words) > LONGEST_LABEL or ":" in words[:-1]):
        declared = None
    if declared and words[declared.end() : declared.end() + 2] == "):" and words[-1] != ":":
        declared = None  # That of one key, as in 金额（单位：万元）：86.
    named = _DECLARED_CURRENCY.search(words) or FOR_ALL_BELOW.search(words)
    listed = declared and (declared["units"] or declared["units2"] or declared["units3"])
    units = [_read_unit(one) for one in re.split("[,、;]", listed)] if listed else []
    if declared and declared["units3"] and units[0].holds == "quantity" and len(words) > 30:
        return None
    if named:
        money = next((one for one in units if one.holds in ("money", None)), Stated(""))
        units = [one for one in units if one != money] + [Stated(money.words, named[1])]
    if not (found := declared or named):
        return None
    said = {word[-1] for unit in units for word in unit if word}
    clauses = re.split(r"(?<![:：])\s+|[，。；]", line)
    quote = " ".join(one for one in clauses if not said.isdisjoint(plain(one)))
    quote = quote if 0 < len(quote) <= LONGEST_LABEL // 2 else found[0]
    is_standing = bool(_FOR_ALL_BELOW.search(words))
    looks_back = bool(_FOR_ABOVE.search(words, 0, found.start())) and "下" not in words
    return Statement(tuple(units), quote, is_standing, looks_back and not is_standing)
