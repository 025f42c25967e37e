"""What a document's cells, fields and paragraphs mean."""

from collections.abc import Sequence

from ...core.blocks import Block


def interpret(text: str, blocks: Sequence[Block]) -> list[Block]:
    """The same blocks in the same order, with their meaning."""
    return list(blocks)
