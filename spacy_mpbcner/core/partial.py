"""Partly labelled records, whose unmarked text may hold entities too."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from .entities import Entity
from .errors import MpbcnerError

PARTIAL, COMPLETE = "partial", "complete"

#: The labels whose every mention is marked. None stands for all labels.
Complete = Collection[str] | None


def complete_labels(extra: Mapping[str, Any]) -> Complete:
    """Read a record's other keys. `complete` means nothing without `partial`."""
    is_partial, labels = extra.get(PARTIAL), extra.get(COMPLETE) or []
    if is_partial is None or is_partial is False:
        return None
    is_list = isinstance(labels, list) and all(isinstance(label, str) for label in labels)
    if is_partial is not True or not is_list:
        raise MpbcnerError(
            "core:bad_partial", is_partial=f"{is_partial!r:.40}", labels=f"{labels!r:.40}"
        )
    return labels


def partial_keys(complete: Complete) -> dict[str, Any]:
    if complete is None:
        return {}
    return {PARTIAL: True, **({COMPLETE: sorted(complete)} if complete else {})}


def without_partial_keys(extra: Mapping[str, Any]) -> dict[str, Any]:
    is_partial = extra.get(PARTIAL) is True
    return {k: v for k, v in extra.items() if not (is_partial and k in (PARTIAL, COMPLETE))}


def is_complete(label: str, complete: Complete) -> bool:
    return complete is None or label in complete


def judgeable(
    predicted: Sequence[Entity], gold: Sequence[Entity], complete: Complete
) -> list[Entity]:
    """The predictions that the gold entities show to be right or wrong."""
    marked = {entity.key for entity in gold}
    return [one for one in predicted if is_complete(one.label, complete) or one.key in marked]
