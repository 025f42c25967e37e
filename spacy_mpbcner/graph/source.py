"""What a graph source gives: words, with classes and, from a parser, arcs."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Word(NamedTuple):
    """A word at character offsets. `head` indexes the text's words; a root has none."""

    start: int
    end: int
    word_class: str
    head: int | None = None
    relation: str = ""


class GraphSource:
    """Base of the sources. Only `parse` must be overridden."""

    #: Whether the words follow from the text alone, so that training may keep them by text.
    reads_text_only = True

    def initialize(self) -> None:
        """Fetch what the source needs, before training."""

    def parse(self, docs: Sequence["Doc"]) -> list[list[Word]]:
        """Give each doc's words, in order and without overlaps."""
        raise NotImplementedError

    def to_files(self) -> dict[str, bytes]:
        """What a saved pipeline must hold for this source, by file name."""
        return {}

    def from_files(self, files: Mapping[str, bytes]) -> None:
        """Take back what `to_files` gave."""
