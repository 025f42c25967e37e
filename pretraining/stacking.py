"""Many lessons in one batch. Each window reads its own lesson's prompts, and has its labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from spacy_mpbcner.model.engine.backend import Array, pack
from spacy_mpbcner.model.engine.batches import Batch, Piece, collate, collate_gold
from spacy_mpbcner.model.engine.blueprint import PointerBlueprint
from spacy_mpbcner.model.engine.preparing import prepare
from spacy_mpbcner.model.graph.embedded import tag_words

from .lessons import Lesson


@dataclass(frozen=True, kw_only=True)
class Stack(Batch):
    """The windows' sequences, and then one of prompts for each lesson.

    Every lesson has as many labels as the one with the most, and its idle ones are not `complete`.
    `lessons`: (windows,). `lengths`: each sequence's. `gold`, `complete`: as from
    `collate_gold`. `breadth`: (lessons, labels), 0 for an idle one. `slot_rows`: (lessons, labels,
    2). `members`: (3, prompts' rows), each one's packed row, its label counted through all
    lessons, and whether it is a word and not a slot.
    """

    lessons: Array
    lengths: tuple[int, ...]
    gold: Array
    complete: Array
    breadth: Array
    slot_rows: Array
    members: Array


def stack(
    blueprint: PointerBlueprint, word_ids: Callable[[str], list[int]], lessons: Sequence[Lesson]
) -> Stack:
    """`blueprint` must have no prompts of its own. They are laid out here as `collate` would."""
    assert blueprint.vocabulary and blueprint.shape
    labels = max(len(lesson.words) for lesson in lessons)
    pieces, breadth = [], []
    for number, lesson in enumerate(lessons):
        own = replace(blueprint, labels=list(lesson.words))
        idle = (0, labels - len(lesson.words))
        complete = np.pad([label not in lesson.rivals for label in lesson.words], idle)
        breadth.append(np.pad([lesson.breadth.get(one) or 1 for one in lesson.words], idle))
        for record in lesson.records:
            text = prepare(own, record, tag_words(record.text))
            text = replace(text, complete=complete)
            pieces += [Piece(number, text, window) for window in text.windows]
    batch, (gold, complete) = collate(blueprint, pieces), collate_gold(pieces)
    ends = batch.real.sum(1).cumsum()[:-1]
    ids, positions = np.split(batch.ids, ends), np.split(batch.positions, ends)
    cls_id, sep_id = blueprint.vocabulary.cls_id, blueprint.vocabulary.sep_id
    slot_rows, members, row = np.zeros((len(lessons), labels, 2), np.int64), [], len(batch.ids)
    for number, lesson in enumerate(lessons):
        sequence, slot = [cls_id], [cls_id] * lesson.has_slots
        for label, words in enumerate(map(word_ids, lesson.words.values())):
            first, are_words = row + len(sequence), [0] * len(slot) + [1] * len(words)
            sequence += [*slot, *words, *slot]
            slot_rows[number, label] = first, row + len(sequence) - 1
            for at, is_word in enumerate(are_words + [0] * len(slot), first):
                members.append((at, number * labels + label, is_word))
        ids.append(np.array([*sequence, sep_id]))
        positions.append(np.array([0, *range(-len(sequence), 0)]) % blueprint.shape.max_positions)
        row += len(sequence) + 1
    return Stack(
        **vars(batch) | pack(ids, positions),
        lessons=np.array([piece.number for piece in pieces]),
        lengths=tuple(map(len, ids)),
        gold=gold,
        complete=complete,
        breadth=np.stack(breadth),
        slot_rows=slot_rows,
        members=np.array(members).T.copy(),
    )
