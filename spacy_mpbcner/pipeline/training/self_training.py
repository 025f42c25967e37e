"""Let a trained pipeline label the user's other texts, for a second one to learn from."""

import hashlib
import heapq
import math
from collections.abc import Iterable, Iterator, Sequence

from spacy.language import Language

from ...core.entities import Record, text_length
from ...core.errors import MpbcnerError
from ...core.passages import PASSAGE_LENGTH, split_passages
from ...corpus.docs import size_of

MAX_UNLABELLED_CHARACTERS = 30_000
# The examples are repeated until they make this share of the text, or they would be drowned out.
_LABELLED_SHARE = 0.3
# At the default batch size, about one reading of each unlabelled passage.
_STEPS_PER_1000_CHARACTERS = 12


def choose_passages(
    texts: Iterable[str], labelled: Sequence[Record], name: str, *, most: int | None = None
) -> list[Record]:
    """A random draw of bounded size, with no repeat and no passage that is labelled.

    Passages rank by their hashes, so the draw takes one pass and does not depend on their order.
    """
    known = {passage.strip() for passage in _passages(record.text for record in labelled)}
    ranked: list[tuple[bytes, str]] = []
    kept: set[str] = set()
    size, last_dropped = 0, b""
    for passage in map(str.strip, _passages(texts)):
        rank = hashlib.sha256(passage.encode()).digest()
        if passage and passage not in known and passage not in kept and rank > last_dropped:
            heapq.heappush(ranked, (rank, passage))
            kept.add(passage)
            size += len(passage)
            while size > (most or MAX_UNLABELLED_CHARACTERS):
                last_dropped, dropped = heapq.heappop(ranked)
                kept.remove(dropped)
                size -= len(dropped)
    if not ranked:
        raise MpbcnerError("workflow:no_new_text", name=name)
    return [Record(passage) for _, passage in sorted(ranked)]


def mix(examples: Sequence[Record], guessed: Sequence[Record]) -> list[Record]:
    wanted = text_length(guessed) * _LABELLED_SHARE / (1 - _LABELLED_SHARE)
    return [*examples] * math.ceil(wanted / text_length(examples)) + [*guessed]


def extra_steps(guessed: Sequence[Record], nlp: Language) -> int:
    size = sum(size_of(nlp.make_doc(record.text)) for record in guessed)
    return math.ceil(_STEPS_PER_1000_CHARACTERS * size / 1000)


def _passages(texts: Iterable[str]) -> Iterator[str]:
    return (one.text for text in texts for one in split_passages(Record(text), PASSAGE_LENGTH))
