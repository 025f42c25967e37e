"""Tell the user, before training, what the settings cannot learn from their examples."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..core.entities import Record
from ..core.errors import warn
from ..core.partial import complete_labels, is_complete
from ..core.positions import Positions, out_of_reach
from ..graph.characters import Ints
from ..network.model import Network

_WORRYING_UNKNOWN_SHARE = 0.2


def warn_of_limits(
    records: Sequence[Record], readings: Iterable[tuple[Positions, Ints]], network: Network
) -> None:
    """`readings` holds each record's positions and ids."""
    vocabulary, whole_words = network.blueprint.vocabulary, network.blueprint.whole_words
    reasons: Counter[str] = Counter()
    unknown = read = 0
    for record, (positions, ids) in zip(records, readings, strict=True):
        missed = out_of_reach(record, positions, network.settings.max_span, whole_words=whole_words)
        reasons.update(reason for _, reason in missed)
        unknown += int((ids == vocabulary.unknown_id).sum()) if vocabulary else 0
        read += len(ids)
    if reasons:
        total = sum(len(record.entities) for record in records)
        details = "; ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        warn(f"{reasons.total():,} of {total:,} gold entities are out of reach: {details}.")
    complete = [complete_labels(record.extra) for record in records]
    for label in network.blueprint.labels:
        if not any(is_complete(label, own) for own in complete):
            warn(
                f"No text has all its {label} entities marked, so nothing teaches what is not one, "
                "and the model will mark far too much. Label some texts in full."
            )
    if unknown > _WORRYING_UNKNOWN_SHARE * read:
        unit = "words" if whole_words else "characters"
        warn(
            f"The encoder does not know {unknown / read:.0%} of the {unit}. Check the "
            "file's encoding, and that the encoder was made for this language."
        )
