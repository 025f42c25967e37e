"""Whether a mark or a bracket makes a sum negative. Each has other uses in prose."""

import re

from .flat_text import CELL_END, LINE_END, FlatText

#: What may be a sign, as a character that its font does not name may.
MARK = r"(?:[-−–—―─ー﹣‐‑‒]{1,3}|正负|\+/?-|负[的数值]|红字|[负△Δ∆▲▼▽±+\ue000-\uf8ff\ufffd])"
PLUS, MINUS, UNCLEAR = "", "-", "?"

_HYPHENS, _TRIANGLES = "-−–﹣‐‑‒", "△Δ∆"
# What follows these is a figure, and no remark or item of a list.
_INTRODUCES = re.compile(r"(?:[为是达至到=]|[币$¥]|[A-Z]{3})\Z")
# Elsewhere 负 may be a verb, as in 被告负50%的责任.
_BEFORE_NEGATIVE = re.compile(r"(?:\A|[\W润额余益产值流量率长入利计约了])\Z")
_NAME, _AND = r"[^\s,;。:、]{1,40}", "(?:[、,;和及与]|以及)"
_SUM_IN_BRACKETS = r"\([^\d()]{0,3}\d[\d,.]*[^\d()]{0,5}[元万亿]\)"
_ITEM_BEFORE = re.compile(rf"{_SUM_IN_BRACKETS}{_AND}{_NAME}\Z")
_ITEM_AFTER = re.compile(rf"{_AND}{_NAME}(?<![为是]){_SUM_IN_BRACKETS}")
_MAY_BE_A_LOSS = re.compile(
    r"(?:利润|[损收权]益|[余净差总]额|净\w{1,2}|结余|盈[亏余利]|毛利|流量|变动|年度?|[\s:,;、])\Z"
)
_LIST_REACH = 70


def sign_of_mark(flat: FlatText, mark: tuple[int, int], end: int) -> str:
    """`end` is that of the sum."""
    written, before = flat.text[slice(*mark)], flat.before(mark[0], 3)
    is_cell = flat.is_whole_cell(mark[0], end)
    if written == "+":
        return PLUS
    if written[0] in "红正+±▲▼▽\ufffd" or not written.isprintable():
        return UNCLEAR
    if len(written) > 1 and written[0] != "负":  # The dash of Chinese prose.
        return UNCLEAR if is_cell or _INTRODUCES.search(before) else PLUS
    if is_cell or _INTRODUCES.search(before) or before.endswith((":", "(")):
        return MINUS
    if written[0] == "负":
        return MINUS if _BEFORE_NEGATIVE.search(before) else UNCLEAR
    opens_line = before[-1:] in ("", LINE_END, CELL_END)
    if re.search(r"[A-Za-z\d]\Z", before) or (flat.is_spaced(mark[1]) and written != "−"):
        return UNCLEAR
    if written in _HYPHENS or (opens_line and flat.text[end : end + 1] in ("", LINE_END)):
        return MINUS
    return MINUS if written in _TRIANGLES and not opens_line else UNCLEAR


def sign_of_brackets(flat: FlatText, start: int, end: int, *, is_money: bool) -> str:
    """The offsets take in the brackets. Accounts put a loss in them, and prose a remark."""
    if flat.is_whole_cell(start, end) or flat.text[start - 1 : start] in ("为", "是"):
        return MINUS
    return UNCLEAR if is_money and not _is_in_a_list(flat, start, end) else PLUS


def _is_in_a_list(flat: FlatText, start: int, end: int) -> bool:
    """As in 甲厂（80万元）、乙厂（60万元）, where each name has its sum as a remark."""
    around = flat.before(start, _LIST_REACH), flat.text[end : end + _LIST_REACH]
    is_listed = _ITEM_BEFORE.search(around[0]) or _ITEM_AFTER.match(around[1])
    return bool(is_listed) and not _MAY_BE_A_LOSS.search(around[0])
