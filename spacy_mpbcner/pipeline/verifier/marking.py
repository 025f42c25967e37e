"""Mark spans in their context, as the verifier reads them: `[CLS] … [S] span [E] … [SEP]`."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.breaks import find_breaks
from ...core.entities import Record
from ...model.engine.backend import Array, Rows, pack
from ...model.engine.shown_text import ShownText, show_breaks
from ...model.graph.characters import Ints
from .settings import ADDED_ROWS, LONGEST_SPAN, VerifierBlueprint

_START, _INSIDE, _END = range(3)


class Marked(NamedTuple):
    """`ids`: (positions,). `first` and `last` are the span's ends among them."""

    ids: Ints
    first: int
    last: int

    @property
    def length(self) -> int:
        """The rows that the encoder reads."""
        return len(self.ids) + ADDED_ROWS

    @property
    def cue_rows(self) -> tuple[int, int]:
        """Where [S] and [E] stand among those rows."""
        return self.first + 1, self.last + 3


@dataclass(frozen=True, kw_only=True)
class MarkedRows(Rows):
    """`roles`: (packed rows, 3), 1 at [S], inside, and at [E].

    `cue_rows`: (spans, 3), the rows of [CLS], [S] and [E].
    """

    roles: Array
    cue_rows: Array


def read(blueprint: VerifierBlueprint, record: Record) -> ShownText:
    text, vocabulary = record.text, blueprint.vocabulary
    breaks, separator_id = find_breaks(text, record.blocks), vocabulary.separator_id
    return show_breaks(text, *vocabulary.read(text), breaks, separator_id, record.entities)


def mark(reading: ShownText, first: int, last: int, *, context: int) -> Marked:
    """`context` is the positions to keep on each side, short of a border."""
    _, ids, borders = reading
    start = max(first - context, borders[bisect_right(borders, first) - 1])
    end = min(last + 1 + context, borders[bisect_right(borders, last)])
    inside = ids[first : last + 1]
    if len(inside) > LONGEST_SPAN:
        inside = np.concatenate([inside[: LONGEST_SPAN // 2], inside[-LONGEST_SPAN // 2 :]])
    joined = np.concatenate([ids[start:first], inside, ids[last + 1 : end]])
    return Marked(joined, first - start, first - start + len(inside) - 1)


def collate_marked(blueprint: VerifierBlueprint, spans: Sequence[Marked]) -> MarkedRows:
    vocabulary, has_cues = blueprint.vocabulary, blueprint.settings.fusion != "cls+unk+unk"
    ids, positions, roles = [], [], []
    for span in spans:
        own = np.concatenate([[vocabulary.cls_id], span.ids, [vocabulary.sep_id]])
        start, end = span.cue_rows
        # A cue starts as a copy of the character beside it, position and all. So the text
        # reads as it did in pretraining, and a few examples suffice to teach the cues.
        positions.append(np.insert(np.arange(len(own)), [start, end - 1], [start, end - 2]))
        ids.append(own[positions[-1]])
        if not has_cues:
            ids[-1][[start, end]] = vocabulary.unknown_id
        role = np.zeros((span.length, 3), dtype=np.float32)
        role[start, _START] = role[start + 1 : end, _INSIDE] = role[end, _END] = has_cues
        roles.append(role)
    packed = pack(ids, positions)
    cue_rows = packed["rows"][:, :1] + [(0, *span.cue_rows) for span in spans]
    return MarkedRows(**packed, roles=np.concatenate(roles), cue_rows=cue_rows)
