"""Dates, to the precision written."""

import re
from datetime import date

from .numerals import DIGITS, NUMERALS, PLAIN, TO_ARABIC, read_number
from .value import RANGE_MARK, Value

# Other numbers of years are more likely durations, or lack their century.
_YEAR = r"(?:1[6-9]|2[01])\d\d"
_PUNCTUATED = re.compile(rf"(?<!\d)({_YEAR})([-./−–])(\d\d?)(?:\2(\d\d?)[日号]?|月)?(?!\d)")
_DATE = re.compile(
    rf"""(?:(?P<year>{_YEAR})年(?:度|全年)?)?
    (?: (?P<half>[上下])半年 | (?P<until>前)?(?:第?(?P<quarter>[1-4])季度?|Q(?P<quarter2>[1-4]))
      | (?:(?P<month>\d\d?)月份?)? (?:(?P<day>\d\d?)[日号])? )
    (?P<part>[年月]?[初中底末]|[上中下]旬|[春夏秋冬][季天]?)?""",
    re.VERBOSE,
)
# 一二月 is January or February, and not December.
_ONE_OR_TWO = re.compile(f"[{DIGITS[1:]}两]{{2}}[月日号]")
_FRAME = re.compile(
    r"(?:截[至止]到?|自从|[自从于]|[公西]元)?(?P<about>大?约)?(?P<dates>.+?)"
    r"(?:为?止|期?间|(?P<open>左右|前后|[以之]?[前后]|以来|起))?"
)

_FIGURE = rf"(?:\d{{1,9}}|[{DIGITS}〇○◯两十百廿卅壹贰叁肆伍陆柒捌玖拾Oo\u039f\u041e]{{1,9}})"
_FIGURES = rf"{_FIGURE}(?:(?:{RANGE_MARK}|、)第?{_FIGURE}){{0,11}}"
_IN_A_YEAR = rf"""(?: [上下]半年 | 前?第?{_FIGURES}季度? | Q\d | 前{_FIGURE}个?月
    | (?:{_FIGURES}|元)月份? (?:{_FIGURES}[日号] | {_FIGURE}(?![\w%]|[.,]\d))? )"""
# 中 and the seasons begin many words, as in 2023年中标.
_PART = r"(?:[上中下]旬|[春夏秋冬][季天]|[年月]?(?:[初底末]|[中春夏秋冬](?!\w)))?"
_MONTH_AND_DAY = r"(?:[-./]\d\d?){2}(?!\d)"
_WITH_MARKS = rf"""{_YEAR}(?: [-./−–]\d\d?[-./−–]\d\d?[日号]? | [-/−–]\d\d?月?
    | \.\d\d?(?:月|(?={RANGE_MARK}{_YEAR}\.)) | Q\d )(?![\d万亿元%]|[.,]\d)"""
_ONE_DATE = rf"""(?: {_WITH_MARKS} | {_IN_A_YEAR}
    | (?<=民国)\d{{2,3}}{_MONTH_AND_DAY}
    | {_FIGURE}(?:(?:{RANGE_MARK}|/){_FIGURE})?年(?:度|全年)?{_IN_A_YEAR}? ){_PART}"""
_HOUR = rf"(?:\d\d?|[{DIGITS}〇两十]{{1,3}})"
_DAYTIME = r"(?:凌晨|清晨|早[上晨]|[上中下]午|傍晚|晚[上间]|夜间|[早晚夜](?=\d))"
# 三点五万元 is no time.
_TIME = rf"""(?: {_DAYTIME}?
    (?>\d\d?(?::\d\d){{1,2}}[时分]? | {_HOUR}[时点](?:{_HOUR}分?(?:{_HOUR}秒)?)?)
    (?![\d万亿元%]) [半整]?(?:许|左右|\ ?[AaPp][Mm])? | {_DAYTIME} )"""
# What may follow a day, and changes nothing of its value.
_CLOCK = rf"""(?: (?:(?<=[日号])|(?<=\d)(?!\d)) (?:\(?(?:星期|周)[1-6一二三四五六日天]\)?)?
    (?: [\ T]{{0,2}}{_TIME} (?:起?{RANGE_MARK}{_TIME})? )? (?:\(北京时间\))? )"""
_CLOCKS = re.compile(_CLOCK, re.VERBOSE)
#: All that seems to belong to one date or range, also where `read_date` will refuse it.
WRITTEN_DATE = re.compile(
    rf"""(?:农历|阴历|(?:中华)?民国前?|[公西]元前|大?约)? (?P<first>{_ONE_DATE}){_CLOCK}?
    (?: 起?{RANGE_MARK} (?:(?:中华)?民国)?
        (?P<last>{_ONE_DATE}|{_FIGURE}[日号](?!元)|{_YEAR}\.\d\d?(?!\d)
          | 1\d\d{_MONTH_AND_DAY}){_CLOCK}? )?
    (?:左右|前后|[以之]?[前后]|以来|起)?""",
    re.VERBOSE,
)
#: What is a date only under a heading of dates. It has the groups of WRITTEN_DATE.
DATE_IN_DIGITS = re.compile(r"(?P<first>\d[\dA-Za-z./-]{2,12}\d)(?P<last>(?!))?")
# A spreadsheet shows 2023.10 as 2023.1.
_RUN_TOGETHER = re.compile(rf"({_YEAR})(?:(\d\d)(\d\d)?|(?!\.1$)[./-](\d\d?))?")
# Taiwan counts its years from 1912. With a month, a year from 100 to 139 can be no other.
_REPUBLIC, _BEFORE_THE_REPUBLIC = re.compile("(?:中华)?民国"), 1911
_ANY_YEAR = re.compile(
    rf"(?<![{NUMERALS}\d./]){_FIGURE}(?=(?:{RANGE_MARK}{_FIGURE})?年|{_MONTH_AND_DAY})"
)
_YEAR_OF_THE_REPUBLIC = re.compile(rf"(?<![\d元])1[0-3]\d年{_FIGURE}月")


def read_date(text: str) -> Value | None:
    """`text` is in half-width forms."""
    text = re.sub(r"(?<=\d) (?=\d\d? ?[:时点])", "T", text).replace(" ", "")
    text = _CLOCKS.sub("", text)
    if _REPUBLIC.search(text) or _YEAR_OF_THE_REPUBLIC.search(text):
        text = _ANY_YEAR.sub(_in_common_era, _REPUBLIC.sub("", text))
    if _ONE_OR_TWO.search(text):
        return None
    # 2023.5 could as well be a sum, and 2011-12 two years.
    short = re.fullmatch(r"(\d{4})([-./–])(\d\d?)", text)
    if short and (short[2] == "." or short[3] == str(int(short[1]) + 1)[2:]):
        return None
    frame = _FRAME.fullmatch(_in_figures(text))
    if frame is None:
        return None
    sides = re.split(f"起?{RANGE_MARK}", frame["dates"])
    if len(sides) > 2:
        return None
    # 2023年1至9月 writes its 月 once.
    unit = re.match(r"第?\d+([年月日号]|季度)", "".join(sides[1:]))
    if unit and sides[0][-1:].isdigit():
        sides[0] += unit[1]
    matches = [match for side in sides if side and (match := _DATE.fullmatch(side))]
    if len(matches) < len(sides):
        return None
    try:
        first, last = _ends(matches[0], ())
        if len(matches) == 2:
            last = _ends(matches[1], last)[1]
    except ValueError:
        return None
    if first[: len(last)] > last[: len(first)]:
        return None
    parts = (match["part"] for match in matches if not _edge_month(match))
    vague = any([frame["about"], frame["open"], *parts])
    return Value(_iso(first), _iso(last) if last != first else None, None, vague)


def read_known_date(text: str) -> Value | None:
    """Also 20230512, 2023.5 and 2023, which elsewhere may be a code or a sum."""
    if digits := _RUN_TOGETHER.fullmatch(text):
        fields = zip(filter(None, digits.groups()), "年月日", strict=False)
        text = "".join(number + word for number, word in fields)
    elif re.fullmatch(rf"1[0-3]\d{_MONTH_AND_DAY}", text):
        text = "民国" + text
    return read_date(text)


def _in_common_era(year: re.Match[str]) -> str:
    digits = year[0].translate(PLAIN).translate(TO_ARABIC)
    number = int(digits) if digits.isdigit() else read_number(year[0])
    return str(number + _BEFORE_THE_REPUBLIC) if number and number < 200 else year[0]


def _in_figures(text: str) -> str:
    """As 2023年5月12日, however the numbers and their marks were written."""
    text = text.replace("廿", "二十").replace("卅", "三十").replace("元月", "1月")
    text = re.sub(rf"(?<=[\d{NUMERALS}])[Oo\u039f\u041e]+", lambda zeros: "0" * len(zeros[0]), text)
    tens = f"零?([{DIGITS}]?十[{DIGITS}]?)"
    text = re.sub(tens, lambda at: str(read_number(at[1])), text.translate(PLAIN))
    text = re.sub(rf"^({_YEAR})(?=Q)", r"\1年", text.translate(TO_ARABIC))
    return _PUNCTUATED.sub(lambda at: f"{at[1]}年{at[3]}月{at[4] + '日' if at[4] else ''}", text)


def _ends(match: re.Match[str], earlier: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """Where the period begins and ends. The end of a range takes what it omits from `earlier`."""
    months: list[int | str] = [match["month"]] * 2
    if match["half"]:
        months = [1, 6] if match["half"] == "上" else [7, 12]
    elif quarter := int(match["quarter"] or match["quarter2"] or 0):
        months = [1 if match["until"] else quarter * 3 - 2, quarter * 3]
    if edge := _edge_month(match):
        months = [months[edge != "初"]] * 2
    ends = []
    for month in months:
        written = [match["year"], month, match["day"]]
        omitted = next((n for n, one in enumerate(written) if one), 3)
        fields = [*earlier[:omitted], *(int(one) for one in written if one)]
        if omitted > min(len(earlier), 2) or (match["day"] and len(fields) < 3):
            raise ValueError(match[0])
        date(*[*fields, 1, 1][:3])  # Refuses 2月30日.
        ends.append(tuple(fields))
    return tuple(ends)


def _edge_month(match: re.Match[str]) -> str | None:
    """The end of a quarter or a half is its last month, and its beginning its first."""
    is_period = any(match.group("half", "quarter", "quarter2"))
    return match["part"] if is_period and match["part"] in ("初", "底", "末") else None


def _iso(fields: tuple[int, ...]) -> str:
    return "-".join(f"{field:02}" for field in fields)
