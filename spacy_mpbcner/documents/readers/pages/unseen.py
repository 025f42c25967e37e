"""Take out of a page's characters those that it does not show, and mend the lines around them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter
from statistics import median

from ..runs import SMALLEST_PRINT
from .glyphs import Glyph
from .page import Box
from .sight import Seen

_BAR = "█"
_OF_A_FIGURE = frozenset(
    "0123456789０１２３４５６７８９.,．-−〇零一二三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟"
)
_CUTTING = (Seen.BARRED, Seen.CLIPPED)
_SIZE, _SEEN = attrgetter("size"), attrgetter("seen")
# In font sizes.
_STRIKE_HEIGHT, _STRIKE_OVERHANG, _TOUCHING = 0.17, 1.0, 0.35


class _ByHeight:
    def __init__(self, glyphs: list[Glyph]) -> None:
        self._glyphs = glyphs
        middles = [*map(attrgetter("middle"), glyphs)]
        self._order = sorted(range(len(glyphs)), key=middles.__getitem__)
        self._middles = sorted(middles)

    def along(self, left: float, right: float, y: float, reach: float) -> list[int]:
        """The shown characters whose centres lie on this stretch, in the order of drawing."""
        first, last = (bisect_left(self._middles, edge) for edge in (y - reach, y + reach))
        return sorted(
            index
            for index in self._order[first:last]
            if (one := self._glyphs[index]).seen is Seen.SHOWN
            and left < (one.left + one.right) / 2 < right
        )


def mark_struck(glyphs: list[Glyph], strokes: Iterable[Box]) -> None:
    """A strike passes through its characters' middles and, unlike a border, ends with them."""
    level = [box for box in strokes if box.width > box.height]
    if not (level and glyphs):
        return
    by_height, largest = _ByHeight(glyphs), max(map(_SIZE, glyphs))
    for box in level:
        y = (box.top + box.bottom) / 2
        near = by_height.along(box.left, box.right, y, _STRIKE_HEIGHT * largest)
        struck = [i for i in near if abs(glyphs[i].middle - y) < _STRIKE_HEIGHT * glyphs[i].size]
        own = [glyphs[index] for index in struck]
        if own and box.width < sum(one.right - one.left for one in own) * 1.3 + (
            _STRIKE_OVERHANG * own[0].size
        ):
            for index in struck:
                glyphs[index] = glyphs[index]._replace(seen=Seen.STRUCK)


def mark_specks(glyphs: list[Glyph]) -> None:
    """A page that is all in tiny print is meant to be enlarged."""
    if min(map(_SIZE, glyphs), default=SMALLEST_PRINT) >= SMALLEST_PRINT:
        return
    usual = median(map(_SIZE, glyphs))
    for index, glyph in enumerate(glyphs):
        if glyph.size < min(SMALLEST_PRINT, usual / 5):
            glyphs[index] = glyph._replace(seen=Seen.BLANK)


def hides_any(glyphs: list[Glyph]) -> bool:
    return [*map(_SEEN, glyphs)].count(Seen.SHOWN) < len(glyphs)


def without_unseen(glyphs: list[Glyph]) -> list[Glyph]:
    """Struck characters stay, for their line to leave out."""
    if not hides_any(glyphs):
        return glyphs
    by_height, taken, mended = _ByHeight(glyphs), set[int](), []
    for run in _runs(glyphs):
        first, last = glyphs[run[0]], glyphs[run[-1]]
        over = []
        if first.seen in (Seen.ERASED, Seen.BARRED):
            over = by_height.along(first.left, last.right, first.middle, first.size / 2)
        if not over:
            mended += [glyphs[index] for index in run if index not in taken]
            continue
        # What was typed over the cover is drawn last, and belongs in the covered text's place.
        while over[-1] + 1 < len(glyphs) and _goes_on(*glyphs[over[-1] : over[-1] + 2]):
            over.append(over[-1] + 1)
        over = [index for index in over if index > run[-1] and index not in taken]
        taken.update(over)
        mended += [glyphs[index]._replace(middle=first.middle, size=first.size) for index in over]
    for indices in range(1, len(mended)), range(len(mended) - 2, -1, -1):
        _cut_figures(mended, indices)
    return [glyph for run in _runs(mended) for glyph in _as_shown(mended[run.start : run.stop])]


def _runs(glyphs: list[Glyph]) -> Iterator[range]:
    start = 0
    for end in range(1, len(glyphs) + 1):
        if end == len(glyphs) or not _goes_on(glyphs[end - 1], glyphs[end]):
            yield range(start, end)
            start = end


def _touch(before: Glyph, after: Glyph) -> bool:
    reach = _TOUCHING * before.size
    return abs(after.left - before.right) < reach and abs(after.middle - before.middle) < reach


def _goes_on(before: Glyph, after: Glyph) -> bool:
    return before.seen is after.seen and _touch(before, after)


def _cut_figures(glyphs: list[Glyph], indices: range) -> None:
    """What is left of a figure that a bar or the page's edge has cut would be a wrong figure."""
    for index in indices:
        cut, glyph = glyphs[index - indices.step], glyphs[index]
        if (
            cut.seen in _CUTTING
            and {cut.character, glyph.character} <= _OF_A_FIGURE
            and _touch(*(cut, glyph)[:: indices.step])
        ):
            glyphs[index] = glyph._replace(seen=cut.seen)


def _as_shown(run: list[Glyph]) -> list[Glyph]:
    """A bar keeps its sentence whole, and its neighbours apart."""
    if run[0].seen is Seen.BARRED:
        return [run[0]._replace(character=_BAR, right=run[-1].right, seen=Seen.SHOWN)]
    return run if run[0].seen in (Seen.SHOWN, Seen.STRUCK) else []
