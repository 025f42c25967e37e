"""Numbers in digits, Chinese numerals, capitals, or a mixture."""

import re
from decimal import Decimal

_SPELLINGS = (
    "零〇○◯ 一壹 二两兩贰貳弍 三叁參叄 四肆 五伍 六陆陸 七柒 八捌 九玖 十拾 百佰 千仟 万萬 亿億"
)
NUMERALS = _SPELLINGS.replace(" ", "")
NUMERAL = re.compile(rf"[\d{NUMERALS}]")
DIGIT = rf"[\d{NUMERALS.partition('十')[0]}]"
PLAIN = str.maketrans({one: forms[0] for forms in _SPELLINGS.split() for one in forms})
DIGITS = "零一二三四五六七八九"
TO_ARABIC = str.maketrans(DIGITS, "0123456789")
_MAGNITUDES = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
# A receipt has every place printed, and a digit goes before each: 伍万叁仟零佰零拾零元.
_PRINTED_PLACES, _FILLED_IN = "千百十亿千百十万千百十", re.compile(f"(?:[{DIGITS}].)+[{DIGITS}]")
_ARABIC = re.compile(r"(?:0|[1-9]\d{0,15}|[1-9]\d{0,2}(?:,\d{3}){1,5})(?:\.\d{1,10})?")


def read_number(text: str) -> Decimal | None:
    """None unless all of the text is one number. 三四万 and 1,25 are not."""
    plain = text.translate(PLAIN)
    if _FILLED_IN.fullmatch(plain) and _PRINTED_PLACES.endswith(plain[1::2]):
        return Decimal(plain[::2].translate(TO_ARABIC))
    # 两万五 leaves out its last magnitude. Capitals never do, so 壹佰伍 has lost a character.
    if re.search(r"[百千万亿][一二两三四五六七八九1-9]$", plain[:-1] + text[-1:]):
        plain += {"百": "十", "千": "百", "万": "千", "亿": "千万"}[plain[-2]]
    try:
        return _read(plain)
    except ValueError:
        return None


def _read(text: str) -> Decimal:
    if _ARABIC.fullmatch(text) or (len(text) == 1 and text in DIGITS):
        return Decimal(text.translate(TO_ARABIC).replace(",", ""))
    if match := re.fullmatch(rf"([^点.]+)点([{DIGITS}]{{1,10}})", text):
        return _read(match[1]) + Decimal("." + match[2].translate(TO_ARABIC))
    magnitude = next((one for one in _MAGNITUDES if one in text), None)
    if magnitude is None or text.count(magnitude) > 1:
        raise ValueError(text)
    head, tail = text.split(magnitude)
    size, times = _MAGNITUDES[magnitude], _read(head or ("一" if magnitude == "十" else ""))
    rest = _read(tail.removeprefix("零")) if tail else Decimal(0)
    # With no 零, the tail of 一百五万 or 一亿五千 may stand in either of two places.
    least = 10**4 if magnitude == "亿" and tail.endswith(("千", "百")) else min(size // 10, 10)
    is_adrift = rest < least and not tail.startswith("零")
    if (tail and (is_adrift or times % 1 or rest >= size)) or (size == 10 and times > 9):
        raise ValueError(text)
    return times * size + rest
