"""A price for each of something keeps its value, and is no sum to add."""

import re

from ...documents.tables.heading_words import FOR_EACH, find_holds
from .flat_text import FlatText
from .sums import CAPITALS, Sum

_FOR_EACH = re.compile(FOR_EACH)
_IN_ALL = re.compile("合价|总|金额|[合小]计")
# Not the sum in 单价过高多付35万元.
_BEFORE = re.compile(
    rf"(?:{FOR_EACH}|每[^\W\d])(?:(?![共总多少]|造成|导致|增加|[合累小]计|的.*[额款])[^\W\d]){{0,8}}"
    r"(?:\([^()]{1,8}\))?[:为是]? ?\Z"
)
_AFTER = re.compile(rf"/(?![大小]写|人民币|[{CAPITALS}])[一-鿿]|每[^\W\d]{{1,3}}(?!\w)")
_REACH = 24


def is_rate(flat: FlatText, one: Sum) -> bool:
    """By the words beside it, or else by its nearest label that tells."""
    if _BEFORE.search(flat.before(one.start, _REACH)) or _AFTER.match(flat.text, one.end):
        return True
    meaning = flat.meaning_at(one.core[0])
    if _FOR_EACH.search(meaning.row_name) and find_holds(meaning.row_name, True) == "money":
        return True
    for label in (meaning.key, *meaning.headings[::-1]):
        if (found := _FOR_EACH.search(label)) or _IN_ALL.search(label):
            return bool(found)
    return False
