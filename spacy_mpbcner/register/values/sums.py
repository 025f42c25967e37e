"""One written sum, with all that belongs to it: its sign, currency, unit and qualifier."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from ...core.unit_words import CURRENCIES, CURRENCY, UNITS, any_of
from ...documents.tables.heading_words import YEAR
from .amounts import ABOUT, FOREIGN, OR_SO, read_amount
from .flat_text import CELL_END, LINE_END, FlatText
from .numerals import DIGIT, NUMERALS
from .signs import MARK, MINUS, PLUS, UNCLEAR, sign_of_brackets, sign_of_mark
from .value import LONGEST, RANGE_MARK, UNCLEAR_FIGURE, UNCLEAR_SIGN, UNCLEAR_UNIT, Value

CAPITALS = "壹贰貳叁參叄肆伍陆陸柒捌玖拾佰仟"
_SCALE = "[十百千万亿拾佰仟]"
_YUAN = "(?:[元圆]|块钱)"
_MEASURE = rf"(?:{any_of(*UNITS)})(?![a-z])"
_PER = (
    rf"(?:/(?:{_MEASURE}|小时|季度|[年月日天周]|[^\W\d](?!\w))(?:[/·](?:{_MEASURE}|[年月日天]))?)"
)
# It takes in what makes a number unreadable, so that no part of one passes for the whole.
_DIGITS = r"""(?: \d\ \d(?!\d) | \d{1,3}(?:\ \d{3}(?!\d)){1,6} | \.?\d+ )
    (?: (?:\.(?!(?:19|20)\d\d年)|[,·点。'/×Xx^]|\*+|[OoIl]{1,3}|[Ee][-+]?)\d+ | [⁰¹²³⁴-⁹]+ )*+"""
_IN_DIGITS = rf"""{_DIGITS} (?: {_SCALE}{{1,2}}余?零?
    (?:{_DIGITS}|[一二两三四五六七八九])(?={_SCALE}|{_YUAN}|{CURRENCY}|(?![\w%])) )* {_SCALE}*"""
# Between capitals, any other character is a slip, as in 壹佰参拾万.
_SLIP = rf"(?<=[{CAPITALS}万亿])(?![元圆角分至到和与及或即口])[^\W\d](?=[{CAPITALS}])"
_IN_NUMERALS = rf"""(?:[数几廿卅]|[一二两三四五六七八]、(?=[二两三四五六七八九][十百千万]))?
    [{NUMERALS}](?:[几{NUMERALS}]|数(?=[十百千万亿])|{_SLIP})*+ (?:点[{NUMERALS}]+)?
    (?:(?<={_SCALE}){_IN_DIGITS}(?={_YUAN}|{CURRENCY}))?"""
_CHANGE = rf"""(?: 零?{DIGIT}[角毛](?:零?{DIGIT}分|{DIGIT}(?!\w))?
    | (?:零{DIGIT}|[{CAPITALS}]|{DIGIT}(?=分(?:钱|整|(?!\w)))|(?<![千万亿]元){DIGIT})分(?![钟之])
    | {DIGIT}(?![\w%]|[.,:)、]) )"""
# As in （万元）, （单位：人民币万元） and （港币，下同）.
UNIT_WORDS = rf"""(?:(?:单位|币种):?|[以按])? (?P<before>{CURRENCY})?[/,;:]?
    (?P<scale>{_SCALE}{{0,2}}) (?P<unit>{_YUAN}|{_MEASURE})? [/,;]?(?P<after>{CURRENCY})?
    (?P<per>{_PER})? (?:计[价算]?|结算)? (?:[,;][^()\d]{{1,6}})?"""
_IN_BRACKETS = re.compile(rf"[(\[](?=[\w%]){UNIT_WORDS}[)\]]", re.VERBOSE)
_KEY = re.compile(
    rf"""(?:[(\[](?:[^()\d]{{1,6}}[,;])??|/|(?=单位:|币种:|[万亿]元:)){UNIT_WORDS}
    (?:[)\]](?:\([^()\d]{{1,6}}\))?[:为是]?|:)\ *\Z""",
    re.VERBOSE,
)
_KEY_REACH = 30
#: All that seems to belong to one sum, also where `read_amount` will refuse it.
WRITTEN_SUM = re.compile(
    rf"""(?P<about>(?:{ABOUT})[为是]?:?)? (?P<mark>{MARK})?
    (?:(?P<named>{CURRENCY})(?:\(?[大小]写\)?|[共合总]计?|[金总]额)?[:为计\ ]?)?
    (?P<about2>{ABOUT})? (?:(?P<symbol>[$¥]):?)? (?P<mark2>{MARK})?
    (?: \((?P<loss>\d[\d,.]*)\) (?:(?={_SCALE}|{_YUAN}|{CURRENCY}|%)|(?(symbol)|(?!)))
        (?P<scale>{_SCALE}*)
      | (?P<figure>(?:[{NUMERALS}]{{1,4}}分之)?(?:{_IN_DIGITS}|{_IN_NUMERALS})) )
    (?P<more>[余多来几](?:[千万亿]+|(?={_YUAN}|{CURRENCY}|{_MEASURE}|\(|的|(?!\w))))?
    (?: \ ?(?P<named2>{CURRENCY})(?:(?<=元)|(?!\ ?\d))(?:(?<=币){_YUAN})?
      | (?P<yuan>{_YUAN}{_CHANGE}?|(?<={DIGIT})(?:角(?:{DIGIT}分)?|(?<=[{CAPITALS}])分))钱?
        (?:整|正(?!\w))? (?:/?(?P<named3>{CURRENCY})(?![\d{NUMERALS}]))?
      | (?P<other>个多?[月万亿]|块{DIGIT}|\ ?(?i:[mb]illion|thousand|bn)|[kKMBwW](?![A-Za-z]))
      | \ ?(?P<measure>{_MEASURE}) )?
    (?P<per>{_PER})?""",
    re.VERBOSE,
)
_OR_SO = re.compile(rf"(?![余多][^\W的]){OR_SO}|\(大?约\)|不到(?!\w)")
_UNKNOWN_CURRENCY = re.compile(
    r"""\(?(?: [^\W\d的]{1,4}(?<![货硬纸金本民])币(?!种)
    | [^\W\d的]{0,4}(?:法郎|比索|卢比|马克|克朗|里拉|第纳尔|迪拉姆|兰特|先令|[雷里]亚尔|坚戈) )""",
    re.VERBOSE,
)
# As in 美元存款20万元, which may be in either. After 折合, it is in yuan.
_FOREIGN_NEARBY = re.compile(rf"(?:{FOREIGN})[^\d,;。、\n折兑换]{{1,6}}\Z")
_FOREIGN_AFTER = re.compile(rf"的(?:{FOREIGN})")
_FOREIGN_REACH = 12
# As in 50（万）美元.
_REST_OF_UNIT = re.compile(rf"(?<=[千万亿]\))(?:{_YUAN}|{CURRENCY})")
_CHANGES_BY = re.compile(r"[增减升降提调][^为是]?了?\Z")
# As some ledgers have it.
_SIGN_AFTER = re.compile(r"[-−](?![^\t\n])|\((?:负数?|亏损?)\)")
UNREADABLE = "?"


@dataclass(frozen=True)
class Sum:
    """The offsets are a `FlatText`'s. `core` holds the number. A range has a `high` end."""

    start: int
    end: int
    core: tuple[int, int]
    figure: str
    unit: str = ""
    per: str = ""
    symbol: str = ""
    currencies: frozenset[str] = frozenset()
    sign: str = PLUS
    qualifier: str = ""
    is_bracketed: bool = False
    #: The words before it that gave its unit.
    key: re.Match[str] | None = None
    high: "Sum | None" = None
    #: What stands in the place that gave its unit, and the unit's words if it has none itself.
    unit_from: str = ""
    unit_words: str = ""
    has_unclear_unit: bool = False
    #: Whether its heading shows that bare digits are no year or code.
    is_quantity: bool = False

    @property
    def is_money(self) -> bool:
        return bool(self.currencies or self.symbol or re.match(f"{_YUAN}|[角分]", self.unit))

    @property
    def is_bare(self) -> bool:
        """Whether it is digits, with no word of its scale or unit."""
        return not self.unit and self.figure[-1].isdigit()

    @property
    def is_in_capitals(self) -> bool:
        return any(digit in self.figure for digit in CAPITALS)

    @cached_property
    def size(self) -> Value | None:
        """The value, as if a sign that is unclear were none."""
        written = "至".join(one._in_one_spelling() for one in (self, self.high) if one)
        if len(written) > LONGEST:
            return None
        return read_amount(written, is_quantity=self.is_quantity)

    @property
    def doubt(self) -> str | None:
        ends = [one for one in (self, self.high) if one]
        if self.size is None:
            is_sum = self.is_quantity or any(
                one.is_money or re.search(".[万亿]", one.figure + one.unit) for one in ends
            )
            return UNCLEAR_FIGURE if is_sum else None
        if self.has_unclear_unit:
            return UNCLEAR_UNIT
        return UNCLEAR_SIGN if any(one.sign == UNCLEAR for one in ends) else None

    def _in_one_spelling(self) -> str:
        before = "约" * bool(self.qualifier) + MINUS * (self.sign == MINUS)
        # Or a sign would make a quantity of a code.
        may_be_code = self.is_bare and not (self.is_money or self.is_quantity)
        if may_be_code and self.is_bracketed and self.figure.isdigit():
            before = ""
        return before + "".join([*self.currencies, self.symbol, self.figure, self.unit, self.per])


def read_sum(flat: FlatText, match: re.Match[str], floor: int) -> Sum:
    """`match` is one of WRITTEN_SUM. What stands before `floor` belongs to something else."""
    figure = match["figure"] or match["loss"] + match["scale"]
    named = match.group("named", "named2", "named3")
    unit = match["yuan"] or match["measure"] or match["other"] or "元" * bool(match["named2"])
    one = Sum(
        *match.span(),
        core=match.span("figure" if match["figure"] else "loss"),
        figure=figure + (match["more"] or ""),
        unit=unit,
        per=match["per"] or "",
        symbol=match["symbol"] or "",
        currencies=frozenset(CURRENCIES[word] for word in named if word),
        qualifier=match["about"] or match["about2"] or "",
    )
    if (words := _IN_BRACKETS.match(flat.masked, one.end)) and _says_unit(words):
        one = replace(with_unit(one, words), end=words.end())
        if rest := _REST_OF_UNIT.match(flat.masked, one.end):
            one = replace(one, unit=one.unit or rest[0], end=rest.end())
    if or_so := _OR_SO.match(flat.masked, one.end):
        one = replace(one, end=or_so.end(), qualifier=or_so[0])
    one = _with_key(flat, _with_sign(flat, one, match), floor)
    if not one.currencies and _has_unclear_currency(flat, one, floor):
        return replace(one, currencies=frozenset([UNREADABLE]))
    return replace(one, figure=UNREADABLE + one.figure) if _may_be_two(flat, one) else one


def join_range(flat: FlatText, low: Sum, high: Sum) -> Sum | None:
    """The two as one range, where they are one. It may be one that cannot be read."""
    gap, bounds = flat.text[low.end : high.start], low.qualifier[:2] + high.qualifier[:2]
    if low.high or low.is_bracketed or high.is_bracketed or low.per not in ("", high.per):
        return None
    # 增加100万元至300万元 gives a change and its result.
    if gap and low.is_money and _CHANGES_BY.search(flat.before(low.start, 3)):
        return None
    if gap in ("", ",", ";") and bounds in ("以上以下", "以上以内"):
        low, high = replace(low, qualifier=""), replace(high, qualifier="")
    elif not gap and re.match(RANGE_MARK, flat.text[high.start]):
        high = replace(high, sign=PLUS)
    elif not re.fullmatch(RANGE_MARK, gap):
        return None
    if low.key:
        high = with_unit(high, low.key)
    named = low.currencies or high.currencies
    high = replace(high, currencies=high.currencies or named)
    both = replace(low, end=high.end, core=(low.core[0], high.core[1]), currencies=named, high=high)
    # In 项目一-500万元 and 2021-860万元, the dash may as well be a sign or a colon.
    is_year = low.is_bare and YEAR.fullmatch(low.figure) and "万" in high.figure
    if is_year or low.figure[0].isdigit() != high.figure[0].isdigit():
        both = replace(both, figure=UNREADABLE)
    stands_alone = low.unit or low.symbol or re.search(".[万亿]", low.figure)
    return both if both.size or not stands_alone else None


def _says_unit(words: re.Match[str]) -> bool:
    return any(words.group("before", "scale", "unit", "after"))


def with_unit(one: Sum, words: re.Match[str]) -> Sum:
    """What a sum says of itself beats what is said beside it."""
    named = frozenset(CURRENCIES[word] for word in words.group("before", "after") if word)
    unit = words["unit"] or "元" * bool(named)
    if one.is_money and unit in UNITS:
        return one
    if one.is_bare:
        one = replace(one, figure=one.figure + words["scale"])
    if not one.unit:
        one = replace(one, unit=unit)
    if one.is_money:
        one = replace(one, currencies=one.currencies or named)
    return replace(one, per=one.per or words["per"] or "")


def _with_key(flat: FlatText, one: Sum, floor: int) -> Sum:
    """As in 金额（万元）：259.07, also in the middle of a sentence."""
    key = _KEY.search(flat.masked, max(one.start - _KEY_REACH, floor), one.start)
    if not (key and _says_unit(key)):
        return one
    is_count = re.match(r"[^\W的至到]|[.)、]\D", flat.text[one.end : one.end + 2])
    if is_count and one.is_bare and one.figure.isdigit():  # Or it numbers an item.
        return one
    keyed = with_unit(one, key)
    if keyed == one:
        return one
    quote = flat.meaning_at(one.core[0]).key or flat.as_written(*key.span()).rstrip(":： ")
    words = key["scale"] + (key["unit"] or key["before"] or key["after"] or "")
    return replace(keyed, key=key, unit_from=quote, unit_words=words * one.is_bare)


def _with_sign(flat: FlatText, one: Sum, match: re.Match[str]) -> Sum:
    marks = [match.span(group) for group in ("mark", "mark2") if match[group]]
    if marks:
        sign = sign_of_mark(flat, marks[0], one.end) if len(marks) == 1 else UNCLEAR
        return replace(one, sign=sign)
    if match["loss"]:
        # A form's blank is in brackets too, as in 人民币（ 500 ）元.
        is_plain = match["loss"].isdigit() and not one.symbol
        is_blank = is_plain or match["named"] or flat.is_spaced(one.core[0])
        return replace(one, sign=UNCLEAR if is_blank else MINUS, is_bracketed=True)
    if after := _SIGN_AFTER.match(flat.text, one.end):
        return replace(one, end=after.end(), sign=UNCLEAR)
    around = flat.text[one.start - 1 : one.start] + flat.text[one.end : one.end + 1]
    if around == "〈〉" or (one.qualifier == "<" and around.endswith(">")):
        return replace(one, sign=UNCLEAR)
    if around != "()":
        return one
    start, end, sign = one.start - 1, one.end + 1, PLUS
    if one.figure[0].isdigit() and not one.qualifier:
        is_money = one.is_money or not one.unit
        sign = sign_of_brackets(flat, start, end, is_money=is_money)
    return replace(one, start=start, end=end, sign=sign, is_bracketed=True)


def _may_be_two(flat: FlatText, one: Sum) -> bool:
    """Where spaces part columns, 1 500万元 may be a row's number and its sum."""
    if " " not in one.figure or one.start != one.core[0]:
        return False
    before = flat.as_written(one.start - 1, one.start + 1)[:-1] if one.start else LINE_END
    return before[-1].isspace() and before[-1] != CELL_END


def _has_unclear_currency(flat: FlatText, one: Sum, floor: int) -> bool:
    """As in 缅甸币50万元, R$500 and 50万元的港币, which may be no yuan and no US dollars."""
    if not one.is_money and (one.unit or not one.figure.endswith(("万", "亿"))):
        return False
    after = _UNKNOWN_CURRENCY.match(flat.text, one.end)
    if after and not re.search(f"[折合兑换为]|{CURRENCY}", after[0]):
        return True
    if one.symbol:
        return re.fullmatch("[A-Z]", flat.before(one.start, 1)) is not None
    return bool(
        re.fullmatch(r"[^货硬纸金本民]币", flat.before(one.start, 2))
        or _FOREIGN_NEARBY.search(flat.text, max(one.start - _FOREIGN_REACH, floor), one.start)
        or _FOREIGN_AFTER.match(flat.text, one.end)
    )
