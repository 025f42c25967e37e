"""What the user knows, which beats what the model finds."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self

from ...core.entities import Entity, contains
from ...core.errors import MpbcnerError, warn
from ...core.matching import Matcher, is_whole
from ...core.messages import Message
from ...core.spelling import fold, tidy
from ..mentions import RULE, Mention
from ..values.alone import value_of
from .index import MentionIndex, crosses, model_mentions
from .patterns import check_pattern, find_pattern

ALWAYS, NEVER, PATTERN = "always", "never", "pattern"
#: The label of a `never` rule that holds for all labels.
ANY_LABEL = ""


class Rule(NamedTuple):
    label: str
    text: str
    kind: str = ALWAYS
    name: str = ""
    row: Message = Message("register:a_rule")


class RuleSet:
    """`file` names them in messages."""

    def __init__(self, rules: Iterable[Rule] = (), file: str = "") -> None:
        self.rules, self.file = list(rules), file
        self._patterns = [rule for rule in self.rules if rule.kind == PATTERN]
        for rule in self._patterns:
            check_pattern(rule.text, self._place(rule))
        self._always: dict[str, dict[str, Rule]] = {}
        self._never: dict[tuple[str, str], Rule] = {}
        for rule in self.rules:
            if rule.kind == NEVER:
                self._never.update({(rule.label, key): rule for key in _keys(rule.text)})
        for rule in self.rules:
            for key in _keys(rule.text) if rule.kind == ALWAYS else ():
                self._list(key, rule)
        self._matcher = Matcher(self._always)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({rule.label for rule in self.rules if rule.kind != NEVER}))

    def to_json(self) -> dict[str, Any]:
        return {"file": self.file, "rules": [[*one[:-1], one.row.to_json()] for one in self.rules]}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        rules = (Rule(*one)._replace(row=Message.from_json(one[-1])) for one in saved["rules"])
        return cls(rules, saved["file"])

    def forbids(self, text: str, entity: Entity) -> bool:
        return bool(self._forbidding(entity.label, fold(text[entity.start : entity.end])))

    def apply(self, text: str, entities: Iterable[Entity]) -> list[Mention]:
        """The rules' mentions, and those of the model's `entities` that they leave standing."""
        found = MentionIndex(
            model_mentions(text, (e for e in entities if not self.forbids(text, e)))
        )
        # The sort is stable, so a listed name comes before a pattern's match of the same span.
        for mention in sorted(
            self._find(text), key=lambda one: (one.entity.start, -one.entity.end)
        ):
            new = mention.entity
            rivals = found.overlapping(new.start, new.end)
            if not any(_keeps_out(text, rival, new) for rival in rivals):
                for rival in rivals:
                    if rival.source != RULE and _displaces(new, rival.entity):
                        found.remove(rival)
                found.add(mention)
        return found.in_reading_order()

    def _find(self, text: str) -> Iterator[Mention]:
        for start, end, key in self._matcher.find(text):
            for rule in self._always[key].values():
                yield Mention(Entity(start, end, rule.label), RULE, rule.name or rule.text)
        for rule in self._patterns:
            for start, end in find_pattern(rule.text, text, self._place(rule)):
                entity = Entity(start, end, rule.label)
                if is_whole(text, start, end) and not self.forbids(text, entity):
                    yield Mention(entity, RULE, rule.name or tidy(text[start:end]))

    def _list(self, key: str, rule: Rule) -> None:
        if never := self._forbidding(rule.label, key):
            raise MpbcnerError(
                "register:always_and_never",
                place=self._place(rule),
                text=rule.text,
                label=rule.label,
                other=never.row,
            )
        labels = self._always.setdefault(key, {})
        earlier = labels.setdefault(rule.label, rule)
        if rule.name and not earlier.name:
            labels[rule.label] = rule
        elif rule.name and rule.name != earlier.name:
            raise MpbcnerError(
                "register:two_names",
                place=self._place(rule),
                text=rule.text,
                name=rule.name,
                other=earlier.row,
                other_name=earlier.name,
            )

    def _forbidding(self, label: str, key: str) -> Rule | None:
        return self._never.get((label, key)) or self._never.get((ANY_LABEL, key))

    def _place(self, rule: Rule) -> Message:
        return Message("core:within", outer=self.file, inner=rule.row) if self.file else rule.row


def respell_labels(rules: list[Rule], file: str, known: Collection[str] = ()) -> list[Rule]:
    """A label in another case or width, or with a full stop, is the `known` or the commoner one."""

    def plain(label: str) -> str:
        return unicodedata.normalize("NFKC", label).casefold().rstrip(".。 ")

    own = [label for label, _ in Counter(rule.label for rule in rules).most_common()]
    meant = {plain(label): label for label in reversed([*known, *own])}
    slips = {one: meant[plain(one)] for one in own if one not in (meant[plain(one)], *known)}
    for slip, label in slips.items():
        warn("register:label_respelled", file=file, slip=slip, label=label)
    return [r._replace(label=slips[r.label]) if r.label in slips else r for r in rules]


def _keys(text: str) -> set[str]:
    """Rosters pad a short name with a space, as in 张 三, and documents mostly do not."""
    key = fold(text)
    return {key, key.replace(" ", "")}


def _keeps_out(text: str, standing: Mention, new: Entity) -> bool:
    old = standing.entity
    if standing.source == RULE:
        return crosses(old, new) or old.label == new.label
    # Marking a part of an amount or a date would cut it, or count it twice.
    is_part = old.label == new.label and contains(old, new)
    return is_part and value_of(text[old.start : old.end]) is not None


def _displaces(new: Entity, old: Entity) -> bool:
    is_piece = old.label == new.label and contains(new, old)
    return is_piece or old[:2] == new[:2] or crosses(old, new)
