"""Tell the user, before training, what the settings cannot learn from their examples."""

from collections import Counter
from collections.abc import Sequence

from ...core.entities import Record
from ...core.errors import warn
from ...core.mending import HALF_A_PAIR, IN_NUMBER, IN_WORD, TWO_AMOUNTS
from ...core.messages import Message
from ...core.positions import out_of_reach
from .blueprint import PointerBlueprint
from .preparing import Text

_WORRYING_UNKNOWN_SHARE = 0.2
_FAULTS = {
    IN_NUMBER: Message("model:cut_number"),
    IN_WORD: Message("model:cut_word"),
    HALF_A_PAIR: Message("model:lone_bracket"),
    TWO_AMOUNTS: Message("model:second_amount"),
}
_BREAK = Message("model:break")


def warn_of_limits(
    blueprint: PointerBlueprint, records: Sequence[Record], texts: Sequence[Text]
) -> None:
    vocabulary, whole_words = blueprint.vocabulary, blueprint.whole_words
    mentions = Counter(entity.label for record in records for entity in record.entities)
    if unseen := [label for label in blueprint.labels if label not in mentions]:
        warn("model:unseen_labels", labels=unseen)
    reasons: Counter[Message] = Counter()
    for record, text in zip(records, texts, strict=True):
        missed = {
            entity: Message("model:rare_fault", fault=_FAULTS.get(min(faults), _BREAK))
            for entity in record.entities
            if (faults := text.mender.faults(entity) - {*blueprint.habits.get(entity.label, ())})
        }
        max_span = blueprint.settings.max_span
        missed.update(out_of_reach(record, text.positions, max_span, whole_words=whole_words))
        reasons.update(missed.values())
    if reasons:
        details = [Message("model:counted", count=n, reason=one) for one, n in reasons.items()]
        total = mentions.total()
        warn("model:out_of_reach", count=reasons.total(), total=total, details=details)
    for index, label in enumerate(blueprint.labels):
        if not any(text.complete[index] for text in texts):
            warn("model:never_complete", label=label)
    unknown = sum((text.ids == vocabulary.unknown_id).sum() for text in texts) if vocabulary else 0
    if unknown > _WORRYING_UNKNOWN_SHARE * (read := sum(len(text.ids) for text in texts)):
        unit = Message("model:words" if whole_words else "model:characters")
        warn("model:unknown_text", share=unknown / read, unit=unit)
