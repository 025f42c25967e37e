"""Lists of known names, and their places in texts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ..core.entities import Entity, Record, in_reading_order
from ..core.errors import MpbcnerError, warn
from ..core.matching import Matcher
from ..core.messages import Message
from ..core.passages import inner_offsets
from ..core.spelling import fold
from .notes import Notes
from .source import ReadOptions, open_source

_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")
_SPACE = re.compile(r"[^\S\t\r\n]")
# As in jieba's dictionaries, a word class may follow.
_COUNT = re.compile(r"[ ,，][0-9]+( [a-z]+)?$")
_MOST_LISTED = 20


def read_names(lists: Iterable[tuple[str, Path]], encoding: str | None) -> dict[str, set[str]]:
    """Each name's labels, from pairs of a label and a file with a name a line."""
    names = defaultdict(set)
    for label, path in lists:
        with open_source(path, ReadOptions(encoding=encoding)) as source:
            lines = (_INVISIBLE.sub("", line).strip() for line in source.lines())
            own = [" ".join(line.split("\t")[0].split()) for line in lines if line]
        if not own:
            raise MpbcnerError("corpus:no_names", path=path)
        # A number that ends only some names is a part of them.
        if all(map(_COUNT.search, own)) and len(own) > 1:
            warn("corpus:counts_left_out", path=path)
            own = [_COUNT.sub("", name).strip() or name for name in own]
        for name in own:
            names[name].add(label)
    return dict(names)


def mark_names(
    records: Iterable[Record], names: Mapping[str, Collection[str]], name: str
) -> Iterator[Record]:
    """`names` maps each to its labels. The leftmost wins, and then the longest.

    A name may hold entities that the record already has, but may not cut one or lie in one.
    """
    matcher, notes, unused = Matcher(map(fold, names)), Notes(name), dict.fromkeys(names)
    for number, record in enumerate(records, 1):
        # One kind of space matches another.
        text, entities = _SPACE.sub(" ", record.text), {one.key: one for one in record.entities}
        inner, taken, blocked = inner_offsets(text, record.entities), 0, set()
        for start, end, _ in matcher.find(text):
            # These become gold labels, so a name counts only as it is spelt, and on one line.
            if start < taken or (found := text[start:end]) not in names:
                continue
            if inner[start] or inner[end]:
                blocked.add(start)
                continue
            for label in names[found]:
                entities.setdefault((start, end, label), Entity(start, end, label))
            unused.pop(found, None)
            blocked.discard(start)
            taken = end
        notes.add(
            "corpus:names_left_unmarked", Message("corpus:record", number=number), len(blocked)
        )
        yield replace(record, entities=in_reading_order(entities.values()))
    notes.report()
    if unused:
        listed = [f"{one!r:.60}" for one in [*unused][:_MOST_LISTED]]
        warn("corpus:names_unused", name=name, unused=len(unused), count=len(names), listed=listed)
    used = {label for one, labels in names.items() if one not in unused for label in labels}
    for label in sorted({label for labels in names.values() for label in labels} - used):
        warn("corpus:label_unused", label=label, name=name)
