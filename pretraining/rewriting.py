"""A text's facts, written again: with other names, as a form or a table's row, or as bare cells."""

import random
import re
from collections.abc import Container, Iterable
from dataclasses import replace

from spacy_mpbcner.core.entities import Entity, Record, contains, in_reading_order

from .kinds import KINDS
from .schemes import Scheme

_MOST_FIELDS, _MOST_CELLS = 8, 6
_LONGEST_KEY = 10
# What stands between a key and its value, and between two fields. A row's cells take the first.
_LAYOUTS = (
    [("：", "；")] * 4 + [("：", "\n")] * 3 + [("：", "　"), (":", " "), ("：", ""), (" ", "\n")]
)
_SECTIONS = "基本情况", "主要信息", "明细表", "一览表", "登记表", "汇总表", "附件", "有关事项"
_OTHER_FIELDS = (
    ("序号", "3"),
    ("序号", "12"),
    ("备注", "无"),
    ("备注", "详见附件"),
    ("是否有效", "是"),
)
_FIGURE = re.compile(r"([\d,.]+)([万亿]?(?:美元|元|股)|%|平方米|吨|人)")
_NAMES = "人名", "机构"


def with_other_names(scheme: Scheme, record: Record, chance: random.Random) -> Record:
    """A person or a body gives way to one that shares its labels, so that no name is learned."""
    swaps: dict[str, Record] = {}
    parts, done = [], 0
    names = [one for one in record.entities if one.label in _NAMES]
    for name in names:
        others = [one for one in record.entities if one[:2] != name[:2]]
        crossed = [one for one in others if one.start < name.end and name.start < one.end]
        # What stands inside a name would have to change with it.
        if crossed or name.start < done:
            continue
        labels = [one.label for one in record.entities if one[:2] == name[:2]]
        rarest = min(labels, key=lambda label: len(scheme.mentions[label]))
        other = _mention(*chance.choice(scheme.mentions[rarest]), KINDS)
        if Entity(0, len(other.text), name.label) in other.entities:
            other = swaps.setdefault(record.text[name.start : name.end], other)
            own = [Entity(0, len(other.text), label) for label in labels]
            parts += [_cut(record, done, name.start), Record(other.text, own + other.entities)]
            done = name.end
    return replace(_joined([*parts, _cut(record, done, len(record.text))]), extra=record.extra)


def as_form(scheme: Scheme, record: Record, chance: random.Random) -> Record:
    """Each value follows its key, as a cell is read after its section and its headings.

    Only the key tells a value's role, and the near misses get fields of their own.
    """
    facts = {one[:2]: one for one in _shuffled(record.entities, chance) if one.label not in KINDS}
    fields = [(record, one) for one in facts.values() if one.label in scheme.words]
    near = record.extra.get("absent") or chance.choices(scheme.labels, k=2)
    fields += [chance.choice(scheme.mentions[one]) for one in near if one in scheme.mentions]
    fields = _shuffled(fields, chance)[: chance.randint(1, _MOST_FIELDS)]
    written = []
    for source, entity in fields:
        if chance.random() < 0.5:
            source, entity = chance.choice(scheme.mentions[entity.label])
        keys = [one for one in scheme.words[entity.label] if len(one) <= _LONGEST_KEY][:2]
        key = chance.choice(keys or [entity.label])
        value = _mention(source, entity, {*KINDS, entity.label} if scheme.is_open else scheme.words)
        if (figure := _FIGURE.fullmatch(value.text)) and chance.random() < 0.5:
            labels = [one.label for one in value.entities if one[:2] == (0, len(value.text))]
            key = f"{key}（{figure[2]}）"
            value = Record(figure[1], [Entity(0, len(figure[1]), label) for label in labels])
        written.append((key, value))
    if not written or chance.random() < 0.3:
        key, text = chance.choice(_OTHER_FIELDS)
        written.insert(chance.randint(0, len(written)), (key, Record(text)))
    colon, gap = chance.choice(_LAYOUTS)
    is_numbered = gap == "\n" and chance.random() < 0.4
    parts = [Record(f"{chance.choice(_SECTIONS)}。")] * (chance.random() < 0.3)
    for index, (key, value) in enumerate(written):
        number = f"{index + 1}、" * is_numbered
        parts += [Record(f"{gap * bool(index)}{number}{key}{colon}"), value]
    return replace(_joined(parts), extra={"absent": near})


def as_cells(scheme: Scheme, chance: random.Random) -> Record:
    """Bare mentions, and words that are none, in cells or a list. Only their kinds can be told."""
    gap, parts = chance.choice(["\t", "\t", "\t", "\n", "、", "　"]), []
    for _ in range(chance.randint(2, _MOST_CELLS)):
        if (record := chance.choice(scheme.records)).entities:
            parts += [_mention(record, chance.choice(record.entities), KINDS), Record(gap)]
    return _joined([*parts, Record(chance.choice(chance.choice(_OTHER_FIELDS)))])


def as_flat(record: Record, labels: Container[str]) -> Record:
    """Without what stands inside a name that one of `labels` marks, as most corpora have it."""
    things = {one[:2] for one in record.entities if one.label in KINDS}
    outer = [one for one in record.entities if one.label in labels and one[:2] in things]
    kept = [one for one in record.entities if not any(contains(other, one) for other in outer)]
    return replace(record, entities=kept)


def _mention(record: Record, entity: Entity, labels: Container[str]) -> Record:
    own = _cut(record, entity.start, entity.end)
    return Record(own.text, [one for one in own.entities if one.label in labels])


def _cut(record: Record, start: int, end: int) -> Record:
    inside = [one for one in record.entities if start <= one.start and one.end <= end]
    return Record(record.text[start:end], [_moved(one, -start) for one in inside])


def _joined(parts: Iterable[Record]) -> Record:
    text, entities = "", set()
    for part in parts:
        entities |= {_moved(one, len(text)) for one in part.entities}
        text += part.text
    return Record(text, in_reading_order(entities))


def _moved(entity: Entity, by: int) -> Entity:
    return entity._replace(start=entity.start + by, end=entity.end + by)


def _shuffled(items: list, chance: random.Random) -> list:
    return chance.sample(items, len(items))
