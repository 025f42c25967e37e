"""Units that stand apart from any figure, as 单位：万元 does, and the sums they may be for."""

import re
from bisect import bisect_right

from .amounts import CURRENCY, FOREIGN
from .flat_text import FlatText
from .sums import Sum

_SCALE = "[十百]?[千万亿]"
_STATED = re.compile(
    rf"""(?P<scale>{_SCALE}(?:元|{CURRENCY})|(?<=[(\[/:]){_SCALE}(?![\w.]))
    | 单位[:为]?(?:人民币)?元(?![\w/])""",
    re.VERBOSE,
)
_FOR_ALL_BELOW = re.compile(rf"单位[:为]?({CURRENCY})|({CURRENCY})元?[,;]下同")
_FOR_ALL_ABOVE = re.compile(r"(?:以上|上述|[上本]表|表[中内]|注:)[^。\d]{0,16}\Z")
_NOTE_REACH = 20


class Headings:
    """`sums` are all that the line has, in order, so that their own units pass for no heading."""

    def __init__(self, flat: FlatText, sums: list[Sum]) -> None:
        self._flat = flat
        cores = [one.core[0] for one in sums]

        def stands_apart(words: re.Match[str]) -> bool:
            at = bisect_right(cores, words.start())
            return not at or sums[at - 1].end <= words.start()

        self._scales = [*filter(stands_apart, _STATED.finditer(flat.text))]
        self._currencies = [*_FOR_ALL_BELOW.finditer(flat.text)]

    def may_change(self, one: Sum) -> bool:
        if not one.size:
            return False
        if (one.high or one).is_bare:
            return self._may_scale(one)
        at = bisect_right(self._currencies, one.start, key=re.Match.end)
        if not (at and one.is_money) or one.currencies:
            return False
        stated = self._currencies[at - 1]
        return one.symbol != "¥" and re.fullmatch(FOREIGN, stated[1] or stated[2]) is not None

    def _may_scale(self, one: Sum) -> bool:
        """The nearest above, unless that is 单位：元, or the next cell, or a note below."""
        text = self._flat.text
        if text[one.end : one.end + 1].isalpha():  # A word for what it counts.
            return False
        at = bisect_right(self._scales, one.start, key=re.Match.end)
        if at and self._scales[at - 1]["scale"]:
            return True
        if at == len(self._scales) or not (below := self._scales[at])["scale"]:
            return False
        is_beside = below.start() - one.end < 3 and text[one.end : below.start()].isspace()
        lead = self._flat.before(below.start(), _NOTE_REACH)
        return is_beside or _FOR_ALL_ABOVE.search(lead) is not None
