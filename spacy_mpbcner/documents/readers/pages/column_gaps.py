"""Find a table's columns by the white space between them."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import NamedTuple

from ..widths import is_wide
from .page import TextLine

_LEFT, _RIGHT = attrgetter("left"), attrgetter("right")


class Stripe(NamedTuple):
    """From where to where a column's text runs."""

    left: float
    right: float


def find_stripes(levels: list[list[TextLine]]) -> list[Stripe]:
    """The fullest levels come first, so that a cell which spans columns finds them there."""
    stripes: list[Stripe] = []
    for level in sorted(levels, key=len)[::-1]:
        for line in level:
            first, end = covered(stripes, line)
            if first == end:
                stripes.insert(first, Stripe(line.left, line.right))
            elif end == first + 1:
                left, right = stripes[first]
                if line.left < left or line.right > right:
                    stripes[first] = Stripe(min(left, line.left), max(right, line.right))
    return _joined(stripes, levels)


def covered(stripes: list[Stripe], line: TextLine) -> tuple[int, int]:
    """The first stripe that the line reaches into, and the first after it that it does not."""
    slack = min(0.2 * line.size, (line.right - line.left) / 3)
    first = bisect_right(stripes, line.left + slack, key=_RIGHT)
    return first, max(bisect_left(stripes, line.right - slack, key=_LEFT), first)


def _joined(stripes: list[Stripe], levels: list[list[TextLine]]) -> list[Stripe]:
    """A heading set left and its figures set right are one column, as nothing is beside them."""
    own: list[list[tuple[int, TextLine]]] = [[] for _ in stripes]
    for number, level in enumerate(levels):
        for line in level:
            first, end = covered(stripes, line)
            if end == first + 1:
                own[first].append((number, line))
    first_name = next((number for number, _ in own[0] if levels[number][1:]), 0)
    joined, beside = stripes[:1], own[0]
    for at, (stripe, lines) in enumerate(zip(stripes[1:], own[1:], strict=True), 1):
        # Where the corner is empty, the first heading is not that of the rows' names.
        is_past_corner = at == 1 and own[2:] and lines and lines[-1][0] < first_name
        if _stand_abreast(beside, lines) or (is_past_corner and not _stand_abreast(lines, own[2])):
            joined, beside = [*joined, stripe], lines
        else:
            joined[-1], beside = Stripe(joined[-1].left, stripe.right), beside + lines
    return joined


def _stand_abreast(left: list[tuple[int, TextLine]], right: list[tuple[int, TextLine]]) -> bool:
    """Not by the two halves of 合　　计 alone."""
    by_level = dict(right)
    return any(
        abs(other.middle - line.middle) < line.size
        and not (
            len(line.text) == len(other.text) == 1 and all(map(is_wide, line.text + other.text))
        )
        for number, line in left
        for near in (number, number - 1, number + 1)
        if (other := by_level.get(near))
    )
