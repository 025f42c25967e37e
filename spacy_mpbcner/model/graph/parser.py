"""What the graph is made from: words, with their classes and perhaps their heads."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...core.passages import split_sentences

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Word(NamedTuple):
    """A word at character offsets. `head` indexes the text's words; a root has none."""

    start: int
    end: int
    word_class: str
    head: int | None = None
    relation: str = ""


def join_sentences(sentences: Iterable[tuple[int, Sequence[Word]]]) -> list[Word]:
    """Take each sentence's offset and words, and give the words of the whole text."""
    joined: list[Word] = []
    for offset, words in sentences:
        first = len(joined)
        joined += [
            word._replace(
                start=word.start + offset,
                end=word.end + offset,
                head=None if word.head is None else word.head + first,
            )
            for word in words
        ]
    return joined


def parse_by_sentence(
    docs: Sequence["Doc"], limit: int, parse: Callable[[list[str]], Iterator[list[Word]]]
) -> list[list[Word]]:
    """`parse` takes all the docs' sentences, each of at most `limit` characters."""
    by_doc = [list(split_sentences(doc.text, limit)) for doc in docs]
    parses = parse([sentence for own in by_doc for _, sentence in own])
    return [join_sentences((offset, next(parses)) for offset, _ in own) for own in by_doc]


class Parser:
    """Only `parse` must be overridden."""

    #: Whether the words follow from the text alone, so that training may keep them by text.
    reads_text_only = True

    @property
    def requirements(self) -> list[str]:
        """The packages that a pipeline with this parser needs, beyond the plugin's own."""
        return []

    def initialize(self) -> None:
        """Fetch what the parser needs, before training."""

    def parse(self, docs: Sequence["Doc"]) -> list[list[Word]]:
        """Give each doc's words, in order and without overlaps."""
        raise NotImplementedError

    def to_files(self) -> dict[str, bytes]:
        """What a saved pipeline must hold for this parser, by file name."""
        return {}

    def from_files(self, files: Mapping[str, bytes]) -> None:
        """Take back what `to_files` gave."""
