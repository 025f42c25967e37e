"""Tell the user, before training, what the settings cannot learn from their examples."""

from collections import Counter
from collections.abc import Sequence

from ..core.entities import Record
from ..core.errors import warn
from ..core.positions import find_positions, out_of_reach
from ..network.vocabulary import Vocabulary

_WORRYING_UNKNOWN_SHARE = 0.2


def warn_of_unreachable(records: Sequence[Record], max_span: int) -> None:
    reasons = Counter(
        reason
        for record in records
        for _, reason in out_of_reach(record.text, record.entities, max_span)
    )
    if reasons:
        total = sum(len(record.entities) for record in records)
        details = "; ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        warn(f"{reasons.total():,} of {total:,} gold entities are out of reach: {details}.")


def warn_of_unknown_characters(records: Sequence[Record], vocabulary: Vocabulary) -> None:
    unknown = total = 0
    for record in records:
        ids = vocabulary.encode(record.text, find_positions(record.text))
        unknown += int((ids == vocabulary.unknown_id).sum())
        total += len(ids)
    if unknown > _WORRYING_UNKNOWN_SHARE * total:
        warn(
            f"The encoder does not know {unknown / total:.0%} of the characters. Check the "
            "file's encoding, and that the encoder was made for this language."
        )
