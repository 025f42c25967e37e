"""What a window is read after: its section, and a cell's key or headings. They give no spans."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.blocks import Block, block_at
from ...core.meaning import Meaning
from ...core.positions import Positions
from ...core.windows import Window
from ..graph.characters import Graph, Ints, PlacedWords
from ..graph.embedded import tag_words
from .blueprint import PointerBlueprint

# In characters. A longer part is a sentence, and costs more time than it tells.
_LONGEST_PART = 24
# A longer paragraph says by itself what it is about.
_LONGEST_BARE_LINE = 40


class Lead(NamedTuple):
    ids: Ints
    graph: Graph | None


NO_LEAD = Lead(np.zeros(0, np.int64), None)


def lead_windows(
    blueprint: PointerBlueprint,
    blocks: Sequence[Block],
    positions: Positions,
    windows: Sequence[Window],
) -> dict[Window, Lead]:
    """The windows, in order. A lead takes the place of the separator before a bare cell."""
    led, known = {}, {"": NO_LEAD}
    for window in windows:
        is_separator = positions.starts[window.start] == positions.ends[window.start]
        first = min(window.start + is_separator, window.end - 1)
        block, length = block_at(blocks, positions.starts[first]), window.end - first
        words = lead_words(block.meaning, length) if block else ""
        if words not in known:
            known[words] = _read(blueprint, words)
        lead = known[words]
        if 0 < len(lead.ids) <= blueprint.settings.window - length:
            led[window._replace(start=first, own_start=max(first, window.own_start))] = lead
        else:
            led[window] = NO_LEAD
    return led


def lead_words(meaning: Meaning, length: int) -> str:
    """Written as a line of a form is, which is how pre-training shows a cell."""
    if meaning.role in ("header", "key", "caption"):
        return ""
    # A figure is known by its row as much as by its column, and a name by its column.
    parts = [meaning.row_name * bool(meaning.holds), *meaning.headings[-2:]]
    key = "".join(one for one in ([meaning.key] if meaning.key else parts) if _is_short(one))
    if key:
        key = f"{key.rstrip('：:')}："
    is_bare = meaning.role is not None or length <= _LONGEST_BARE_LINE
    section = meaning.section[-1].rstrip("：:。") if meaning.section and is_bare else ""
    # A line with no key of its own answers the title above it.
    stop = "。" if key or meaning.fields else "："
    return section + stop + key if _is_short(section) else key


def _is_short(part: str) -> bool:
    return 0 < len(part) <= _LONGEST_PART


def _read(blueprint: PointerBlueprint, words: str) -> Lead:
    assert blueprint.vocabulary
    positions, ids = blueprint.vocabulary.read(words)
    if blueprint.graph_labels is None:
        return Lead(ids, None)
    placed = PlacedWords(tag_words(words), np.array(positions.starts), blueprint.graph_labels)
    return Lead(ids, placed.graph(0, len(ids)))
