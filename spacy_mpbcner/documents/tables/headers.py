"""A very small model that tells headers from data. `pretraining/headers.py` fits it.

A cell starts with its shape, its place, and how much its characters sound like a header. In each
layer it then hears from its four neighbours, its row and its column.
"""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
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
    # Each (4, cells): a cell's edges across the way to that neighbour, and along it.
    start, end, near, far = edges = (
        np.array([[left, right, top, bottom], [top, bottom, left, right]])
        .repeat(2, axis=0)
        .swapaxes(0, 1)
    )
    its_start, its_end, its_near, its_far = edges[:, np.arange(4)[:, None], neighbours]
    towards = [
        neighbours >= 0,
        (its_near == far) | (its_far == near),
        (its_start == start) & (its_end == end),
        its_end - its_start > end - start,
        shape[neighbours] == shape,
        own[neighbours] == own,
    ]
    by_side = (np.array(towards) & towards[0]).T.reshape(len(cells), -1)
    shapes = shape[:, None] == np.arange(len(_SHAPES))
    features = np.hstack([worded[:, :-1], shapes, np.array(flags).T, by_side], dtype=np.float32)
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
        state = state + np.maximum(_hear(state, links) @ layer[:-1] + layer[-1], 0)
    scores = state @ last[:-1] + last[-1]
    chances = np.exp(scores - scores.max(1, keepdims=True))
    return chances / chances.sum(1, keepdims=True)


def _hear(state: np.ndarray, links: Links) -> np.ndarray:
    """(cells, 7 widths): its own state, each neighbour's, and the means of its row and column."""
    count, width = state.shape
    padded = np.concatenate([state, np.zeros((1, width), np.float32)])
    heard = [state, padded[links.neighbours.T].reshape(count, -1)]
    for line in links.lines:
        slots = (line[:, None] * width + np.arange(width)).ravel()
        sums = np.bincount(slots, state.ravel()).reshape(-1, width)
        heard.append((sums[line] / np.bincount(line)[line, None]).astype(np.float32))
    return np.concatenate(heard, axis=1)
