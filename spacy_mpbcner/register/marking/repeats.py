"""Find a name again where the model missed it."""

import re
from collections.abc import Container, Iterable

from ...core.entities import Entity
from ...core.matching import Matcher
from ...core.spelling import fold
from ..mentions import MODEL, REPEAT, Mention
from ..values.alone import value_of
from ..values.numerals import NUMERALS
from .index import MentionIndex

# Numbers and times that have no value, such as 500, 数万元, 3年, 同年6月 and 去年年底.
_NUMBER_OR_TIME = re.compile(
    rf"(?=.*(?:[\d年月日旬]|[元天周季度午]$))[\d\W{NUMERALS}数几余多元个天周年月日号季度旬时点分"
    "午份同当本今去明昨前后次上中下半第初末底至到期间以来近每工作春夏秋冬]+"
)


def add_repeats(
    text: str,
    mentions: Iterable[Mention],
    word_edges: Container[int],
    *,
    confidence: float,
    nested: bool = True,
) -> list[Mention]:
    """Mark each name that the model scored at `confidence` or more at its other occurrences.

    Both ends of one must be among `word_edges`. It takes the best mention's label and score.
    """
    found = MentionIndex(mentions)
    sure = [one for one in found.in_reading_order() if one.source == MODEL]
    sure = sorted((one for one in sure if _score(one) >= confidence), key=_score, reverse=True)
    best: dict[str, Mention] = {}
    for mention in sure:
        best.setdefault(fold(text[mention.entity.start : mention.entity.end]), mention)
    kept = set(sure)
    for start, end, key in Matcher(filter(_is_name, best)).find(text):
        if start in word_edges and end in word_edges:
            model, name = best[key].entity, best[key].name
            repeat = Mention(Entity(start, end, model.label, model.score), REPEAT, name)
            found.offer(repeat, nested=nested, sure=kept)
    return found.in_reading_order()


def _score(mention: Mention) -> float:
    return 1.0 if mention.entity.score is None else mention.entity.score


def _is_name(key: str) -> bool:
    return len(key) > 1 and not _NUMBER_OR_TIME.fullmatch(key) and value_of(key) is None
