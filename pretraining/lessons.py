"""Draw a lesson: a text or a few of one scheme, and some of its labels under varied words."""

import random
from collections.abc import Collection, Mapping
from typing import NamedTuple

from spacy_mpbcner.core.entities import Record

from .kinds import KINDS
from .rewriting import as_cells, as_flat, as_form, with_other_names
from .schemes import Scheme

_MOST_LABELS, _MOST_RIVALS = 20, 4
_PROMPT_CHARACTERS = 100
_LEAST_CHARACTERS = 70
_OWN_NAME_SHARE = 0.5
# `fast` has prompts with no slots.
_HARD_PROMPT_SHARE = 0.2


class Mix(NamedTuple):
    """The shares of the lessons that are rewritten, in each way."""

    forms: float = 0.12
    cells: float = 0.05
    other_names: float = 0.4
    flat: float = 0.5


class Lesson(NamedTuple):
    """The records are marked in full for the labels in `words`, but for the `rivals` among them.

    A rival may fit something, though less well than what is marked. `breadth` counts each label's
    mentions in the whole scheme.
    """

    records: list[Record]
    words: dict[str, str]
    has_slots: bool = True
    rivals: Collection[str] = ()
    breadth: Mapping[str, int] = {}


def draw_lesson(scheme: Scheme, mix: Mix, chance: random.Random) -> Lesson:
    records = [chance.choice(scheme.records)]
    way = chance.random()
    # A question is no key.
    if way < mix.forms and not scheme.name.endswith("_qa"):
        records = [as_form(scheme, records[0], chance)]
    elif not scheme.is_open:
        while sum(len(record.text) for record in records) < _LEAST_CHARACTERS:
            records.append(chance.choice(scheme.records))
    elif way < mix.forms + mix.cells:
        records = [as_cells(scheme, chance)]
    elif chance.random() < mix.other_names:
        records = [with_other_names(scheme, records[0], chance)]
    present = sorted(
        {one.label for r in records for one in r.entities if one.label in scheme.words}
    )
    chance.shuffle(present)
    if scheme.is_open:
        absent = _absent_from(scheme, records[0], present, chance)
    else:
        absent = chance.sample(scheme.labels, min(len(scheme.labels), chance.randint(1, 8)))
    # Leaving a label out teaches that its entities are none of the others'.
    kept = present[: chance.randint(1, _MOST_LABELS // 2 + 2)]
    rivals = _rivals(scheme, kept, {*present, *absent}, chance) if scheme.is_open else []
    words: dict[str, str] = {}
    for label in dict.fromkeys([*absent[:2], *kept, *rivals, *absent[2:]]):
        if len(words) < _MOST_LABELS and sum(map(len, words.values())) < _PROMPT_CHARACTERS:
            words[label] = _word(scheme.words.get(label, [label]), chance)
    order = chance.sample(list(words), len(words))
    if scheme.is_open and chance.random() < mix.flat:
        records = [as_flat(records[0], words)]
    marked = [Record(r.text, [one for one in r.entities if one.label in words]) for r in records]
    has_slots = chance.random() > _HARD_PROMPT_SHARE
    breadth = {label: len(scheme.mentions.get(label, ())) for label in words}
    return Lesson(marked, {label: words[label] for label in order}, has_slots, rivals, breadth)


def _rivals(scheme: Scheme, kept: list[str], taken: set[str], chance: random.Random) -> list[str]:
    """Labels that other texts put beside these on other things, so no mere other names for them."""
    rivals, own = [], [label for label in kept if label not in KINDS]
    taken = {word for label in taken for word in scheme.words.get(label, [label])}
    for label in chance.choices(own, k=_MOST_RIVALS) if own else ():
        record, entity = chance.choice(scheme.mentions[label])
        same = {one.label for one in record.entities if one[:2] == entity[:2]}
        beside = sorted({one.label for one in record.entities} - same - KINDS.keys())
        beside = [one for one in beside if taken.isdisjoint(scheme.words[one])]
        rivals += chance.sample(beside, min(1, len(beside)))
    return rivals


def _absent_from(
    scheme: Scheme, record: Record, present: list[str], chance: random.Random
) -> list[str]:
    """Its near misses, the kinds that it lacks, and other texts' labels that hardly fit it."""
    absent = [*record.extra.get("absent", ()), *chance.sample(list(KINDS), 3)]
    taken = {word for label in present for word in scheme.words[label]}
    for _ in range(4):
        # Any label will do, since most are rare. A common one must be of a kind that is not here.
        absent.append(chance.choice(scheme.labels))
        if others := chance.choice(scheme.records).entities:
            other = chance.choice(others)
            kinds = {one.label for one in others if one[:2] == other[:2]} & KINDS.keys()
            absent += [other.label] * kinds.isdisjoint(present)
    absent = [one for one in absent if taken.isdisjoint(scheme.words.get(one, [one]))]
    chance.shuffle(absent)
    return absent[: chance.randint(1, _MOST_LABELS // 2 - 2)] or present[:1]


def _word(words: list[str], chance: random.Random) -> str:
    if len(words) == 1 or chance.random() < _OWN_NAME_SHARE:
        return words[0]
    return chance.choice([*words[1:], f"{words[0]} {words[-1]}"])
