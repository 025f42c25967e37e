"""Mentions by their offsets, while it is being settled which of them stay."""

from collections import defaultdict
from collections.abc import Container, Iterable

from ...core.entities import Entity, contains
from ...core.spelling import tidy
from ..mentions import MODEL, RULE, Mention


def model_mentions(text: str, entities: Iterable[Entity]) -> list[Mention]:
    return [Mention(one, MODEL, tidy(text[one.start : one.end])) for one in entities]


def crosses(one: Entity, other: Entity) -> bool:
    first, second = sorted((one[:2], other[:2]))
    return first[0] < second[0] < first[1] < second[1]


class MentionIndex:
    """A text's mentions, looked up by place."""

    def __init__(self, mentions: Iterable[Mention] = ()) -> None:
        self._at: dict[int, set[Mention]] = defaultdict(set)
        for mention in mentions:
            self.add(mention)

    def add(self, mention: Mention) -> None:
        for offset in range(*mention.entity[:2]):
            self._at[offset].add(mention)

    def remove(self, mention: Mention) -> None:
        for offset in range(*mention.entity[:2]):
            self._at[offset].discard(mention)

    def overlapping(self, start: int, end: int) -> set[Mention]:
        return {one for offset in range(start, end) for one in self._at.get(offset, ())}

    def offer(self, mention: Mention, *, nested: bool, sure: Container[Mention] = ()) -> None:
        """Add a name that is known from elsewhere in the text, if there is room for it.

        It replaces a piece of itself with its label, unless a rule made that or it is `sure`.
        """
        new = mention.entity
        pieces = []
        for rival in self.overlapping(new.start, new.end):
            is_held, is_alike = contains(new, rival.entity), new.label == rival.entity.label
            if is_held and is_alike and rival.source != RULE and rival not in sure:
                pieces.append(rival)
            elif not (nested and (is_held or (contains(rival.entity, new) and not is_alike))):
                return
        for piece in pieces:
            self.remove(piece)
        self.add(mention)

    def in_reading_order(self) -> list[Mention]:
        mentions = {one for here in self._at.values() for one in here}
        return sorted(
            mentions, key=lambda one: (one.entity.start, -one.entity.end, one.entity.label)
        )
