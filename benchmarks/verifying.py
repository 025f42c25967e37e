"""What a verifier gains on a pointer's candidates, and what a perfect one would."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy_mpbcner.core.entities import Entity, Record

from .task import Decoder, Found, score

#: What a verifier could mend: a span that overlaps no entity, one with other edges than the entity
#: it overlaps, one with a wrong label, and an entity that is a candidate but is not marked.
MISTAKES = ("stray", "boundary", "label", "missed")
_NO_THRESHOLD = 30


class Verified(NamedTuple):
    """A decoder that also knows the pointer's `candidates`, and those that it alone would mark."""

    decode: Decoder
    candidates: Found
    unverified: Found

    def __call__(self, offset: float) -> Found:
        return self.decode(offset)


def compare(gold: Sequence[Record], verified: Verified) -> dict[str, Any]:
    """`false_hits` are the pointer's, and the verifier's once it has as many true ones."""

    def mended(*kinds: str) -> float:
        texts = zip(gold, verified.unverified, verified.candidates, strict=True)
        found = [mend(record.entities, own, candidates, kinds) for record, own, candidates in texts]
        return round(score(gold, found)["f1"], 4)

    before, after = (_ranked_hits(gold, f) for f in (verified.unverified, verified(_NO_THRESHOLD)))
    true_at = [place for place, is_true in enumerate(after) if is_true]
    wanted = sum(before)
    at_same_recall = true_at[wanted - 1] + 1 - wanted if 0 < wanted <= len(true_at) else None
    return {
        "unverified_f1": mended(),
        "false_hits": [len(before) - wanted, at_same_recall],
        "ceiling": {**{kind: mended(kind) for kind in MISTAKES}, "all": mended(*MISTAKES)},
    }


def mend(
    gold: Sequence[Entity], found: list[Entity], candidates: list[Entity], kinds: Sequence[str]
) -> list[Entity]:
    """Drop the false hits of these kinds, and add the true candidates whose absence is of them."""
    true, marked = {one.key for one in gold}, {one.key for one in found}
    false = [one for one in found if one.key not in true]
    proposed = {one[:2] for one in candidates}
    dropped = [one for one in false if _kind(one, gold, "stray") in kinds]
    added = [
        one
        for one in gold
        if one.key not in marked and one[:2] in proposed and _kind(one, false, "missed") in kinds
    ]
    return [one for one in found if one not in dropped] + added


def _kind(span: Entity, others: Sequence[Entity], alone: str) -> str:
    if any(span[:2] == other[:2] for other in others):
        return "label"
    overlaps = any(span.start < other.end and other.start < span.end for other in others)
    return "boundary" if overlaps else alone


def _ranked_hits(gold: Sequence[Record], found: Found) -> list[bool]:
    """Whether each span is true, the best first."""
    hits = [
        (-(one.score or 0), one.key in {true.key for true in record.entities})
        for record, own in zip(gold, found, strict=True)
        for one in own
    ]
    return [is_true for _, is_true in sorted(hits)]
