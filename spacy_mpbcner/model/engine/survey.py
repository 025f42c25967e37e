"""Tell the user, before training, what the settings cannot learn from their examples."""

from collections import Counter
from collections.abc import Sequence

from ...core.entities import Record
from ...core.errors import warn
from ...core.positions import out_of_reach
from .blueprint import PointerBlueprint
from .preparing import Text

_WORRYING_UNKNOWN_SHARE = 0.2


def warn_of_limits(
    blueprint: PointerBlueprint, records: Sequence[Record], texts: Sequence[Text]
) -> None:
    vocabulary, whole_words = blueprint.vocabulary, blueprint.whole_words
    mentions = Counter(entity.label for record in records for entity in record.entities)
    if unseen := [label for label in blueprint.labels if label not in mentions]:
        warn(f"No training example has the label {', '.join(unseen)}. Check the spelling.")
    reasons: Counter[str] = Counter()
    for record, text in zip(records, texts, strict=True):
        missed = {
            entity: f"holding a {min(faults)}, which few of their label do"
            for entity in record.entities
            if (faults := text.mender.faults(entity) - {*blueprint.habits.get(entity.label, ())})
        }
        max_span = blueprint.settings.max_span
        missed.update(out_of_reach(record, text.positions, max_span, whole_words=whole_words))
        reasons.update(missed.values())
    if reasons:
        details = "; ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        total = mentions.total()
        warn(f"{reasons.total():,} of {total:,} gold entities are out of reach: {details}.")
    for index, label in enumerate(blueprint.labels):
        if not any(text.complete[index] for text in texts):
            warn(
                f"No text has all its {label} entities marked, so nothing teaches what is not one, "
                "and the model will mark far too much. Label some texts in full."
            )
    unknown = sum((text.ids == vocabulary.unknown_id).sum() for text in texts) if vocabulary else 0
    if unknown > _WORRYING_UNKNOWN_SHARE * (read := sum(len(text.ids) for text in texts)):
        unit = "words" if whole_words else "characters"
        warn(
            f"The encoder does not know {unknown / read:.0%} of the {unit}. Check the "
            "file's encoding, and that the encoder was made for this language."
        )
