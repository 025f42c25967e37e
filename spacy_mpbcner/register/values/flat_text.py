"""A text as amounts and dates are read from it: unwrapped, and without the spaces of a PDF."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ...core.blocks import CELL, Block, block_at, meaning_at
from ...core.meaning import Meaning
from ...core.spelling import BREAK, GAP, plain_figures, spacing_of
from ...core.unit_words import CURRENCY

CELL_END, LINE_END = "\t", "\n"

# Words that begin or end like a part of an amount or a date, and are none.
_OTHER_WORDS = re.compile(
    r"(?:(?<![折符综])合|(?<![环调季细])节|[违签履条契预公解续邀制纽租毁特缔守失盟])约"
    r"|[担肩背欠自税胜抱辜减身]负|[附最靠邻就临]近|[商赶]超|[大内登]陆|[队入退]伍|收拾"
    r"|[统唯单逐]一(?![百千万亿])|[人基次总指系]数|余[额款下]|整[改治体合顿理个]|以下[简统]?称|上下游"
    r"|项目|人[员才工]|个人|股[权份东本]|处[罚理置]|所[得有属需]|起[诉草]|家庭|名[义下]|批[复准]|台账"
    r"|套[取现]|份额|间接|初[步中级次审验始]|底[稿层]|末[端位]|前[往期任提]|后[勤续期备]|万[科达]"
)
# A comma of prose groups digits only where it could, as in 1，200.
_PROSE_COMMA = re.compile(r"，(?:(?!\d{3}(?!\d))|(?<!\d，)|(?<=\d{4}，)|(?<=\.\d，)|(?<=\.\d\d，))")
# A printed place that a receipt's sum does not use.
_CROSSED_OUT = re.compile(
    r"[⊗ⓧⓍ](?=[拾佰仟万亿][⊗ⓧⓍ零壹贰叁肆伍陆柒捌玖])|(?<=[拾元角])[⊗ⓧⓍ](?=[元角分])"
)
_UNIT = rf"(?:[千万亿]{{0,2}}(?:[元圆]|{CURRENCY})|[万亿%](?!\w))"
# Each of these is tried on the two sides of a gap, with \0 in its place.
_CUT_FIGURE = re.compile(rf"\d,\d{{0,2}}\0\d|\d\.\0\d|\d\0(?:[.,]\d|0\d*{_UNIT})|[\d万亿]\0{_UNIT}")
# A page's end, or a PDF's paragraph that was guessed wrong, may cut a figure too.
_SURELY_CUT = re.compile(
    r"\d,(?:\0\d{3}|\d\0\d\d|\d\d\0\d)(?!\d)|\d,\d{3}\.\0\d|\d\0(?:\.\d|,\d{3})"
)
_BLANK_IN_A_FORM = re.compile(
    rf"[\d万亿]\0\(?{_UNIT}|[:¥$币]\0|[壹贰叁肆伍陆柒捌玖拾佰仟零]\0[^\d]|[万亿元]\0[壹贰叁肆伍陆柒捌玖零]"
)
_APART = re.compile(
    r"[A-Za-z\d]\0[A-Za-z\d]|[\d元万亿%)]\0[-−–—]\d|万\0[\d.,]+ ?[万亿]|亿\0[\d.,]+ ?亿"
    r"|[一二三四五六七八九]\0[一二两三四五六七八九]"
)
_NEW_ITEM = re.compile(r"[。:;]\0[-–—△▲]")
_SPACED_OUT = re.compile(r"(?<!\d)\d\0\d |(?<!\d)\d \d\0\d(?!\d)")
_OPENS = re.compile(r"(?<![^\t\n :;+])(?<![^\t\n :;]\+)")
_CLOSES = re.compile(r"(?![^\t\n (;。]| +[A-Za-z])")
_SIDE = 12


class FlatText:
    """`text` has CELL_END or LINE_END where the page parts two things, and a space where it may.

    `masked` is the same, without the words that only look like a part of a value.
    """

    def __init__(self, original: str, blocks: Sequence[Block]) -> None:
        plain = plain_figures(_CROSSED_OUT.sub("零", _PROSE_COMMA.sub(";", original)))
        plain = re.sub("[|│]", CELL_END, re.sub("_", " ", plain))
        self._blocks = blocks
        pieces, done = [], 0
        self._starts, self._original_starts = [0], [0]
        for gap in GAP.finditer(plain):
            pieces += [plain[done : gap.start()], _in_place_of(gap, self._parts(gap))]
            self._starts.append(self._starts[-1] + len(pieces[-2]) + len(pieces[-1]))
            self._original_starts.append(done := gap.end())
        self.original, self.text = original, "".join([*pieces, plain[done:]])
        self.masked = _OTHER_WORDS.sub(lambda word: "口" * len(word[0]), self.text)

    def from_original(self, offset: int) -> int:
        at = bisect_right(self._original_starts, offset) - 1
        own = self._starts[at] + offset - self._original_starts[at]
        return min(own, self._starts[at + 1]) if at + 1 < len(self._starts) else own

    def as_written(self, start: int, end: int) -> str:
        return self.original[self.to_original(start) : self.to_original(end - 1) + 1]

    def meaning_at(self, offset: int) -> Meaning:
        return meaning_at(self._blocks, self.to_original(offset))

    def block_at(self, offset: int) -> Block:
        return block_at(self._blocks, self.to_original(offset)) or Block(0, 0)

    def is_whole_cell(self, start: int, end: int) -> bool:
        block = self.block_at(start)
        edges = self.from_original(block.start), self.from_original(block.end)
        return block.kind == CELL and start <= edges[0] and edges[1] <= end

    def stands_free(self, start: int, end: int) -> bool:
        """Whether no word touches this stretch, as the 第 and 期 of 第2期 do."""
        block = self.block_at(start)
        after = self.to_original(end - 1) + 1 - block.start
        fields = block.meaning.fields
        at = bisect_left(fields, after, key=lambda field: field.end)
        closes = _CLOSES.match(self.text, end) or (at < len(fields) and fields[at].end == after)
        return bool(closes and _OPENS.match(self.text, start))

    def before(self, offset: int, count: int) -> str:
        return self.text[max(offset - count, 0) : offset]

    def is_spaced(self, offset: int) -> bool:
        """Whether a space stood before this character."""
        at = bisect_left(self._starts, offset)
        if not (0 < at < len(self._starts) and self._starts[at] == offset):
            return False
        return spacing_of(self.as_written(offset - 1, offset + 1)[1:-1]) == " "

    def to_original(self, offset: int) -> int:
        at = bisect_right(self._starts, offset) - 1
        return self._original_starts[at] + offset - self._starts[at]

    def _parts(self, gap: re.Match[str]) -> bool:
        """Whether it is a line end that parts two things. Only plain text has its lines wrapped."""
        block = _is_line_end(gap[0]) and block_at(self._blocks, gap.start())
        if not block:
            return False
        is_plain = block.kind != CELL and block.place.keys() <= {"line"}
        return not (is_plain and block.start <= gap.start() < block.end)


def _is_line_end(gap: str) -> bool:
    return not spacing_of(gap) and any(map(str.isspace, gap))


def _in_place_of(gap: re.Match[str], is_break: bool) -> str:
    spacing = spacing_of(gap[0])
    text, (start, end) = gap.string, gap.span()
    sides = f"{text[max(start - _SIDE, 0) : start]}\0{text[end : end + _SIDE]}"
    if spacing == BREAK:
        if CELL_END not in gap[0]:
            return "" if _SURELY_CUT.search(sides) else LINE_END
        return CELL_END + (LINE_END + CELL_END) * (LINE_END in gap[0])
    if not spacing:
        if _is_line_end(gap[0]) and _NEW_ITEM.search(sides):
            return LINE_END
        return LINE_END if is_break and not _CUT_FIGURE.search(sides) else ""
    is_wide = len(gap[0]) > 1 or gap[0] == "\u3000"
    if is_wide and not _BLANK_IN_A_FORM.search(sides):
        return "  "
    return " " if _APART.search(sides) and not _SPACED_OUT.search(sides) else ""
