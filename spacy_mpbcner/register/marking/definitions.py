"""Find where a document defines a short name, as in （以下简称甲公司）."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...core.spelling import Folded
from ..mentions import Mention

_KEYWORD = (
    r"(?:(?:以下|下文|下面|(?<![\u4e00-\u9fff])[下后])[中均]?简?称|(?<![统合并别同一])简称)"
    r"(?:之?为|作)?:? ?"
)
_QUOTED = r"""(?:"[^"\t]{1,40}"|'[^'\t]{1,40}'|《[^》\t]{1,40}》)"""
_BARE = r"""(?:[^][()"',;。:\t]|\([^()\t]{1,10}\)){1,40}(?=[]),;。])"""
_OR = r"(?:或者|或简称|或称|或|[、/])"
_DEFINITION = re.compile(
    rf"{_KEYWORD}(?:(?P<quoted>{_QUOTED}(?:(?:,?{_OR}|[,和及])?{_QUOTED})*)|(?P<bare>{_BARE}))"
)
# What may stand between a name and its definition: a closing mark, a remark in brackets, a code.
_BETWEEN = re.compile(
    r"""(?:[》"', ]|\((?:[^()]|\([^()]*\))*\)|\[[^][]*\]"""
    r"|(?:统一社会信用|组织机构|证券|股票)代码[:为]?[-\dA-Z]+"
    r"|(?:公民|居民)?(?:身份证?|注册)号码?[:为]?[\dXx*]+)\Z"
)
_SEVERAL = re.compile("[两二三四五六各双]")
_REACH = 200


class Definition(NamedTuple):
    """`key` is the short name, folded. The offsets are those of the words that define it."""

    key: str
    full: Mention
    start: int
    end: int


def find_definitions(text: str, mentions: Iterable[Mention]) -> Iterator[Definition]:
    """`mentions` are in reading order. One must end where the definition begins."""
    ending_at: dict[int, Mention] = {}
    for mention in mentions:
        ending_at.setdefault(mention.entity.end, mention)
    folded = Folded(text)
    for match in _DEFINITION.finditer(folded.text):
        floor = max(match.start() - _REACH, 0)
        at = _opening(folded.text, floor, match.start())
        while at > floor and folded.end(at) not in ending_at:
            between = _BETWEEN.search(folded.text, floor, at)
            at = between.start() if between else floor
        if at == floor:
            continue
        full = ending_at[folded.end(at)]
        start = full.entity.start
        is_in_list = start - 1 in ending_at and text[start - 1] in "、和与及"
        for key in _short_names(match):
            # 张三、李四（以下简称二被告） names them both.
            if key and not (is_in_list and _SEVERAL.match(key)):
                yield Definition(key, full, folded.start(match.start()), folded.end(match.end()))


def _opening(text: str, floor: int, keyword: int) -> int:
    """Where the definition begins: at the bracket around its keyword, or else at a comma."""
    depth = 0
    for at in range(keyword - 1, floor, -1):
        depth += (text[at] in ")]") - (text[at] in "([")
        if depth < 0:
            return at
    return keyword if text[keyword - 1] == "," else floor


def _short_names(match: re.Match[str]) -> list[str]:
    if match["bare"]:
        return [name.strip() for name in re.split(_OR, match["bare"])]
    return [name.strip("\"'") for name in re.findall(_QUOTED, match["quoted"])]
