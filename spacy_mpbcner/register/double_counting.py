"""Money that counts twice: a total beside its parts, a sum that is stated again, a balance.

Only marked sums are held against each other, as only they are added up, and mostly by label.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, groupby, takewhile

from ..core.blocks import CELL, Block, block_at
from ..documents.tables.heading_words import names_balance
from .mentions import BALANCE, MAY_COUNT_TWICE, PARTS_DIFFER, RATE, Mention
from .values.figures import Figures

# Each of these is tried on the words between a sum and the one before it.
_OF_WHICH = re.compile(
    r"(?:其中[^。）)]*|(?<![不未包])(?:包?含(?![量义])|包括)[^。，,；;）)\n]*)\Z"
)
_IN_A_LIST = re.compile(r"其中\s*[：:]|[（(]")
# In 建成项目3个，其中一个…, the word may be of the things counted.
_AFTER_A_COUNT = re.compile(r"[\d两三四五六七八九十]\s*[个家项户人名笔件起宗台套]\W*其中")
_LIST_ENDS = re.compile(r"(?:。|\n)(?!\s*[（(]?\d+[.、．）)]|\n)|^[^（(]*[）)]|另|此外")
_AND = re.compile(r"(?:[（(][^（()）]*[）)])?\s*(?:[、和及与]|以及)")
_IN_ALL = re.compile(r"(?:[合总小累]计|共|总[^\W\d]{0,2}[额价资款])[^。，,；;]{0,20}\Z")
_SUMS_UP = re.compile(
    r"[^。\n]{0,12}?[，,；;]\s*(?:以上|上述)?(?:.[项笔者])?[合共总]计[^。，,；;]{0,8}"
)
_PAYS = re.compile("[付收退还還缴繳]|结清|转[入出]")  # 支付合同余额 is a payment.
_RUNNING = re.compile("累计(?!折旧|摊销)")
# Not the 余额 of a price, which is still to be paid.
_SAYS_BALANCE = re.compile(
    r"(?:[账帐賬]户|[存贷貸借]款|[期年月][初末底])(?:[余餘][额額]|[结結][余餘存])"
    r"(?:[（(][^（()）]*[）)])?[\s为是约：:]*(?:人民币)?\Z"
)
#: In characters: the words before a sum that name it, and the gap between two paragraphs.
_LEAD, _NEXT_BLOCK = 16, 4
_SENTENCE_END = re.compile(r"[。\n]")
#: In characters between two sums that belong together, and in sums that make a total.
_FARTHEST, _MOST_PARTS = 200, 30
#: How many sums back the whole may stand, as in 收入100万元，增加5万元，其中….
_WHOLE_REACH = 3


@dataclass
class _StatedSums:
    at: int  # Among the mentions.
    mention: Mention
    size: Decimal
    block: Block
    lead: str = ""

    def mark(self, role: str = "", check: str = "") -> None:
        checks = (*self.mention.checks, check) if check else self.mention.checks
        role = self.mention.role or role
        self.mention = replace(self.mention, role=role, checks=tuple(dict.fromkeys(checks)))

    @property
    def is_in_a_column(self) -> bool:
        return bool(self.block.meaning.headings) and self.block.meaning.holds == "money"

    @cached_property
    def last_digit(self) -> Decimal:
        return Decimal(1).scaleb(int(self.size.normalize().as_tuple().exponent))

    @property
    def is_round(self) -> bool:
        """Such sums are often equal, or add up, by chance."""
        return len(self.size.normalize().as_tuple().digits) < 3


def mark_double_counts(figures: Figures, mentions: Sequence[Mention]) -> list[Mention]:
    """The same mentions, with a role where the words give one, and else a reason to check."""
    kinds: dict[tuple[str, str], list[_StatedSums]] = defaultdict(list)
    for at, one in sorted(enumerate(mentions), key=lambda pair: pair[1].entity.start):
        if one.role == RATE:
            continue
        if one.value and one.value.is_money and one.value.to is None and one.value.value:
            block = block_at(figures.blocks, one.entity.start) or Block(0, 0)
            stated = _StatedSums(at, one, Decimal(one.value.value), block)
            kinds[one.entity.label, str(one.value.unit)].append(stated)
    _mark_balances(figures.text, sorted(chain(*kinds.values()), key=lambda one: one.block.start))
    marked = [*mentions]
    for sums in kinds.values():
        for near in _neighbours(figures.text, sums):
            _mark_parts(near)
            _mark_totals([one for one in near if not (one.mention.role or len(near) == 1)])
        _mark_sums_of_columns(sums)
        _mark_repeats(figures.text, sums)
        for stated in sums:
            marked[stated.at] = stated.mention
    return marked


def _mark_balances(text: str, sums: list[_StatedSums]) -> None:
    """What an account holds is not added to the sums that move it, under whatever label.

    Those stand in its table, or in its paragraph or the next. A list of balances alone is added.
    """
    groups: dict[int, list[_StatedSums]] = defaultdict(list)  # A table's number, or less for prose.
    prose, end = -1, 0
    for one in sums:
        if not one.block.table:
            prose -= one.block.start - end > _NEXT_BLOCK
            end = one.block.end
        groups[one.block.table or prose].append(one)
    for group in groups.values():
        counted = [one for one in group if not one.mention.role]
        balances = [one for one in counted if _is_balance(text, one)]
        for one in balances if len(balances) < len(counted) else ():
            one.mark(BALANCE)


def _is_balance(text: str, one: _StatedSums) -> bool:
    mention, start = one.mention, one.mention.entity.start
    if not one.is_in_a_column and _SAYS_BALANCE.search(text, max(start - _LEAD, 0), start):
        return True
    headings = mention.heading.split(" / ")
    if any(names_balance(own) or _RUNNING.search(own) for own in headings):
        return True
    return names_balance(mention.row) and not _PAYS.search(mention.row)


def _neighbours(text: str, sums: list[_StatedSums]) -> Iterator[list[_StatedSums]]:
    """The sums of one cell, or of paragraphs that follow each other."""
    near: list[_StatedSums] = []
    for one in sums:
        start, end = near[-1].mention.entity.end if near else 0, one.mention.entity.start
        if near:
            in_prose = CELL not in (one.block.kind, near[-1].block.kind)
            if end - start > _FARTHEST or not (in_prose or one.block is near[-1].block):
                yield near
                near = []
        one.lead = text[start if near else max(one.block.start, end - _FARTHEST) : end]
        near.append(one)
    yield near


def _count_parts(whole: _StatedSums, others: Sequence[_StatedSums]) -> int:
    """How many of the first add up to it, or 0. Each may be rounded in its last digit."""
    size, step = Decimal(), whole.last_digit
    for count, one in enumerate(others, 1):
        size, step = size + one.size, min(step, one.last_digit)
        if count > 1 and abs(whole.size - size) <= step * (abs(whole.size) >= 1000 * step):
            return count
    return 0


def _mark_parts(sums: list[_StatedSums]) -> None:
    """From the last, so that the parts of a part are out of the way."""
    for at in range(len(sums) - 1, 0, -1):
        if not _OF_WHICH.search(sums[at].lead):
            continue
        first, *rest = sums[at : at + _MOST_PARTS]
        rest = [one for one in rest if not one.mention.role]
        wholes = sums[max(at - _WHOLE_REACH, 0) : at]
        if count := max(_count_parts(whole, [first, *rest]) for whole in wholes):
            for one in [first, *rest][:count]:
                one.mark("part")
        elif (room := max(abs(whole.size) for whole in wholes) - abs(first.size)) >= 0:
            if _AFTER_A_COUNT.search(first.lead):
                first.mark(check=MAY_COUNT_TWICE)
                continue
            first.mark("part")
            is_listed = bool(_IN_A_LIST.search(first.lead.rpartition("）")[2]))
            for one in takewhile(lambda one: not _LIST_ENDS.search(one.lead), rest):
                if (room := room - abs(one.size)) < 0:
                    break
                if is_listed or _AND.match(one.lead):
                    one.mark("part")
                else:
                    one.mark(check=MAY_COUNT_TWICE)


def _mark_totals(sums: list[_StatedSums]) -> None:
    counted: list[_StatedSums] = []
    for at, one in enumerate(sums):
        before, after = counted[: -_MOST_PARTS - 1 : -1], sums[at + 1 : at + 1 + _MOST_PARTS]
        is_said = _IN_ALL.search(one.lead)
        adds_up = (is_said or not one.is_round) and (
            _count_parts(one, before) or _count_parts(one, after)
        )
        if adds_up and is_said:
            one.mark("total")
        elif len(before) > 1 and _SUMS_UP.fullmatch(one.lead) and "。" not in before[0].lead:
            one.mark("total", PARTS_DIFFER)
        elif adds_up:
            one.mark(check=MAY_COUNT_TWICE)
        else:
            counted.append(one)


def _mark_sums_of_columns(sums: list[_StatedSums]) -> None:
    """As 报销总额 at the foot of a form is, or a contract's price above its list of goods."""
    columns: dict[tuple[int, tuple[str, ...]], list[Decimal]] = defaultdict(list)
    for one in sums:
        if one.is_in_a_column and not one.mention.role:
            columns[one.block.table, one.block.meaning.headings].append(one.size)
    totals = {sum(sizes) for sizes in columns.values() if len(sizes) > 1}
    for one in sums:
        if one.size in totals and not (one.is_in_a_column or one.mention.role):
            if _IN_ALL.search(one.lead) or _IN_ALL.search(one.mention.heading):
                one.mark("total")
            elif not one.is_round:
                one.mark(check=MAY_COUNT_TWICE)
    # A paragraph may split the same money in another way, as into a price and its tax.
    others = (one for one in sums if not (one.is_in_a_column or one.mention.role))
    for split in ([*own] for _, own in groupby(others, lambda one: one.block.start)):
        if len(split) > 1 and sum(one.size for one in split) in totals:
            for one in split:
                one.mark(check=MAY_COUNT_TWICE)


def _mark_repeats(text: str, sums: list[_StatedSums]) -> None:
    """A column may hold one sum many times, and a sentence a round one. Others may quote it."""
    in_columns = {one.size for one in sums if one.is_in_a_column}
    ends: dict[Decimal, int] = {}
    for one in (one for one in sums if not one.is_in_a_column):
        start, end = one.mention.entity[:2]
        is_repeat = one.size in ends and (
            not one.is_round or _SENTENCE_END.search(text, ends[one.size], start)
        )
        if not one.mention.role and (is_repeat or one.size in in_columns):
            one.mark(check=MAY_COUNT_TWICE)
        ends[one.size] = end
