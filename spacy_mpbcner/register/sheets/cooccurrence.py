"""The sheet with a row for each sentence, or row of a table, that has an amount."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ...core.blocks import CELL, Block
from ...core.entities import Entity
from ...core.passages import inner_offsets
from ...core.spelling import tidy
from ...documents import blocks_of, describe_place
from ..values.value import COUNTED_ELSEWHERE
from .entries import Entry, SheetRow
from .words import JOINT, in_words

SENTENCE_COLUMNS = ("document", "place", "amounts", "yuan", "amount", "unit", "vague")
# A dot after an initial or a title, such as Mr., ends nothing.
_STOP = re.compile(r"(?:[。！？!?]|(?<![A-Z])(?<![A-Z][a-z])\.(?=\s+[A-Z]))[。！？!?”’」』）)]*")


def sentence_rows(
    entry: Entry, lang: str
) -> Iterator[tuple[SheetRow, dict[str, dict[str, None]], SheetRow]]:
    """The cells under SENTENCE_COLUMNS, the names of each other label, and the cells after them."""
    record, by_entity = entry.record, {one.entity: one for one in entry.mentions}
    if not any(one.is_amount for one in entry.mentions):
        return
    for sentence, entities in group_by_sentence(record.text, blocks_of(record), record.entities):
        own = [by_entity[entity] for entity in entities]
        own = [one for one in own if COUNTED_ELSEWHERE not in one.checks]
        if not (amounts := [one for one in own if one.is_amount]):
            continue
        names: dict[str, dict[str, None]] = {}
        for one in own:
            if not one.is_amount:
                names.setdefault(one.entity.label, {})[one.name] = None
        # Several amounts may be a total and its parts, so they are not added up.
        value, *others = (one.value for one in amounts)
        is_single = not others and value is not None and value.to is None
        before: SheetRow = [
            entry.name,
            describe_place(amounts[0].place, lang),
            JOINT.join(map(entry.spelling, amounts)),
            amounts[0].yuan if is_single else None,
            *((value.value, value.unit) if value and is_single else (None, None)),
            in_words(lang, *("yes" for one in amounts if one.is_vague)),
        ]
        checks = in_words(lang, *sorted(check for one in own for check in one.checks))
        yield before, names, [checks, " | ".join(filter(None, map(tidy, sentence.split("\t"))))]


def group_by_sentence(
    text: str, blocks: Sequence[Block], entities: Sequence[Entity]
) -> Iterator[tuple[str, list[Entity]]]:
    """Each sentence that has entities, which are in reading order. A table's row is one."""
    ends = {len(text)}
    for block, following in pairwise(blocks):
        if not (_row_of(block) and _row_of(block) == _row_of(following)):
            ends.add(following.start)
    for block in blocks:
        if not _row_of(block):
            ends.update(stop.end() for stop in _STOP.finditer(text, block.start, block.end))
    inner = inner_offsets(text, entities)
    borders = [0, *sorted(end for end in ends if not inner[end])]
    for index, own in groupby(entities, key=lambda one: bisect_right(borders, one.start)):
        yield text[borders[index - 1] : borders[index]], list(own)


def _row_of(block: Block) -> tuple[int, int] | None:
    return (block.table, block.row) if block.kind == CELL else None
