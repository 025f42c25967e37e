"""Sums of money, percentages and quantities."""

import re
from decimal import Decimal

from ...core.unit_words import CURRENCIES, CURRENCY, UNITS, any_of
from .numerals import DIGIT, NUMERALS, PLAIN, TO_ARABIC, read_number
from .value import RANGE_MARK, Value

# These give way to a currency that is named, as in 港币3万元.
_SIGNS = {"$": "USD", "¥": "CNY", "元": "CNY", "圆": "CNY", "块钱": "CNY"}
_SIGN = any_of(*_SIGNS)
FOREIGN = any_of(*(word for word, code in CURRENCIES.items() if code != "CNY"))
ABOUT = (
    "大约|大概|约[合为计有达需]?|将近|接近|近|逾|[不未]?超过|超|不[足到满]|[不未]?[少低高多大小]于"
    "|至少|至多|最[多少高低]|上(?=[百千万亿])|[<>]=?|[≤≥≦≧≈]"
)
_INCLUSIVE = r"(?:\(不?含(?:本数)?\))?"
OR_SO = rf"(?:左右|上下|{_INCLUSIVE}及?以[上下内]|之内|有余|出头|余|多){_INCLUSIVE}"
_PARTS = {"百": "%", "千": "‰", "万": "‱"}
_LEAD_IN = re.compile(r"^(?:合计|共计|总计|共|计)|(?:\([大小]写\)|[大小]写):?|(?<=币):")
_AMOUNT = re.compile(
    rf"""(?P<about>{ABOUT})? (?P<minus>[-−–负])?
    (?P<named>{CURRENCY})? (?P<about2>{ABOUT})? (?P<sign>[$¥])? (?P<minus2>[-−–负+])?
    (?:(?P<parts>[百千万])分之)?
    (?P<number>[\d.,点{NUMERALS}]+) (?:(?P<more>[余多来])(?P<scale>[千万亿]*))?
    (?:(?P<sign2>{_SIGN})?(?P<named2>{CURRENCY})? | (?P<unit>{any_of(*UNITS)}))
    (?P<change>(?:零?{DIGIT}[角毛])?(?:零?{DIGIT}分)?) 钱?[整正]?
    (?P<per>(?:[/·][^\W\d]{{1,4}}?){{1,2}})? (?P<or_so>{OR_SO})?""",
    re.VERBOSE,
)
# Alone, other 分 may be minutes or marks, and 三毛 is a name.
_ONLY_CHANGE = re.compile(
    r"^(?=.角|[壹贰叁肆伍陆柒捌玖]分整?$)|(?<=币)(?=.[角分])|(?<=CNY)(?=.[角分])"
)
# 五十几万 is 五十余万, and 三万几千 is 三万余.
_A_FEW = re.compile(r"(?<=[0十百千拾佰仟])[几数][十百]?|(?<=[万亿])[几数][十百千]?万?")
_YEAR_AND_MONTH = re.compile(r"(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])")


def read_amount(text: str, *, is_quantity: bool = False) -> Value | None:
    """`text` is in half-width forms and Simplified characters."""
    # Digits are spaced in threes, or all through. Any other space parts two numbers.
    if re.search(r"\S\S", text):
        text = re.sub(r"(?<=\d) (?=\d{3}(?!\d))", ",", text)
        if re.search(r"\d \d", text):
            return None
    text = _LEAD_IN.sub("", text.replace(" ", ""))
    text = re.sub(r"(?<=\d)·(?=\d+\D)", ".", text)  # Newspapers' decimal point, but not in 3·15.
    text = _A_FEW.sub("余", text)
    if twice := re.fullmatch(r"(.+?)\(即?([^含不].*)\)", text):
        return _agreed(read_amount(twice[1]), read_amount(twice[2]))
    text = re.sub(r"以上,?(.+)以[下内]$", r"至\1", text).removesuffix("之间").removesuffix("不等")
    marks = re.finditer(RANGE_MARK, text)
    ranges = (_read_range(text[: mark.start()], text[mark.end() :]) for mark in marks)
    value = _read_one(text) or next(filter(None, ranges), None)
    if value is None or not (value.unit or is_quantity or _is_quantity(text)):
        return None
    # A reader of JSON would round a longer one.
    ends = (end for end in value[:2] if end is not None)
    return value if all(Decimal(repr(float(end))) == end for end in ends) else None


def _is_quantity(text: str) -> bool:
    """With no unit, bare digits may be a year, a code or a phone number, and 2023.5 a month."""
    marked = re.search(r"^[-−–负]|[.,百千万亿]", text.translate(PLAIN))
    return bool(marked) and not _YEAR_AND_MONTH.fullmatch(text)


def _agreed(first: Value | None, second: Value | None) -> Value | None:
    """A contract writes a sum in capitals, and again in figures."""
    if first and second and first[:2] == second[:2] and second.unit in (first.unit, None):
        return first
    return None


def _read_range(left: str, right: str) -> Value | None:
    """The ends share what is written once, as in 港币3至5万元, but not the 万 of 5000至2万元."""
    first, second = _AMOUNT.fullmatch(left), _AMOUNT.fullmatch(right)
    if not (first and second):
        return None
    if not any(second.group("named", "sign", "parts")):
        before = "".join(filter(None, first.group("named", "sign")))
        parts = f"{first['parts']}分之" if first["parts"] else ""
        second = _AMOUNT.fullmatch(before + parts + right)
    high = second and _read_one(second[0])
    if not (second and high):
        return None
    endings = [""]
    if first.end("number") == len(left):
        digits = (second["number"] + (second["scale"] or "")).translate(PLAIN)
        scale = digits[len(digits.rstrip("百千万亿")) :]
        unit = "".join(filter(None, second.group("sign2", "named2", "unit")))
        endings = [scale[start:] + unit for start in range(len(scale) + 1)]
        # 5至3万元 is more likely a slip than a range from five yuan.
        if scale.endswith(("万", "亿")) and (read_number(first["number"]) or 0) < 1000:
            endings.pop()
    for low in filter(None, (_read_one(left + ending) for ending in endings)):
        is_alike = low.unit in (high.unit, high.unit and high.unit.partition("/")[0])
        if is_alike and Decimal(low.value) < Decimal(high.value):
            return Value(low.value, high.value, high.unit, low.vague or high.vague)
    return None


def _read_one(text: str) -> Value | None:
    match = _AMOUNT.fullmatch(_ONLY_CHANGE.sub("零元", text))
    if match is None:
        return None
    vague = any(match.group("about", "about2", "more", "or_so"))
    digits = match["number"] + (match["scale"] or "")
    # 近百万元 is an amount, while 万元 and 千米 are units.
    if (vague and digits[0] in "百千万亿") or (match["parts"] and digits == "百"):
        digits = "一" + digits
    unit, factor = UNITS.get(match["unit"] or _PARTS.get(match["parts"], ""), (None, 1))
    number = read_number(digits)
    if unit and digits.endswith(("万千", "亿千")):  # 3万千瓦
        number, factor = read_number(digits[:-1]), factor * 1000
    sign = match["sign"] or match["sign2"]
    named = {CURRENCIES[word] for word in match.group("named", "named2") if word}
    units = [*(named or ([_SIGNS[sign]] if sign else [])), *([unit] if unit else [])]
    if number is None or len(units) > 1 or all(match.group("minus", "minus2")):
        return None
    if (match["change"] and (number % 1 or not match["sign2"])) or all(
        match.group("parts", "unit")
    ):
        return None
    for digit, coin in re.findall("(.)([角毛分])", match["change"].translate(PLAIN)):
        number += Decimal(digit.translate(TO_ARABIC)) / (100 if coin == "分" else 10)
    if (match["minus"] or match["minus2"] or "+") != "+":
        number = -number
    return Value(number * factor, None, units[0] + (match["per"] or "") if units else None, vague)
