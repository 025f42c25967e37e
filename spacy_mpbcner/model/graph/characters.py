"""Turn words and their arcs into a graph over the encoder's positions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .parser import Word

Ints = NDArray[np.int64]

# Arc types. Each known relation adds two more: towards the head, and back.
SELF_LOOP, SAME_WORD, UNKNOWN_RELATION = 0, 1, 2
# A position's place in its word.
ALONE, FIRST, MIDDLE, LAST = range(4)
PLACES = 4
# Only this many positions at each end of a word get arcs, or a URL would cost its length squared.
_LINKED_AT_EACH_END = 4


class Graph(NamedTuple):
    """`classes` and `places`: (positions,). `arcs`: (3, arcs), as from, to and type."""

    classes: Ints
    places: Ints
    arcs: Ints


@dataclass(frozen=True)
class GraphLabels:
    """The word classes and relations seen in training. Any other shares one id."""

    classes: list[str]
    relations: list[str]

    @classmethod
    def collect(cls, parses: Iterable[Sequence[Word]]) -> "GraphLabels":
        words = [word for parse in parses for word in parse]
        return cls(
            sorted({word.word_class for word in words}),
            sorted({word.relation for word in words if word.head is not None}),
        )

    @property
    def class_count(self) -> int:
        return 1 + len(self.classes)

    @property
    def arc_type_count(self) -> int:
        return UNKNOWN_RELATION + 2 + 2 * len(self.relations)


class PlacedWords:
    """A text's words on its positions, from which any window's graph can be cut."""

    def __init__(self, words: Sequence[Word], starts: Ints, labels: GraphLabels) -> None:
        """`starts` holds the character offset of each position."""
        class_ids = {name: index for index, name in enumerate(labels.classes, 1)}
        relation_ids = {name: index for index, name in enumerate(labels.relations, 1)}
        self._firsts = np.searchsorted(starts, [word.start for word in words])
        self._ends = np.searchsorted(starts, [word.end for word in words])
        self._heads = [word.head for word in words]
        self._arc_types = [
            UNKNOWN_RELATION + 2 * relation_ids.get(word.relation, 0) for word in words
        ]
        self._classes = np.zeros(len(starts), dtype=np.int64)
        self._places = np.full(len(starts), ALONE, dtype=np.int64)
        for word, first, end in zip(words, self._firsts, self._ends, strict=True):
            self._classes[first:end] = class_ids.get(word.word_class, 0)
            if end - first > 1:
                self._places[first:end] = MIDDLE
                self._places[first], self._places[end - 1] = FIRST, LAST

    def graph(self, start: int, end: int) -> Graph:
        """The graph of positions `start:end`, numbered from 0. Arcs that leave it are left out."""

        def nodes(word: int) -> list[int]:
            inside = range(
                max(self._firsts[word], start) - start, min(self._ends[word], end) - start
            )
            return sorted({*inside[:_LINKED_AT_EACH_END], *inside[-_LINKED_AT_EACH_END:]})

        arcs = [(node, node, SELF_LOOP) for node in range(end - start)]
        first_word = np.searchsorted(self._ends, start, side="right")
        for word in range(first_word, np.searchsorted(self._firsts, end)):
            own = nodes(word)
            arcs += [(one, other, SAME_WORD) for one, other in product(own, own) if one != other]
            if (head := self._heads[word]) is not None:
                arc_type = self._arc_types[word]
                for dependent, governor in product(own, nodes(head)):
                    arcs += [(dependent, governor, arc_type), (governor, dependent, arc_type + 1)]
        return Graph(
            self._classes[start:end], self._places[start:end], np.array(arcs, dtype=np.int64).T
        )
