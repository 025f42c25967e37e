"""A document's own text, for the page to draw."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from ...core.blocks import Block
from ...documents import blocks_of
from ..store import documents
from ..store.database import Database, transaction
from .layout import lay_out

# In characters. A browser takes seconds over a table of many times this.
_STRETCH = 30_000
_MOST_KEPT = 4
# A large sheet's blocks take seconds to unpack, and its passages come one after another.
_kept: dict[tuple[bytes, int], tuple[str, Sequence[Block]]] = {}


def layout_of(db: Database, number: int, start: int, end: int) -> list[dict[str, Any]]:
    return lay_out(*_text_and_blocks(db, number), start, end)


def document_json(db: Database, number: int, at: int | None = None) -> dict[str, Any]:
    """All of it, or the stretch of whole passages that holds `at`. Offsets count from `start`."""
    with transaction(db, writes=False):
        text, blocks = _text_and_blocks(db, number)
        name, passages = documents.load_name(db, number), documents.passages_of(db, number)
    start, end = 0, len(text)
    if at is not None:
        edges = [*_edges(passages), len(text)]
        start, end = edges[(index := bisect_right(edges, at, hi=len(edges) - 1)) - 1], edges[index]
    return {
        **{"name": name, "text": text[start:end], "start": start, "end": end, "length": len(text)},
        "layout": lay_out(text, blocks, start, end),
        "passages": [
            {"id": own, "start": first - start, "end": last - start, "state": state}
            for own, first, last, state in passages
            if start <= first < end
        ],
    }


def passage_at(db: Database, number: int, offset: int) -> int | None:
    passages = documents.passages_of(db, number)
    before = passages[: bisect_right(passages, offset, key=itemgetter(1))]
    return before[-1][0] if before else None


def _edges(passages: list[tuple[int, int, int, str]]) -> list[int]:
    edges = [0]
    for _, start, _, _ in passages:
        if start - edges[-1] >= _STRETCH:
            edges.append(start)
    return edges


def _text_and_blocks(db: Database, number: int) -> tuple[str, Sequence[Block]]:
    if (found := _kept.pop(key := documents.fingerprint(db, number), None)) is None:
        record = documents.load_document(db, number)
        found = record.text, blocks_of(record)
    _kept[key] = found
    for old in [*_kept][:-_MOST_KEPT]:
        _kept.pop(old, None)
    return found
