"""The gaps that part a text: between cells, paragraphs, pages and the items of a list."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .blocks import Block

# Saved pipelines hold these names.
TAB, BLANK_LINE, PAGE_BREAK = "tab", "blank line", "page break"
LINE_END, SPACE = "line end between items", "space between items"

_LINE_END = re.compile(r"\r\n|[\n\r\v\x85\u2028]")
_HAN = "[\u3400-\u9fff\U00020000-\U0003ffff]"
_GAP = re.compile(rf"(?<={_HAN}) ?[/／|｜] ?(?={_HAN}{{2}}|\d)|[\s\u200b\ufeff]+")
# A row of a table that is drawn with bars, as in Markdown.
_DRAWN_ROW = re.compile(r"(?m)^(?: *[|│].*[|│]|.* [|│] ).*")
# A PDF puts spaces on both sides of a number, as in 2018 年 4 月.
_BETWEEN_NAMES = re.compile(rf"(?<={_HAN}|[）》”])[\s/／|｜]+(?={_HAN}|[《“]|[-－−]?\d[\d,.]*+\S)")
# A lone character is no item, but half of a name that is padded to fill a column, as in 王　芳.
_PADDING = re.compile(rf"(?<={_HAN})(?<!{_HAN}{{2}})(?:\s+{_HAN}(?!{_HAN})|(?<!{_HAN}\s.)\s)")
_BETWEEN_FIGURES = re.compile(
    r"(?<=[\d元年月日度])(?:(?<=\d{4})|(?<!\d)|(?!\s\d{3}(?!\d)))\s+"
    r"(?=[-－−]?\d[\d,.]{0,30}\s?[万亿元]|\d{4}\s?年)|(?<=\d)\s{2,}(?=[-－−(（]?\d)"
)
_CUT_INTO_WORDS = re.compile(rf"{_HAN} [，。]")
_PUNCTUATION = re.compile(r"[，。；！？]|[,.;!?](?!\d)")
_PROSE = re.compile(rf"{_PUNCTUATION.pattern}|[的了是在将把被向为对]")
# Word's bullets are private characters of a symbol font.
_ITEM_MARK = re.compile(
    r"[-*•·▪●①-⒛](?!\d)|[■-◿★☆✓✔➢➤\uf000-\uf0ff](?<!○)|#+ |[(（]?[a-z][)）]|第.{1,5}[章节条]\s"
    r"|[(（]?(?:\d{1,2}|[一二三四五六七八九十]{1,3})[.．、)）](?!\d{1,3}(?!\d))"
)
_FIELD = re.compile(r"[\w（）]{1,10}：[^，。；]+$")
_POINT = re.compile(r"(?<=\d)[.:]\s*\d")
_SENTENCE_ENDS, _CLAUSE_ENDS = "。！？；.!?;", "，、：,:"
# In characters. A narrower column must have even lines, or it may as well be a list.
_NARROWEST_PAGE, _NARROWEST_COLUMN = 20, 8
_FULL_SHARE = 0.85


class Break(NamedTuple):
    start: int
    end: int
    kind: str

    @property
    def is_hard(self) -> bool:
        """Whether the two sides are no context for each other."""
        return self.kind not in (LINE_END, SPACE)


def find_breaks(text: str, blocks: Sequence[Block] = ()) -> list[Break]:
    """In order: between the blocks, and where the text itself shows one, as between two names.

    A line end or a space in running prose is none, so a wrapped name stays whole.
    """
    breaks = _shown_breaks(text)
    ends = [one.end for one in breaks]
    borders = []
    for before, after in pairwise(blocks):
        at, gap = bisect_left(ends, before.end), text[before.end : after.start]
        is_shown = at < len(breaks) and breaks[at].start <= after.start
        # Saved pipelines read on from a line that ends a sentence to the next.
        if not (is_shown or gap.strip() or (_LINE_END.search(gap) and stops_at(text, before.end))):
            borders.append(Break(before.end, after.start, BLANK_LINE))
    return sorted(breaks + borders)


def is_drawn_row(line: str) -> bool:
    return _DRAWN_ROW.match(line) is not None


def stops_at(text: str, end: int) -> bool:
    """Whether what stands before `end` closes a sentence, or leads on to a list or a table."""
    return text[end - 1] in _SENTENCE_ENDS + "：:" and not _POINT.match(text, end - 1)


def _shown_breaks(text: str) -> list[Break]:
    text = _DRAWN_ROW.sub(lambda row: re.sub("[|│]", "\t", row[0]), text)
    gaps = [
        Break(*gap.span(), _kind_of(gap[0]))
        for gap in _GAP.finditer(text)
        if gap.start() and gap.end() < len(text)
    ]
    gaps = _with_row_ends(text, gaps)
    breaks = [gap for gap in gaps if gap.is_hard]
    for start, end, own in _stretches(0, len(text), gaps, LINE_END, SPACE):
        breaks += _item_ends(text, start, end, [gap for gap in own if gap.kind == LINE_END])
        for line in _stretches(start, end, own, SPACE):
            breaks += _parting_spaces(text, *line)
    return sorted(set(breaks))


def _kind_of(gap: str) -> str:
    line_ends = len(_LINE_END.findall(gap))
    if "\f" in gap:
        return PAGE_BREAK
    if line_ends > 1 or "\u2029" in gap:
        return BLANK_LINE
    return TAB if "\t" in gap else LINE_END if line_ends else SPACE


def _with_row_ends(text: str, gaps: Sequence[Break]) -> list[Break]:
    """A line with a tab in it is a table's row, so its ends part cells too."""
    borders = [gap for gap in gaps if gap.kind != SPACE]
    row_ends = {
        one
        for pair in pairwise(borders)
        for one, other in (pair, pair[::-1])
        if one.kind == LINE_END and other.kind == TAB
        if not _LINE_END.search(text, other.start, other.end)
    }
    return [gap._replace(kind=TAB) if gap in row_ends else gap for gap in gaps]


def _stretches(
    start: int, end: int, gaps: Sequence[Break], *inner: str
) -> Iterator[tuple[int, int, list[Break]]]:
    """Cut at all gaps but those of the inner kinds, which each stretch comes with."""
    own: list[Break] = []
    for gap in gaps:
        if gap.kind in inner:
            own.append(gap)
        else:
            yield start, gap.start, own
            start, own = gap.end, []
    yield start, end, own


def _parting_spaces(text: str, start: int, end: int, gaps: Sequence[Break]) -> Iterator[Break]:
    yield from (gap for gap in gaps if _BETWEEN_FIGURES.match(text, gap.start))
    if gaps and not _CUT_INTO_WORDS.search(text, start, end):
        between = [
            gap
            for gap in gaps
            if _BETWEEN_NAMES.match(text, gap.start) and not _PADDING.match(text, gap.start)
        ]
        # One slash alone is more often that of a rate, as in 元/平方米.
        if len(between) > 1 or all(text[gap.start : gap.end].isspace() for gap in between):
            yield from _item_ends(text, start, end, between)


def _item_ends(text: str, start: int, end: int, gaps: Sequence[Break]) -> Iterator[Break]:
    """Read from the end, since a wrap leads on to the rest of its sentence and an item does not."""
    lines = [text[first:after].strip() for first, after, _ in _stretches(start, end, gaps)]
    # Names hold words like 向 and 为 too, but prose does not run for three lines with no comma.
    is_list = (
        len(gaps) > 1 and gaps[0].kind == LINE_END and not any(map(_PUNCTUATION.search, lines))
    )
    goes_on = False
    for index in reversed(range(len(gaps))):
        before, line, after = lines[index - 1] if index else "", lines[index], lines[index + 1]
        goes_on = (goes_on or bool(_PROSE.search(after))) and _wraps(before, line, after)
        if (is_list or not goes_on) and line[-1] not in _SENTENCE_ENDS + _CLAUSE_ENDS:
            yield gaps[index]


def _wraps(before: str, line: str, after: str) -> bool:
    # A list's items often end alike, in 公司 or 元.
    end_alike = after.rstrip(_SENTENCE_ENDS).endswith(line[-1]) and not line[-1].isascii()
    if end_alike or _ITEM_MARK.match(after) or (_FIELD.match(line) and _FIELD.match(after)):
        return False
    # Some tools wrap by characters, and others by width, which the bytes stand in for.
    sizes = [(len(one), len(one) + len(one.encode())) for one in (line, before, after)]
    for own, above, below in zip(*sizes, strict=True):
        is_wide = len(line) >= _NARROWEST_PAGE and own >= _FULL_SHARE * max(above, below)
        if is_wide or (len(line) >= _NARROWEST_COLUMN and above == own >= below):
            return True
    opens_sentence = (before or ".")[-1] in _SENTENCE_ENDS and not (line[-1] + after[0]).isdigit()
    return not _ITEM_MARK.match(line) and (opens_sentence or bool(_PROSE.search(line)))
