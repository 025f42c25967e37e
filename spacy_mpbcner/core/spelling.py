"""One spelling for the ways in which documents write the same text."""

import re
from bisect import bisect_right

BREAK = "\t"
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "〔〕【】﹝﹞“”「」『』‘’•・￥￡", '[][][]""""""\'\'··¥£'
)
_SIMPLIFIED = str.maketrans(
    "萬億幣臺圓歐鎊韓門盧約餘負寫過於滿計額為單號時內週國華幾數點塊錢來間後",
    "万亿币台圆欧镑韩门卢约余负写过于满计额为单号时内周国华几数点块钱来间后",
)
GAP = re.compile(r"[\s\u00ad\u200b-\u200f\u2060\ufeff]+")
_LINE_END = re.compile(r"\r\n?|[\n\v\x85\u2028]")
_HARD = re.compile(r"[\t\f\u2029]")
_TWO_CHINESE = re.compile(r"[\u3400-\u9fff\U00020000-\U0003ffff]{2}")


def narrow(text: str) -> str:
    """Half-width forms, and one kind of quote and of square bracket. Offsets stay."""
    return text.translate(_NARROW)


def plain_figures(text: str) -> str:
    """As `narrow`, and with the words of amounts and dates in Simplified characters."""
    return narrow(text).translate(_SIMPLIFIED)


def unwrap(text: str) -> str:
    """Without line wraps and invisible characters. A tab or a blank line becomes BREAK."""
    return GAP.sub(lambda gap: spacing_of(gap[0]), text)


def tidy(text: str) -> str:
    """On one line, as a name is filed. A wrap between Latin words stood for a space."""
    spaced = re.sub(r"(?<=[A-Za-z])(?=\s+[A-Za-z])", BREAK, text)
    return GAP.sub(lambda gap: " " if spacing_of(gap[0]) else "", spaced).strip()


def fold(text: str) -> str:
    """What must be equal for two texts to be the same name."""
    return narrow(GAP.sub(_folded_gap, text))


class Folded:
    """A folded text, and the way back to the offsets of the untouched one."""

    def __init__(self, text: str) -> None:
        self.text = fold(text)
        self._starts, self._lost = [0], [0]
        for gap in GAP.finditer(text):
            self._lost.append(self._lost[-1] + len(gap[0]) - len(_folded_gap(gap)))
            self._starts.append(gap.end() - self._lost[-1])

    def start(self, offset: int) -> int:
        return offset + self._lost[bisect_right(self._starts, offset) - 1]

    def end(self, offset: int) -> int:
        return self.start(offset - 1) + 1


def spacing_of(gap: str) -> str:
    """BREAK, a space, or nothing for a line end or what does not show."""
    line_ends = len(_LINE_END.findall(gap))
    if line_ends > 1 or _HARD.search(gap):
        return BREAK
    return " " if not line_ends and any(map(str.isspace, gap)) else ""


def _folded_gap(gap: re.Match[str]) -> str:
    """A PDF puts spaces around digits and letters. One between Chinese characters parts cells."""
    before, after = gap.string[gap.start() - 1 : gap.start()], gap.string[gap.end() : gap.end() + 1]
    spacing = spacing_of(gap[0])
    if not (before and after) or (spacing == " " and not _TWO_CHINESE.match(before + after)):
        return ""
    return spacing
