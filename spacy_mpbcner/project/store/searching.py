"""A search finds its words in either width and case, and also over a line end."""

import re
from collections import defaultdict
from functools import cache

from ...core.spelling import GAP, narrow


def word_patterns(words: str) -> list[re.Pattern[str]]:
    gap = f"(?:{GAP.pattern})?"
    return [
        re.compile(gap.join(map(_any_spelling, word)), re.IGNORECASE)
        for word in GAP.split(narrow(words))
        if word
    ]


def _any_spelling(character: str) -> str:
    others = "".join(_wide_forms().get(one, "") for one in {character, character.swapcase()})
    return f"[{re.escape(character + others)}]" if others else re.escape(character)


@cache
def _wide_forms() -> dict[str, str]:
    characters, forms = "".join(map(chr, range(0x10000))), defaultdict[str, str](str)
    for wide, plain in zip(characters, narrow(characters), strict=True):
        if wide != plain:
            forms[plain] += wide
    return forms
