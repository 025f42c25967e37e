"""Draw from a corpus: K-shot samples, and enough of the texts that have no entity."""

import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

from ..core.entities import Record
from ..core.errors import MpbcnerError, warn
from ..core.messages import Message

# So little costs no time, whatever its share.
_EMPTY_CHARACTERS_KEPT = 5000


def count_mentions(records: Iterable[Record]) -> Counter[str]:
    return Counter(entity.label for record in records for entity in record.entities)


def describe_corpus(records: Sequence[Record]) -> Message:
    characters = sum(len(record.text) for record in records)
    mentions = sorted(count_mentions(records).items())
    counts = [f"{label} {count:,}" for label, count in mentions]
    return Message("corpus:summary", texts=len(records), characters=characters, mentions=counts)


def sample_k_shot(
    records: Iterable[Record], k: int, *, seed: int = 0, exclude: Container[str] = ()
) -> list[Record]:
    """Add whole records at random, for the rarest label first, until each has `k` mentions.

    A text is taken once, however often it stands in the corpus.
    """
    if k < 1:
        raise MpbcnerError("corpus:k_too_small", k=k)
    by_text: dict[str, Record] = {}
    labels: set[str] = set()
    for record in records:
        labels.update(entity.label for entity in record.entities)
        if record.entities and record.text not in exclude:
            by_text.setdefault(record.text, record)
    if not (pool := list(by_text.values())):
        raise MpbcnerError("corpus:nothing_to_sample")
    random.Random(seed).shuffle(pool)
    holders = defaultdict(list)
    for record in pool:
        for label in {entity.label for entity in record.entities}:
            holders[label].append(record)
    totals = count_mentions(pool)
    taken: dict[str, Record] = {}
    mentions: Counter[str] = Counter()
    for label in sorted(labels, key=lambda label: (totals[label], label)):
        for record in holders[label]:
            if mentions[label] < k and record.text not in taken:
                taken[record.text] = record
                mentions += count_mentions([record])
        if totals[label] < k:
            warn("corpus:fewer_than_k", label=label, count=totals[label], k=k)
    return list(taken.values())


def thin_empty(records: Sequence[Record], multiple: float) -> list[Record]:
    """All that have an entity, and a fixed draw of the rest, of `multiple` times their length."""
    marked = sum(len(record.text) for record in records if record.entities)
    room = max(multiple * marked, _EMPTY_CHARACTERS_KEPT)
    empty = [index for index, record in enumerate(records) if not record.entities]
    left_out = set()
    for index in random.Random(0).sample(empty, len(empty)):
        if room <= 0:
            left_out.add(index)
        room -= len(records[index].text)
    if left_out:
        warn(
            "corpus:empty_thinned",
            empty=len(empty),
            count=len(records),
            kept=len(empty) - len(left_out),
        )
    return [record for index, record in enumerate(records) if index not in left_out]
