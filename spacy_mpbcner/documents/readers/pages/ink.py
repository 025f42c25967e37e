"""What a picture of a page shows without being read: its borders, its gaps and its slant."""

import cv2
import numpy as np

from .page import Box, TextLine

_CELL_GAP = 0.65  # In font sizes.
_SLANTS = np.linspace(-2, 2, 81)  # In degrees.
_MOST_POINTS = 40_000


def find_ink(grey: np.ndarray, without: list[Box]) -> np.ndarray:
    ink = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 20
    )
    for left, top, right, bottom in np.array(without, int).reshape(-1, 4):
        if max(right - left, bottom - top) > 8 * min(right - left, bottom - top):
            ink[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1] = 0
    return ink


def find_strokes(grey: np.ndarray, size: float) -> list[Box]:
    """Straight runs of ink that are longer than any character's."""
    ink, strokes = find_ink(grey, []), []
    for shape in ((1, round(3 * size) | 1), (round(1.7 * size) | 1, 1)):
        runs = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        _, _, boxes, _ = cv2.connectedComponentsWithStats(runs)
        strokes += [
            Box(x, y, x + width, y + height) for x, y, width, height, _ in boxes[1:].tolist()
        ]
    return strokes


def inked_runs(ink: np.ndarray, line: TextLine, walls: list[float]) -> list[tuple[float, float]]:
    """From where to where the line has ink, between wide gaps and walls."""
    left, top = (max(round(edge), 0) for edge in (line.left - line.size / 4, line.top))
    strip = ink[top : round(line.bottom), left : round(line.right + line.size / 4)]
    xs = left + np.flatnonzero(strip.any(axis=0))
    is_cut = (np.diff(xs) > _CELL_GAP * line.size) | (
        np.diff(np.searchsorted(sorted(walls), xs)) > 0
    )
    runs = np.split(xs, np.flatnonzero(is_cut) + 1)
    return [(float(run[0]), float(run[-1] + 1)) for run in runs if len(run) > line.size / 8]


def slant_of(grey: np.ndarray) -> float:
    """By how many degrees a nearly level page must turn for its ink to lie most in rows."""
    ys, xs = np.nonzero(grey < 128)
    step = len(xs) // _MOST_POINTS + 1
    ys, xs = ys[::step] + grey.shape[1], xs[::step]

    def sharpness(slant: float) -> tuple[float, float]:
        rows = np.bincount(np.rint(ys - xs * np.tan(np.radians(slant))).astype(int))
        return float(np.square(rows).sum()), -abs(slant)

    return max(_SLANTS.tolist(), key=sharpness)
