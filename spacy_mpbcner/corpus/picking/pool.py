"""Draw a pool of texts that are not labelled yet, and pick from it with no model."""

import hashlib
import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from ...core.blocks import blocks_within
from ...core.entities import Record
from ...core.partial import without_partial_keys
from ...core.passages import PASSAGE_LENGTH, split_passages, split_sentences
from .coverage import choose_covering

DEFAULT_POOL = 2000
#: A longer text is offered in passages, since nobody labels a whole document in full.
LONGEST_WHOLE_TEXT = 500
# A shorter excluded text, such as a heading, does not rule out the passages that hold it.
_SHORTEST_QUOTE = 10

Features = dict[Hashable, float]
#: The texts that are done, each alone or as a record with its entities.
Labelled = Iterable[str | Record]


def draw_pool(records: Iterable[Record], exclude: Labelled, size: int) -> list[Record]:
    """Up to `size` different texts, drawn in one pass by their hashes."""
    texts = list(_texts(exclude))
    seen = {_identity(part.text) for text in texts for part in _parts(Record(text), 0)}
    whole = set(map(_identity, texts))
    by_opening: dict[str, list[str]] = defaultdict(list)
    for text in texts:
        if len(identity := _identity(text)) >= _SHORTEST_QUOTE:
            by_opening[_sentences(text)[0]].append(identity)

    def is_excluded(text: str, identity: str) -> bool:
        quotes = (one for sentence in _sentences(text) for one in by_opening.get(sentence, ()))
        return identity in seen or any(quote in identity for quote in quotes)

    # Each round of labelling then looks at other texts.
    salt = str(len(whole)).encode()
    heap: list[tuple[bytes, int, Record]] = []
    kept: set[str] = set()
    for number, record in enumerate(records, 1):
        for part in () if _identity(record.text) in whole else _parts(record, number):
            identity = _identity(part.text)
            if identity and identity not in kept and not is_excluded(part.text, identity):
                rank = hashlib.sha256(salt + identity.encode()).digest()
                heapq.heappush(heap, (rank, number, part))
                kept.add(identity)
                if len(heap) > size:
                    kept.remove(_identity(heapq.heappop(heap)[2].text))
    return [part for _, _, part in sorted(heap, reverse=True)]


def pick_varied(pool: Sequence[Record], count: int, labelled: Labelled) -> list[Record]:
    """With no model: texts whose wording is common in the pool, and unlike one another's."""
    return [pool[index] for index in choose_covering(_wording(pool), count, _covered(labelled))]


def _parts(record: Record, number: int) -> Iterator[Record]:
    """A passage keeps its record's keys, and says where it stands in it."""
    extra = without_partial_keys(record.extra)
    if len(record.text) <= LONGEST_WHOLE_TEXT:
        yield Record(record.text, [], extra, blocks=record.blocks)
        return
    offset = 0
    for passage in split_passages(Record(record.text), PASSAGE_LENGTH):
        start = offset + len(passage.text) - len(passage.text.lstrip())
        text = passage.text.strip()
        blocks = blocks_within(record.blocks, start, start + len(text))
        yield Record(text, [], extra | {"passage": f"{number}:{start}"}, blocks=blocks)
        offset += len(passage.text)


def _texts(labelled: Labelled) -> Iterator[str]:
    return (one if isinstance(one, str) else one.text for one in labelled)


def _identity(text: str) -> str:
    """Labelling tools change a text's whitespace, and a file of brackets adds backslashes."""
    return "".join(text.replace("\\", "").split())


def _sentences(text: str) -> list[str]:
    return [_identity(sentence) for _, sentence in split_sentences(text, len(text))]


def _pairs(text: str) -> list[str]:
    letters = _identity(text)
    pairs = (letters[index : index + 2] for index in range(len(letters) - 1))
    return list(dict.fromkeys(filter(str.isalpha, pairs)))


def _covered(labelled: Labelled) -> Iterator[str]:
    return (pair for text in _texts(labelled) for pair in _pairs(text))


def _wording(pool: Sequence[Record]) -> list[Features]:
    """Divided by the root of its length, or the longest text would always win."""
    pairs = [_pairs(record.text) for record in pool]
    spread = Counter(pair for own in pairs for pair in own)
    return [
        {pair: math.log1p(spread[pair]) / math.sqrt(len(record.text)) for pair in own}
        for record, own in zip(pool, pairs, strict=True)
    ]
