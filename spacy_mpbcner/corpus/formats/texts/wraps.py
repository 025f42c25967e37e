"""Tell a hard-wrapped document from a file that has a text on each line."""

import re
from collections.abc import Sequence
from itertools import accumulate
from statistics import median_high

from ....documents.inferring import bare_blocks

_ENDED = re.compile(r"(?:[。！？；：!?;:…]|(?<!\d)\.)[”’」』）)\"']*$")
_CLAUSE_MARK = re.compile(r"[，。；、]|[,.;](?!\d)")
_OPENS_SUM, _CLOSES_SUM = re.compile(r"[\d万亿][,.]?$"), re.compile(r"[\d,.]{0,30}\s?[万亿元]")
# In characters. A shorter line with no comma is more likely a heading or a name.
_SHORTEST_PROSE = 20
_WIDEST_COLUMN = 132
_LONGEST_TAIL, _SIDE, _MOST_TRIED = 16, 6, 200
# How ragged a column may be. Chinese wraps anywhere, and other scripts between words.
_SLACK, _SLACK_WITH_SPACES = 0.06, 0.2


def ends_sentence(line: str) -> bool:
    """A point after a digit may be a decimal one."""
    return bool(_ENDED.search(line.rstrip()[-9:]))


def are_wrapped(lines: Sequence[str]) -> bool:
    """Whether the lines that stop in mid-sentence fill one column, or often cut a sum in two."""
    indented, lines = [line.rstrip() for line in lines], [line.strip() for line in lines]
    ended = [*map(ends_sentence, lines)]
    followed = [n for n in range(len(lines) - 1) if lines[n] and lines[n + 1]]
    unended = [
        n
        for n in followed
        if not ended[n] and len(lines[n]) <= _WIDEST_COLUMN
        if len(lines[n]) >= _SHORTEST_PROSE or _CLAUSE_MARK.search(lines[n])
    ]
    cuts = [
        n
        for n in followed
        if _OPENS_SUM.search(lines[n][-2:]) and _CLOSES_SUM.match(lines[n + 1])
        if _runs_on(lines, n)
    ]
    # Among many texts with no full stop, some will meet like that by chance.
    if cuts and 20 * len(cuts) >= len(unended):
        return True
    # Some tools wrap by characters, and others by width, which the bytes stand in for.
    sizes = [*map(len, indented)], [len(line) + len(line.encode()) for line in indented]
    has_spaces = sum(lines[n].count(" ") for n in unended) > 4 * len(unended)
    slack = _SLACK_WITH_SPACES if has_spaces else _SLACK
    if not any(_fill_a_column(own, unended, slack) for own in sizes if unended):
        return False
    # A few long lines that lack their full stops look like a column too.
    is_even = len(unended) > 1 and any(
        len({own[n] for n in unended}) <= (len(unended) + 1) // 2 for own in sizes
    )
    is_clear = (
        has_spaces
        or is_even
        or any(_is_cut(lines[n], lines[n + 1], is_last=ended[n + 1]) for n in unended[:_MOST_TRIED])
    )
    return is_clear and any(ended[n + 1] and _runs_on(lines, n) for n in followed if not ended[n])


def _is_cut(line: str, following: str, *, is_last: bool) -> bool:
    """Whether the line ends within a word or a sentence's clause, and not with a whole text."""
    import rjieba

    is_tail = is_last and len(following) < _LONGEST_TAIL
    if is_tail or "。" in line or _CLAUSE_MARK.search(line[-1] + following[0]):
        return True
    edges = accumulate(map(len, rjieba.cut(line[-_SIDE:] + following[:_SIDE], hmm=False)))
    return len(line[-_SIDE:]) not in edges


def _fill_a_column(sizes: Sequence[int], unended: Sequence[int], slack: float) -> bool:
    """A few may be long headings, and a few other lines may jut out, as a table's rows do."""
    column = median_high(sizes[n] for n in unended)
    short = sum(sizes[n] < (1 - slack) * column for n in unended)
    jutting = sum(size > (1 + slack) * column + 1 for size in sizes)
    return 2 * short <= len(unended) and 4 * jutting <= len(unended) - short


def _runs_on(lines: Sequence[str], index: int) -> bool:
    above = "\n".join(lines[max(index - 1, 0) : index + 1])
    blocks = bare_blocks("\n".join([above, *lines[index + 1 : index + 3]]))
    return any(block.start < len(above) < block.end for block in blocks)
