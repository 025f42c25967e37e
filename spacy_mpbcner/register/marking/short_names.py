"""File a short name under the full name that its document gives for it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace

from ...core.entities import Entity, contains
from ...core.matching import Matcher
from ...core.spelling import fold
from ..mentions import RULE, SHORT_NAME, Mention
from .definitions import Definition, find_definitions
from .index import MentionIndex

# What ends the names of companies and bodies, and is also a common noun.
_KIND = re.compile("公司|集团|企业|银行|医院|学校|中心|单位|项目|工程")
# jieba's classes of the words that end no name: prepositions, conjunctions, adverbs, times,
# localisers and verbs.
_LEADS_TO_A_NAME = ("p", "c", "d", "t", "f", "v", "ul", "ug")
# jieba has these as verbs or adverbs, but they stand before 公司 as its trade or its rank.
_MODIFIERS = re.compile(
    "(?:[该本贵此其各某子母分总]|同一|开发|咨询|担保|租赁|发展|装饰|装修|安装|制造|拍卖|评估|代理|供[电水热]"
    "|控股|上市|挂牌|参股|关联|合资|联营|合营|建设|投资|运输|管理|服务|设计|监理|施工|销售|经营|开采|加工|养殖"
    "|出租|保险|印刷|承包|发电|运营|中标|相关|有关|下属|所属|附属|上述)$"
)
_A_TIME = re.compile(
    r"(?:[\d一二三四五六七八九十][年月日]|年度|季度|期[内间末初]|[年月][内初底末])$"
)
_LOOK_BACK = 12


def tie_short_names(
    text: str, mentions: Iterable[Mention], word_edges: Container[int], *, nested: bool = True
) -> list[Mention]:
    """Name a short name's mentions, and mark its other occurrences after the definition.

    One that is defined again, as 甲方 is in a file of contracts, changes its meaning there.
    """
    found = MentionIndex(mentions)
    defined: dict[str, list[Definition]] = defaultdict(list)
    for definition in find_definitions(text, found.in_reading_order()):
        defined[definition.key].append(definition)
    full_names = {_key(text, one.full) for own in defined.values() for one in own}
    full_name_end = 0
    for start, end, key in Matcher({*defined, *full_names}).find(text) if defined else ():
        if key not in defined:
            full_name_end = max(full_name_end, end)
            continue
        if end <= full_name_end:
            continue
        own = defined[key]
        in_force = own[max(bisect_right(own, start, key=lambda one: one.start) - 1, 0)]
        full, name = in_force.full.entity, in_force.full.name
        here = found.overlapping(start, end)
        is_defining = in_force.start <= start < in_force.end
        if _is_common_noun(key, name) and not is_defining:
            is_inside = any(
                one.entity.start < start < one.entity.end and one.entity.label == full.label
                for one in here
            )
            if is_inside or _is_modified(text[max(start - _LOOK_BACK, 0) : start]):
                continue
        # A model may leave out the 《》 of a title.
        marked = [one for one in here if _key(text, one).strip("《》") == key.strip("《》")]
        for mention in marked:
            has_own_name = mention.source == RULE and fold(mention.name) != _key(text, mention)
            # The place 青岚 in 青岚县水利局 is not the company that is 青岚 for short.
            is_inside = any(contains(one.entity, mention.entity) for one in here)
            if not has_own_name and (mention.entity.label == full.label or not is_inside):
                found.remove(mention)
                found.add(replace(mention, name=name))
        is_word = len(key) > 1 and start in word_edges and end in word_edges
        if is_word and not marked and start >= in_force.end:
            entity = Entity(start, end, full.label, full.score)
            found.offer(Mention(entity, SHORT_NAME, name), nested=nested)
    return found.in_reading_order()


def _is_common_noun(key: str, full_name: str) -> bool:
    """As 公司 and 水利局 are, which end other names too."""
    import rjieba

    is_a_word = len(rjieba.cut(key, hmm=False)) == 1
    return bool(_KIND.fullmatch(key)) or (is_a_word and fold(full_name).endswith(key))


def _is_modified(before: str) -> bool:
    """Whether a noun after these words is another of its kind, as in 该公司 and 青岚电网公司."""
    import rjieba

    before = fold(f"{before}。")[:-1]
    if not before[-1:].isalnum() or _A_TIME.search(before):
        return False
    _, word_class = rjieba.tag(before)[-1]
    return bool(_MODIFIERS.search(before)) or word_class not in _LEADS_TO_A_NAME


def _key(text: str, mention: Mention) -> str:
    return fold(text[mention.entity.start : mention.entity.end])
