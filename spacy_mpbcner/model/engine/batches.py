"""Gather windows of text into the batches that the pointer's network takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.windows import Window
from ..graph.characters import Graph, Ints
from .backend import Array, Rows, group_by_length, pack
from .blueprint import PointerBlueprint
from .leads import NO_LEAD, Lead
from .preparing import Text


class Piece(NamedTuple):
    """One window of a text. `number` tells the caller which text."""

    number: int
    text: Text
    window: Window

    @property
    def lead(self) -> Lead:
        return self.text.leads.get(self.window, NO_LEAD)

    @property
    def first(self) -> int:
        """Where its lead would begin, if it stood in the text."""
        return self.window.start - len(self.lead.ids)

    @property
    def ids(self) -> Ints:
        return np.concatenate([self.lead.ids, self.text.ids[self.window.start : self.window.end]])

    @property
    def edges(self) -> Array:
        closed = np.zeros((len(self.lead.ids), 2), bool)
        return np.concatenate([closed, self.text.edges[self.window.start : self.window.end]])

    def graphs(self) -> list[Graph]:
        own = self.text.words and self.text.words.graph(*self.window[:2])
        return [one for one in (self.lead.graph, own) if one]


@dataclass(frozen=True, kw_only=True)
class Batch(Rows):
    """`[CLS] lead text [SEP]` for each window, and the prompts. Positions count through them.

    `text_rows` (each one's packed row), `windows` (each one's index), `room` (the positions from
    each to its window's end) and `owned`: (positions,). `edges`: as in `Text`.
    `prompt_rows`: (1 or windows, all prompts' length). `longest`: the longest span to score.
    `classes`, `places` and `arcs`: as in `Graph`. `upstream`: a listener's vectors.
    """

    text_rows: Array
    prompt_rows: Array
    windows: Array
    room: Array
    owned: Array
    edges: Array
    longest: int
    classes: Array
    places: Array
    arcs: Array
    upstream: Array


def group_pieces(
    blueprint: PointerBlueprint, texts: Sequence[Text], rows: int
) -> Iterator[list[Piece]]:
    pieces = (Piece(n, text, window) for n, text in enumerate(texts) for window in text.windows)
    added = 2 + blueprint.carried_prompts
    return group_by_length(pieces, lambda piece: len(piece.ids) + added, rows)


def collate(blueprint: PointerBlueprint, pieces: Sequence[Piece], upstream: Array = None) -> Batch:
    ids = [piece.ids for piece in pieces]
    lengths = list(map(len, ids))
    windows = np.repeat(np.arange(len(pieces)), lengths)
    _, end, own_start, own_end = np.array([piece.window for piece in pieces])[windows].T
    at = np.concatenate([np.arange(piece.first, piece.window.end) for piece in pieces])
    classes = places = arcs = None
    if graphs := [graph for piece in pieces for graph in piece.graphs()]:
        classes, places, arcs = map(np.hstack, zip(*graphs, strict=True))
        firsts = np.cumsum([0, *(len(one.classes) for one in graphs[:-1])])
        arcs[:2] += np.repeat(firsts, [one.arcs.shape[1] for one in graphs])
    return Batch(
        **_lay_out(blueprint, ids),
        classes=classes,
        places=places,
        arcs=arcs,
        windows=windows,
        room=end - at,
        owned=(own_start <= at) & (at < own_end),
        edges=np.concatenate([piece.edges for piece in pieces]),
        longest=min(blueprint.settings.max_span, max(lengths)),
        upstream=upstream,
    )


def collate_gold(pieces: Sequence[Piece]) -> tuple[Ints, Array]:
    """`Text.gold` on the batch's positions, and `Text.complete` for each window."""
    gold, first = [], 0
    for piece in pieces:
        start, end, _, _ = piece.window
        spans = piece.text.gold_touching(start, end)
        # A cut end lies on a position that the window does not own, where no loss is taken.
        spans[:, :2] = spans[:, :2].clip(start, end - 1) + first - piece.first
        gold.append(spans)
        first += end - piece.first
    return np.concatenate(gold), np.stack([piece.text.complete for piece in pieces])


def _lay_out(blueprint: PointerBlueprint, windows: Sequence[Ints]) -> dict[str, Array]:
    """Prompts take the encoder's last positions, so that the text keeps those of pretraining."""
    vocabulary, prompts = blueprint.vocabulary, sum(blueprint.prompt_lengths)
    cls_id, sep_id = (vocabulary.cls_id, vocabulary.sep_id) if vocabulary else (0, 0)
    carried = blueprint.carried_prompts
    ids = [np.concatenate([[cls_id] * (carried + 1), own, [sep_id]]) for own in windows]
    positions = [np.arange(-carried, len(own) + 2) for own in windows]
    if is_shared := prompts > carried:
        # The prompts get a [CLS] and [SEP] of their own, which BERT's idle heads rest on.
        ids.insert(0, np.array([cls_id] * (prompts + 1) + [sep_id]))
        positions.insert(0, np.array([0, *range(-prompts - 1, 0)]))
    packed = pack(ids, positions)
    firsts = packed["rows"][is_shared:, :1]
    text_rows = [
        at + carried + 1 + np.arange(len(w)) for at, w in zip(firsts, windows, strict=True)
    ]
    if blueprint.shape:
        packed["positions"] %= blueprint.shape.max_positions
    prompt_rows = (firsts if carried else np.array([[1]])) + np.arange(prompts)
    return packed | {"text_rows": np.concatenate(text_rows), "prompt_rows": prompt_rows}
