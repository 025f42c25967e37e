"""A very small model that tells headers from data. `pretraining/headers.py` fits it.

A cell starts with its shape, its place, and how much its characters sound like a header. In each
layer it then hears from its four neighbours, its row and its column.
"""

import json
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .grid import GridCell, find_neighbours

WEIGHTS = Path(__file__).with_name("headers.json")
#: A cell has the first that fits all of it. Each digit is a 0 here.
_SHAPES = {
    "nothing": r"[-—–_/\\.·*]+|无|不适用",
    "serial": r"\(?(00?0?|[一二三四五六七八九十]+)[).、]?",
    "date": r"0000[-/.年]00?[-/.月]00?.{0,12}",
    "period": r"0000(年.{0,7})?|00?月份?|第?[0一二三四]季度",
    "percentage": r"[-+]?[0.,]+%",
    "figure": r"[-+(¥$]?[0,]+(\.0+)?\)?",
    "measure": r"\D{0,4}[0.,]+[^0]{1,5}",
    "code": r"[!-~]*0[!-~]*",
    "latin": r"[!-~]+",
    "key": r"[^:]+:",
    "field": r"[^:]+:.+",
    "sentence": r".*[,;。].*",
    "list": r".*、.*",
    "bracketed": r".*\)",
    "mixed": r".*0.*",
    "words": r".*",
}
_SHAPE = re.compile("|".join(f"(?P<{name}>{shape})" for name, shape in _SHAPES.items()))
_SHAPE_NUMBERS = {name: number for number, name in enumerate(_SHAPES)}
_ZEROS = str.maketrans("123456789", "0" * 9)
_READ_LENGTH = 40


class Weights(NamedTuple):
    #: For each n-gram, its votes for "names a property" and for "is a header of any kind".
    grams: dict[str, list[float]]
    #: Each (inputs + 1, outputs), with the bias last.
    layers: list[np.ndarray]


class Links(NamedTuple):
    neighbours: np.ndarray  # (4, cells), and -1 for none
    lines: np.ndarray  # (2, cells): the row and the column


@cache
def load_weights() -> Weights:
    stored = json.loads(WEIGHTS.read_text("utf-8"))
    return Weights(stored["grams"], [np.array(one, np.float32) for one in stored["layers"]])


def outline(text: str) -> str:
    """What the model reads of a text."""
    plain = unicodedata.normalize("NFKC", "".join(text.split())[:_READ_LENGTH])
    return plain.lower().translate(_ZEROS)


def list_grams(outlined: str) -> set[str]:
    marked = f"^{outlined}$"
    return {"", *outlined, *map(str.__add__, marked, marked[1:]), marked[-3:]}


def describe(cells: Sequence[GridCell], grams: dict[str, list[float]]) -> tuple[np.ndarray, Links]:
    """(cells, features), of which the n-grams' two come first."""
    outlines: dict[str, int] = {}
    own = np.array([outlines.setdefault(outline(one.text), len(outlines)) for one in cells])
    worded = np.array([_describe_words(one, grams) for one in outlines], np.float32)[own]
    shape = worded[:, -1].astype(int)
    top, left, bottom, right = np.array([one[1:] for one in cells]).T
    neighbours = np.array(find_neighbours(cells))
    flags = [bottom - top > 1, right - left > 1, right - left == right.max(), top == 0, left == 0]
    for side, other in enumerate(neighbours):
        start, end, near, far = (
            (left, right, top, bottom) if side < 2 else (top, bottom, left, right)
        )
        touches = (near[other] == far) | (far[other] == near)
        is_level = (start[other] == start) & (end[other] == end)
        is_wider = end[other] - start[other] > end - start
        alike = [shape[other] == shape, own[other] == own]
        flags += [(other >= 0) & flag for flag in (True, touches, is_level, is_wider, *alike)]
    shapes = np.eye(len(_SHAPES), dtype=bool)[shape]
    features = np.hstack([worded[:, :-1], shapes, np.array(flags).T], dtype=np.float32)
    return features, Links(neighbours, np.array([top, left]))


def _describe_words(outlined: str, grams: dict[str, list[float]]) -> list[float]:
    votes = [grams[gram] for gram in list_grams(outlined) if gram in grams]
    sounds = [math.tanh(math.fsum(own) / 4) for own in zip((0, 0), *votes, strict=True)]
    shape = _SHAPE.fullmatch(outlined)
    assert shape and shape.lastgroup
    return [*sounds, math.log1p(len(outlined)) - 2, _SHAPE_NUMBERS[shape.lastgroup]]


def score_cells(cells: Sequence[GridCell], weights: Weights) -> np.ndarray:
    """(cells, 3): the chances of data, a column's header and a row's header."""
    features, links = describe(cells, weights.grams)
    first, *middle, last = weights.layers
    state = np.maximum(features @ first[:-1] + first[-1], 0)
    for layer in middle:
        parts = zip(_hear(state, links), np.split(layer[:-1], 7), strict=True)
        state = state + np.maximum(sum((heard @ own for heard, own in parts), layer[-1]), 0)
    scores = state @ last[:-1] + last[-1]
    chances = np.exp(scores - scores.max(1, keepdims=True))
    return chances / chances.sum(1, keepdims=True)


def _hear(state: np.ndarray, links: Links) -> Iterator[np.ndarray]:
    """Seven of (cells, width): its own, each neighbour's, and the means of its row and column."""
    yield state
    padded = np.vstack([state, np.zeros_like(state[:1])])
    yield from (padded[one] for one in links.neighbours)
    for line in links.lines:
        sums = np.array([np.bincount(line, one) for one in state.T]).T
        yield (sums / np.bincount(line)[:, None]).astype(np.float32)[line]
