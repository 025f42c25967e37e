"""Rank texts by what they would teach a model, for each character read.

A label's F1 grows about as the logarithm of its mentions, so one more is worth the most to the
label that has the fewest. A weak label has more doubtful spans, and gains from that.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...core.entities import Entity, Record
from .coverage import DECAY, best_first

#: The likeliest spans of a label with two or three examples often score under 0.1.
LOWEST_CANDIDATE = 0.03
# Added to each label's mentions, or one with none would outweigh all others.
_HEAD_START = 3
# Opening a text takes time too, and a heading or a table's cell has no context to learn from.
_LEAST_LENGTH = 20
_NEW_WORDING = 0.03
_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
# A Chinese character, or a word of another script, or a number.
_TERM = re.compile(f"[{_HAN}]|[^\\W{_HAN}]+")

#: For each label, the doubt about each term.
Doubts = dict[str, dict[str, float]]


def rank_texts(
    read: Sequence[Record], labels: Iterable[str], done: Sequence[Record]
) -> Iterator[Record]:
    """`read` has the model's candidates. Each text is ranked as if those before it were done."""
    mentions = defaultdict[str, float](float)
    named, seen = Counter[tuple[str, str]](), Counter[str]()
    for record in done:
        seen.update(_terms(record.text))
        for entity in record.entities:
            mentions[entity.label] += 1
            named.update((entity.label, term) for term in _name(record, entity))
    doubts = [_doubts(record) for record in read]
    words = [list(filter(str.isalpha, _terms(record.text))) for record in read]
    spread = Counter(word for own in words for word in own)
    # The model cannot point to a label that it has hardly seen. Wording that is new may hold it.
    blindness = sum(_HEAD_START / (_HEAD_START + mentions[label]) ** 2 for label in labels)

    def news(index: int) -> Iterator[tuple[str, float]]:
        for label, terms in doubts[index].items():
            yield label, sum(doubt / (1 + named[label, term]) for term, doubt in terms.items())

    def gain(index: int) -> float:
        taught = sum(math.log1p(new / (_HEAD_START + mentions[one])) for one, new in news(index))
        wording = sum(math.log(spread[word]) * DECAY ** seen[word] for word in words[index])
        length = max(len(read[index].text), _LEAST_LENGTH)
        return (taught + _NEW_WORDING * blindness * wording) / length

    for index in best_first(len(read), gain):
        yield read[index]
        for label, new in news(index):
            mentions[label] += new
        named.update((label, term) for label, terms in doubts[index].items() for term in terms)
        seen.update(words[index])


def _terms(text: str) -> list[str]:
    return list(dict.fromkeys(_TERM.findall(text)))


def _name(record: Record, entity: Entity) -> list[str]:
    return _terms(record.text[entity.start : entity.end])


def _doubts(record: Record) -> Doubts:
    """A span's doubt is shared among its terms, so that like names stand for each other."""
    doubts: Doubts = defaultdict(dict)
    for entity in record.entities:
        score, terms, own = entity.score or 0, _name(record, entity), doubts[entity.label]
        for term in terms:
            own[term] = max(own.get(term, 0), 4 * score * (1 - score) / len(terms))
    return doubts
