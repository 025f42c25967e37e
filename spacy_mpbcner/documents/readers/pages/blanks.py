"""Read what was filled into a form's blank as a part of its line."""

import re
from itertools import pairwise

from .page import Box, Strokes, TextLine
from .wrapping import KEY, is_long

_ONE_VALUE = re.compile(
    r"[\d〇零一二三四五六七八九十百千万壹贰叁肆伍陆柒捌玖拾佰仟][年月日时分万亿元%％]|[年月时币¥￥]\d"
)
_SENTENCE = re.compile(r"[，。；：:]")
_REACH, _FURTHEST_VALUE = 0.9, 8  # In font sizes.


def is_one_value(before: str, after: str) -> bool:
    """Whether the two characters are of one date or sum, such as a figure and its unit."""
    return _ONE_VALUE.match(before + after) is not None


def fill_blanks(
    level: list[TextLine], order: dict[TextLine, float], strokes: Strokes, underlines: list[Box]
) -> None:
    """A value shows by its underline, or by being drawn after the text around it.

    `level` runs from left to right. Its lines are joined or moved in `order`.
    """
    is_late = [order[one] > order[after] for one, after in pairwise(level)] + [False]
    is_form = any(_SENTENCE.search(one.text) for one in level)
    if not (is_form or any(is_late) or any(one.text[0] in "年月日" for one in level)):
        return
    first = level[0]
    underlines = underlines + strokes.level(
        first.middle + 0.2 * first.size, first.middle + first.size
    )
    walls = strokes.walls(first.middle)
    parts = [Box(one.left, 0, one.right, 0) for one in level]
    kept = first
    for at, line in enumerate(level[1:], 1):
        if any(kept.right <= x <= line.left for x in walls):
            kept = line
            continue
        reach, pair = _REACH * line.size, kept.text[-1] + line.text[0]
        opens, closes = _underlined(parts[at - 1], parts[at], underlines, reach)
        is_near = line.left - kept.right < _FURTHEST_VALUE * line.size
        is_value = (
            is_near and kept.text[-1] in "：:" and not (is_long(kept) or KEY.match(line.text))
        )
        is_filled = opens or closes or (is_near and (is_late[at - 1] or is_late[at]))
        if (is_filled and is_one_value(*pair)) or (
            is_form and (opens or (closes and not KEY.match(line.text))) and not pair.isascii()
        ):
            order[kept] = min(order[kept], order.pop(line))
            kept.text, kept.right = kept.text + line.text, line.right
            continue
        if is_value or (is_late[at] and order[kept] < order[level[at + 1]]):
            order[line] = order[kept] + 1e-6
        kept = line


def _underlined(before: Box, after: Box, underlines: list[Box], reach: float) -> tuple[bool, bool]:
    """Whether the gap is the start of the blank that `after` fills, or the end of `before`'s."""
    spans: list[list[float]] = []
    for box in sorted(underlines):
        if spans and box.left < spans[-1][1] + reach / 4:
            spans[-1][1] = max(spans[-1][1], box.right)
        else:
            spans.append([box.left, box.right])
    return (
        any(
            abs(left - before.right) < reach and right > after.left + reach / 2
            for left, right in spans
        ),
        any(
            abs(right - after.left) < reach and left < before.right - reach / 2
            for left, right in spans
        ),
    )
