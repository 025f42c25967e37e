"""Tell a level watermark from a PDF's text. A slanted one shows by its slant."""

from collections import defaultdict

import numpy as np

from .drawing import Drawing

_PALE = 150  # In levels of 255, of its darkest colour on white.
_SEE_THROUGH = 0.55
_LARGE, _LARGE_ALONE = 1.4, 20  # In sizes of the page's other text, and in points.
_TILES = 3


def find_pale(drawing: Drawing) -> np.ndarray:
    """The addresses of text objects that are pale, and not just light on a dark ground."""
    writings = drawing.writings
    opacity = writings["colour"][:, 3] / 255
    darkest = 255 - opacity * (255 - writings["colour"][:, :3].min(axis=1))
    is_pale = ((darkest > _PALE) | (opacity < _SEE_THROUGH)) & (darkest < 250)
    left, low, right, high = writings["box"].T
    for paint in drawing.paints if is_pale.any() else ():
        if paint.colour and min(paint.colour[:3]) < _PALE < paint.colour[3]:
            box = paint.box
            is_on = (left > box.left) & (right < box.right) & (low > box.top) & (high < box.bottom)
            is_pale &= ~is_on
    return writings["address"][is_pale]


def find_watermarks(
    characters: list[str], is_pale: np.ndarray, sizes: np.ndarray, boxes: np.ndarray
) -> list[int]:
    """The pale characters that are large, are tiled, or run through other text.

    Grey print that is none of these is a note or a hint, and is read.
    """
    pale, others = np.flatnonzero(is_pale), boxes[~is_pale]
    if not len(pale):
        return []
    large = _LARGE * np.median(sizes[~is_pale]) if len(others) else _LARGE_ALONE
    steps = np.abs(np.diff(boxes[pale, :2], axis=0)).max(axis=1)
    runs = np.split(pale, np.flatnonzero((np.diff(pale) > 1) | (steps > 2.5 * sizes[pale[1:]])) + 1)
    by_text = defaultdict(list)
    for run in runs:
        by_text["".join(characters[at] for at in run)].append(run)
    x, y = (others[:, :2] + others[:, 2:]).T / 2

    def crosses(run: np.ndarray) -> bool:
        (left, low), (right, high) = boxes[run, :2].min(axis=0), boxes[run, 2:].max(axis=0)
        return bool(
            ((x > left) & (x < right) & (abs(y - (low + high) / 2) < sizes[run[0]] / 2)).any()
        )

    found = []
    for text, own in by_text.items():
        is_tiled = len(own) >= _TILES and sum(map(str.isalpha, text)) > 1
        if is_tiled or sizes[own[0]].max() >= large or any(map(crosses, own)):
            found += np.concatenate(own).tolist()
    return found
