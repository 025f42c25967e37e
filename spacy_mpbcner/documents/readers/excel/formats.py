"""Show a cell as Chinese Excel does under its number format, but with the sign that is stored."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Literal

EPOCH = datetime(1899, 12, 30)
EPOCH_1904 = datetime(1904, 1, 1)
# A workbook names these by number alone. The rest, such as fractions, are shown as General.
_NUMBERS_OF = {
    "0": [1],
    "0.00": [2],
    "#,##0": [3],
    "#,##0.00": [4],
    "¥#,##0;¥-#,##0": [5, 6],
    "¥#,##0.00;¥-#,##0.00": [7, 8],
    "0%": [9],
    "0.00%": [10],
    "yyyy/m/d": [14],
    "d-mmm-yy": [15],
    "d-mmm": [16],
    "mmm-yy": [17],
    "h:mm AM/PM": [18],
    "h:mm:ss AM/PM": [19],
    "h:mm": [20],
    "h:mm:ss": [21],
    "yyyy/m/d h:mm": [22],
    "yyyy年m月": [27, 36, 50, 52, 57],
    "m月d日": [28, 29, 51, 53, 54, 58],
    "m-d-yy": [30],
    "yyyy年m月d日": [31],
    "h时mm分": [32],
    "h时mm分ss秒": [33],
    "上午/下午h时mm分": [34, 55],
    "上午/下午h时mm分ss秒": [35, 56],
    "#,##0;-#,##0": [37, 38],
    "#,##0.00;-#,##0.00": [39, 40],
    "#,##0;-#,##0;-": [41],
    "¥#,##0;¥-#,##0;¥-": [42],
    "#,##0.00;-#,##0.00;-": [43],
    "¥#,##0.00;¥-#,##0.00;¥-": [44],
    "mm:ss": [45, 47],
    "[h]:mm:ss": [46],
}
BUILT_IN = {number: code for code, numbers in _NUMBERS_OF.items() for number in numbers}
_TOKEN = re.compile(
    r'"[^"]*"|[\\!_*].|\[[^\]]*\]|general|g/通用格式|am/pm|上午/下午|(?<=[0#?.])e[+-][0#]+'
    r"|a{3,4}|y+|e+|g+|m+|d+|h+|s+|.",
    re.IGNORECASE | re.DOTALL,
)
_OF_TIME = re.compile(r"[yemdhs]+|\[(?:h+|m+|s+)\]|am/pm|上午/下午|a{3,4}")
_GENERAL = {"general", "g/通用格式", "@"}
_DIGITS = {"0", "#", "?"}
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*\]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"=": operator.eq, "<>": operator.ne}
# Several currencies share these signs, and the format's locale tells which is meant.
_CURRENCIES = {
    "¥": {0x411: "JPY"},
    "$": {0xC09: "AUD", 0x1009: "CAD", 0xC0C: "CAD", 0x1409: "NZD", 0x1004: "SGD", 0x4809: "SGD"}
    | {0xC04: "HKD", 0x3C09: "HKD", 0x404: "TWD", 0x80A: "MXN"},
}
_LOCALES = {"ja-jp": 0x411, "en-au": 0xC09, "en-ca": 0x1009, "fr-ca": 0xC0C, "en-nz": 0x1409}
_LOCALES |= {"zh-sg": 0x1004, "en-sg": 0x4809, "zh-hk": 0xC04, "zh-tw": 0x404, "es-mx": 0x80A}
_MONEY = r"(?:[A-Z]{0,3}[¥￥$€£]|[A-Z]{3}|人民币)"
_SIGN = r"[-−－–△▲▽▼负]"
# What a format draws for a sign: brackets around the figure, or a mark before or after it.
_DRAWN_SIGNS = [
    (re.compile(r"^(\D*?)[(（<]([^()（）]*\d[^()（）]*)[)）>](\D*)$"), r"\1\2\3"),
    (re.compile(rf"^({_MONEY}?)\s*{_SIGN}\s*(?={_MONEY}?\s*[\d.])"), r"\1"),
    (re.compile(r"(?<=[\d元])\s*-$"), ""),
]
_SIGNS_PLACE = re.compile(rf"{_SIGN}?(?={_MONEY}?\s*\.?\d)")
_SHOWN_FIGURE = re.compile(r"[0-9][0-9,]*(?:\.[0-9]+)?|\.[0-9]+")
_ERA = re.compile("(?:中[華华])?民[國国]")
_RED = {"[red]", "[红色]", "[color3]", "[颜色3]"}
_MOST_DECIMALS = 10  # That a value may have.
_LONGEST_CODE = 255  # Excel's own limit.
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)

# Each token in lower case, and how it is shown as mere text.
Section = tuple[tuple[str, str], ...]
_AS_GENERAL: Section = (("general", ""),)


def as_number(value: str, is_date: bool, epoch: datetime = EPOCH) -> float | None:
    """A cell's value as XML has it. None if it is only text."""
    try:
        if is_date:
            moment = datetime.fromisoformat(value.strip()).replace(tzinfo=None)
            return (moment - epoch) / timedelta(days=1)
        return float(value)
    except ValueError:
        return None


def show_number(number: float, code: str, epoch: datetime = EPOCH) -> str:
    """Empty if the format hides the number."""
    if not math.isfinite(number):
        return str(number)
    section = _section_for(number, code)
    if (kind := _kind_of(section)) == "time":
        in_calendar = 0 <= number < (datetime.max - epoch).days
        return _show_time(number, section, epoch) if in_calendar else _general(number)
    if kind == "general":
        shown = "".join(_general(abs(number)) if t in _GENERAL else text for t, text in section)
    elif kind == "digits":
        shown = _show_digits(abs(number), section)
    else:
        return "".join(text for _, text in section).strip()
    return _with_sign(shown.strip(), number < 0 and re.search("[1-9]", shown) is not None)


def show_whole(number: float, code: str, epoch: datetime = EPOCH) -> str:
    """As `show_number`, but with the digits, and the parts of a date, that the format hides."""
    shown, tokens = show_number(number, code, epoch), _section_for(number, code)
    parts = "".join(token[0] for token, _ in tokens if _OF_TIME.fullmatch(token))
    if "d" in parts or "y" in parts:
        day = show_number(number, BUILT_IN[14], epoch)
        is_whole = parts.startswith("ymd") or (parts == "ym" and day.endswith("/1"))
        return shown if is_whole and day[:4] in shown else day
    if _scale_of(tokens) not in (0, 1, 100) and len(_SHOWN_FIGURE.findall(shown)) == 1:
        return _general(number)
    if stored := stored_figure(number, code, shown):
        return _with_sign(_SHOWN_FIGURE.sub(stored.removeprefix("-"), shown), number < 0)
    return shown


def stored_figure(number: float, code: str, shown: str) -> str:
    """The number on the scale of the one figure in `shown`. Empty if that tells all of it."""
    if len(figures := _SHOWN_FIGURE.findall(shown)) != 1:
        return ""
    figure = Decimal(figures[0].replace(",", "")) * (-1 if "-" in shown else 1)
    if float(figure) == number:
        return ""
    exact = (Decimal(f"{number:.15g}") * _scale_of(_section_for(number, code))).normalize()
    if abs(abs(exact) - abs(figure)) >= Decimal(1).scaleb(int(figure.as_tuple().exponent)):
        return ""  # It is a date, or has digits that the format added.
    # Only a calculation fills a float's digits, and its last ones are noise.
    is_typed = len(exact.as_tuple().digits) < 14
    exact = _rounded(exact, _MOST_DECIMALS if is_typed else _general_decimals(exact))
    return "" if exact == figure else f"{exact.normalize():f}"


def turns_red(code: str) -> bool:
    """Whether the format is red for any number. With more sections, red only tells them apart."""
    first, *others = _sections(code)
    return not others and any(token in _RED for token, _ in first)


def show_text(text: str, code: str) -> str:
    """Empty if the format hides the text."""
    sections = _sections(code)
    if len(sections) < 4 and ("@", "@") not in sections[-1]:
        return text
    return "".join(text if t in _GENERAL else shown for t, shown in sections[-1])


@lru_cache(maxsize=1024)
def _kind_of(section: Section) -> Literal["general", "digits", "time", "text"]:
    tokens = {token for token, _ in section}
    if tokens & _GENERAL or tokens & _DIGITS:
        return "general" if tokens & _GENERAL else "digits"
    return "time" if any(map(_OF_TIME.fullmatch, tokens)) else "text"


@lru_cache(maxsize=1024)
def _scale_of(section: Section) -> Decimal:
    """How many times the stored number its figure is, as 100 for a percentage. 0 for a time."""
    if (kind := _kind_of(section)) != "digits":
        return Decimal(kind == "general")
    figures = _SHOWN_FIGURE.findall(_show_digits(1e15, section))
    return Decimal(figures[0].replace(",", "")).scaleb(-15)


def _with_sign(shown: str, is_negative: bool) -> str:
    """A bracket or a triangle has other meanings too, and a colour is lost in text."""
    for drawn, without in _DRAWN_SIGNS if shown.strip("0123456789,.") else ():
        shown = drawn.sub(without, shown).strip()
    return _SIGNS_PLACE.sub("-", shown, count=1) if is_negative else shown


def _section_for(number: float, code: str) -> Section:
    choices = _choices(code)
    fitting = (section for section, compare, bound in choices if compare(number, bound))
    return next(fitting, _AS_GENERAL)


@lru_cache(maxsize=1024)
def _choices(code: str) -> Sequence[tuple[Section, Callable[[float, float], bool], float]]:
    """The sections for numbers, each with its condition. The first that holds is taken."""
    sections = _sections(code)[:3]
    if sections[1:] and ("@", "@") in sections[-1]:
        sections = sections[:-1]
    usual = [[], [(operator.ge, 0.0)], [(operator.gt, 0.0), (operator.lt, 0.0)]][len(sections) - 1]
    choices = []
    for section, (compare, bound) in zip(sections, [*usual, (operator.ge, -math.inf)], strict=True):
        for token, _ in section:
            if condition := _CONDITION.fullmatch(token):
                compare, bound = _COMPARISONS[condition[1]], float(condition[2])
        choices.append((section, compare, bound))
    return choices


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[Section]:
    """For positive numbers, negative ones, zero and text."""
    if re.match(r"\[\$-(?:F800|x-sysdate)", code, re.IGNORECASE):  # The system's long date.
        code = BUILT_IN[31]
    sections: list[Section] = [()]
    for token in _TOKEN.findall(code[:_LONGEST_CODE] or "General"):
        if token == ";":
            sections.append(())
        else:
            sections[-1] += ((token.lower(), _as_text(token)),)
    return [*map(_simplified, sections[:4])]


def _simplified(section: Section) -> Section:
    """A fraction or a power of ten comes as a plain number, and a time without parts of seconds."""
    tokens = [token for token, _ in section]
    slots = [i for i, token in enumerate(tokens) if token in _DIGITS or re.match("e[+-]", token)]
    if not slots:
        # Years are always Gregorian, so an era's name would mislead.
        is_date = "e" in tokens or "ee" in tokens
        return tuple(
            (token, "" if token[0] == "g" and token not in _GENERAL else _ERA.sub("", text))
            if is_date
            else (token, text)
            for token, text in section
        )
    first, last = slots[0], slots[-1]
    if "".join(tokens[:first]).endswith(("s.", "s].")):
        return section[: first - 1] + section[last + 1 :]
    if fraction := re.search(r"\?/([?#\d]+)", "".join(one[0] for one in tokens)):
        last = fraction.end() - 1
    elif tokens[last] in _DIGITS:
        return section
    return section[:first] + _AS_GENERAL + section[last + 1 :]


def _as_text(token: str) -> str:
    if token.startswith("[$"):
        sign, _, locale = token[2:-1].lower().partition("-")
        is_number = re.fullmatch("[0-9a-f]+", locale)
        country = int(locale[-4:], 16) if is_number else _LOCALES.get(locale, 0)
        return _CURRENCIES.get(sign.replace("￥", "¥"), {}).get(country) or token[2 : 2 + len(sign)]
    if token[0] in "[_*":  # A colour, a condition or padding.
        return ""
    return token[1:] if token[0] in "\\!" else token.strip('"')


def _general(number: float) -> str:
    """Ten digits, as a wide column shows, which hides a float's noise. Cents always stay."""
    exact = Decimal(f"{number:.15g}")
    shown = f"{_rounded(exact, _general_decimals(exact)):f}".rstrip("0").rstrip(".")
    return f"{number:.6G}" if number and not float(shown) else shown


def _general_decimals(number: Decimal) -> int:
    return max(9 - max(number.adjusted(), 0), 4)


def _rounded(number: Decimal, decimals: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-decimals), context=_ROUNDING)


def _show_digits(number: float, section: Section) -> str:
    tokens = [token for token, _ in section]
    shown = ["" if token in _DIGITS or token == "," else text for token, text in section]
    point = tokens.index(".") if "." in tokens else len(tokens)
    slots = [index for index, token in enumerate(tokens) if token in _DIGITS]
    before, after = [i for i in slots if i < point], [i for i in slots if i > point]
    # A comma between digits groups them, and one after them counts in thousands.
    commas = [index for index, token in enumerate(tokens) if token == "," and index > slots[0]]
    groups = [index for index in commas if before and index < before[-1]]
    scale = 2 * tokens.count("%") - 3 * (len(commas) - len(groups))
    rounded = _rounded(Decimal(f"{number:.15g}").scaleb(scale), len(after))
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(sum(tokens[index] == "0" for index in before))
    if groups and whole:
        whole = f"{int(whole):,}"
    # Text may stand between the digits: 0\.0,"万元" is how people show ten thousands.
    for index in reversed(before[1:]):
        whole, shown[index] = whole[:-1], whole[-1:]
    first = before[0] if before else point
    shown[first] = whole + shown[first]
    needed = len(fraction.rstrip("0"))
    for place, index in enumerate(after):
        if place < needed or tokens[index] == "0":
            shown[index] = fraction[place]
    if point < len(tokens) and not any(shown[index] for index in after):
        shown[point] = shown[point].removesuffix(".")
    return "".join(shown)


def _show_time(days: float, section: Section, epoch: datetime) -> str:
    seconds = round(days * 86_400)
    # Excel believes in 29 February 1900.
    moment = epoch + timedelta(days=epoch == EPOCH and days < 60, seconds=seconds)
    fields = [(i, token) for i, (token, _) in enumerate(section) if _OF_TIME.fullmatch(token)]
    kinds = ["", *(token.strip("[")[0] for _, token in fields), ""]
    halves = any("/" in token for _, token in fields)
    hour = (moment.hour - 1) % 12 + 1 if halves else moment.hour
    shown = [text for _, text in section]
    for order, (index, token) in enumerate(fields):
        kind, size = kinds[order + 1], len(token)
        if "/" in token:
            text = token.upper().split("/")[moment.hour >= 12]
        elif token[0] == "[":
            text = str(seconds // {"h": 3600, "m": 60, "s": 1}[kind])
        elif kind == "e":
            text = str(moment.year)
        elif kind == "y":
            text = str(moment.year)[-2 if size <= 2 else 0 :]
        elif size > 2 and kind in "ad":
            text = "星期" * (size > 3) + "一二三四五六日"[moment.weekday()]
        elif size > 2 and kind == "m":
            text = f"{moment:%B}"[: {3: 3, 5: 1}.get(size)]
        else:
            is_minute = kinds[order] == "h" or kinds[order + 2] == "s"
            values = {"m": moment.minute if is_minute else moment.month, "d": moment.day}
            text = str((values | {"h": hour, "s": moment.second})[kind]).zfill(size)
        shown[index] = text
    return "".join(shown)
