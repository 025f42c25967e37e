"""Draw from a corpus: K-shot samples, and enough of the texts that have no entity."""

import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

from ..core.entities import Record
from ..core.errors import MpbcnerError, warn

# So little costs no time, whatever its share.
_EMPTY_CHARACTERS_KEPT = 5000


def count_mentions(records: Iterable[Record]) -> Counter[str]:
    return Counter(entity.label for record in records for entity in record.entities)


def describe_corpus(records: Sequence[Record]) -> str:
    characters = sum(len(record.text) for record in records)
    mentions = sorted(count_mentions(records).items())
    counts = ", ".join(f"{label} {count:,}" for label, count in mentions)
    return f"Texts: {len(records):,}. Characters: {characters:,}. Mentions: {counts}."


def sample_k_shot(
    records: Iterable[Record], k: int, *, seed: int = 0, exclude: Container[str] = ()
) -> list[Record]:
    """Add whole records at random, for the rarest label first, until each has `k` mentions.

    A text is taken once, however often it stands in the corpus.
    """
    if k < 1:
        raise MpbcnerError(f"K must be 1 or more, but is {k}.")
    by_text: dict[str, Record] = {}
    labels: set[str] = set()
    for record in records:
        labels.update(entity.label for entity in record.entities)
        if record.entities and record.text not in exclude:
            by_text.setdefault(record.text, record)
    if not (pool := list(by_text.values())):
        raise MpbcnerError(
            "There is no labelled entity to sample. Check the file and its --format."
        )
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
            warn(f"{label} has only {totals[label]} mentions, fewer than K={k}. All were taken.")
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
            f"{len(empty):,} of {len(records):,} passages have no entity, so training reads only "
            f"{len(empty) - len(left_out):,} of those. If nobody has labelled them yet, take them "
            "out, since each teaches that it holds none."
        )
    return [record for index, record in enumerate(records) if index not in left_out]
