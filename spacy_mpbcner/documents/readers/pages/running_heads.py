"""Take running heads, running feet and page numbers off pages."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple

from ..page_numbers import is_page_number
from .page import Page, TextLine, level_rows

_NUMBER = re.compile(r"\d{1,9}")
# In shares of the page's height. An official paper's page number stands at 0.11, and the body
# of a page with Word's usual margins begins at 0.09.
_MARGIN, _OUTER_MARGIN = 0.14, 0.08
_MOST_ROWS = 3
_NEIGHBOURS = (-2, -1, 1, 2)  # Left and right pages may have different heads.
_SAME_HEIGHT, _NEARLY_ALL = 0.02, 0.9
_FIELD = re.compile(r"[^\W\d][:：]\s?\S")
# A sum, or a party to a payment.
_PAYMENT = re.compile(
    r"[付收汇缴]款(?:人|方|单位)|户名|[\d壹贰叁肆伍陆柒捌玖拾佰仟][万亿]?[元圆]|[¥￥$]\d|\d\.\d\d(?![\d.])"
)
# A date or a voucher's number may also rise by one from page to page.
_COUNTED = re.compile(r"\d+(?=[年月日号期])|[:：]\d[-\d./]*+(?!页)|\d{4}[-\d./]*")


class _MarginRow(NamedTuple):
    lines: list[TextLine]
    text: str
    height: float  # From its edge of the page, in shares of the longer side, and negative below.
    in_margin: bool
    stands_apart: bool  # From the row further in, by space or by smaller print.


def strip_running_heads(pages: list[Page]) -> list[Page]:
    """A head that only some pages have may be a chapter's or a customer's, and is set aside."""
    edges = [(page, _edges(page)) for page in pages]
    by_number: defaultdict[int, list[_MarginRow]] = defaultdict(list)
    for page, (top, bottom) in edges:
        by_number[page.number] += top + bottom
    heads = []
    for page, both in edges:
        others = [(row, step) for step in _NEIGHBOURS for row in by_number[page.number + step]]
        heads.append([row for rows in both for row in _running(rows, others)])
    everywhere = _everywhere([*zip(pages, heads, strict=True)])
    stripped = []
    for page, rows in zip(pages, heads, strict=True):
        dropped = {line for row in rows for line in row.lines}
        page.lines = [line for line in page.lines if line not in dropped]
        kept = [row for row in rows if not (is_page_number(row.text) or _saying(row) in everywhere)]
        above = [line for row in kept if row.height > 0 for line in row.lines]
        below = [line for row in kept if row.height <= 0 for line in row.lines]
        stripped += [*_aside(page, above), page, *_aside(page, below)]
    return stripped


def _aside(page: Page, lines: list[TextLine]) -> list[Page]:
    return [replace(page, lines=lines, aside=True)] if lines else []


def _everywhere(heads: list[tuple[Page, list[_MarginRow]]]) -> set[tuple[str, ...]]:
    """What nearly every page says, or every second one. A cover has no head."""
    numbers = {page.number for page, _ in heads if page.lines}
    found: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    for page, rows in heads:
        for row in rows:
            found[_saying(row)].add(page.number)
    wholes = [numbers - {1}]
    if len(numbers) > 4:
        wholes += [{number for number in wholes[0] if number % 2 == side} for side in (0, 1)]
    return {
        saying
        for saying, own in found.items()
        if any(len(own & whole) >= _NEARLY_ALL * len(whole) for whole in wholes)
    }


def _running(rows: list[_MarginRow], others: list[tuple[_MarginRow, int]]) -> list[_MarginRow]:
    """The outer rows that come again, as far as a gap that parts them from the body."""
    count = 0
    for index, row in enumerate(rows[:_MOST_ROWS]):
        is_again, is_number = any(_repeats(row, *one) for one in others), is_page_number(row.text)
        if not (row.in_margin and (is_again or is_number)):
            break
        if row.stands_apart or (index == 0 and is_number and is_again):
            count = index + 1
    return rows[:count]


def _edges(page: Page) -> tuple[list[_MarginRow], list[_MarginRow]]:
    """The first and the last few rows, from the edge inwards."""
    rows = level_rows(page.lines)
    if not rows:
        return [], []
    pitches = [below[0].middle - above[0].middle for above, below in pairwise(rows)]
    size = median(chain.from_iterable([line.size] * len(line.text) for line in page.lines))
    pitch = min(median(pitches or [0]), 2.2 * size)

    def inwards(rows: list[list[TextLine]], pitches: list[float], edge: float) -> list[_MarginRow]:
        found = []
        texts = [
            " ".join("".join(one.text.split()) for one in row) for row in rows[: _MOST_ROWS + 1]
        ]
        inner_rows = [*rows[1 : _MOST_ROWS + 1], []]
        for row, text, inner_row, inner, gap in zip(
            rows[:_MOST_ROWS],
            texts,
            inner_rows,
            [*texts[1:], ""],
            [*pitches, page.height],
            strict=False,
        ):
            first, is_small = row[0], row[0].size < 0.9 * size
            # A title, a table's row or a form's field may well come again on the next page.
            is_content = first.size > 1.25 * size and not is_page_number(text)
            is_content |= (
                first.room is not None
                or len(row) > 3
                or (1 < len(row) == len(inner_row) and gap < 2.5 * size)
            )
            is_content |= _PAYMENT.search(text) is not None
            margin = _MARGIN
            if _FIELD.search(text) and not is_small:
                is_content |= _FIELD.search(inner) is not None
                margin = _OUTER_MARGIN
            in_margin = abs(first.middle - edge) < margin * page.height and not is_content
            height = (first.middle - edge) / max(page.height, page.width)
            found.append(_MarginRow(row, text, height, in_margin, gap > 1.2 * pitch or is_small))
        return found

    return inwards(rows, pitches, 0), inwards(rows[::-1], pitches[::-1], page.height)


def _wording(row: _MarginRow) -> str:
    """OCR reads a bracket now one way and now another, so only the words are compared."""
    return re.sub(r"\W", "", _NUMBER.sub("0", row.text))


def _saying(row: _MarginRow) -> tuple[str, ...]:
    """All but what may be a page's number."""
    return _wording(row), *_COUNTED.findall(row.text)


def _repeats(row: _MarginRow, other: _MarginRow, step: int) -> bool:
    """Whether only a page number differs. Other numbers are content, such as amounts."""
    if abs(row.height - other.height) > _SAME_HEIGHT or _saying(row) != _saying(other):
        return False
    pairs = zip(_NUMBER.findall(row.text), _NUMBER.findall(other.text), strict=True)
    return all(int(theirs) - int(ours) in (0, step) for ours, theirs in pairs)
