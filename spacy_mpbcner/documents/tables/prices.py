"""A 单价 under a table's 万元 is often in 元. Quantity times price shows which."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from ...core.meaning import Unit
from .heading_words import FOR_EACH, read_figure
from .naming import NamedCell, NamedRow
from .surroundings import InForce

_FOR_EACH = re.compile(FOR_EACH)
_SIZES = {"千元": 10**3, "万元": 10**4, "百万元": 10**6, "亿元": 10**8}
_SCALED = re.compile("[百千万亿]")
_WIDEST = 60


def settle_prices(rows: Sequence[NamedRow], outer: InForce) -> None:
    """A column takes the one unit that its rows give."""
    prices: dict[int, list[NamedCell]] = defaultdict(list)
    shown: dict[int, set[Unit]] = defaultdict(set)
    for row in rows:
        for cell in row.cells[:_WIDEST]:
            is_open = cell.unit and not cell.unit.is_clear and cell.unit.source == outer.source
            if is_open and _FOR_EACH.search("".join(cell.headings)):
                prices[cell.column].append(cell)
                shown[cell.column].update(_units_that_fit(cell, row.cells[:_WIDEST], outer))
    for column, units in shown.items():
        for cell in prices[column] if len(units) == 1 else ():
            (cell.unit,) = units


def _size(cell: NamedCell) -> Decimal:
    figure = read_figure(cell.plain)
    return Decimal(cell.stored or figure[0]) if figure and not figure[1] else Decimal()


def _units_that_fit(price: NamedCell, cells: list[NamedCell], outer: InForce) -> Iterator[Unit]:
    counts = [
        _size(one)
        for one in cells
        if one.holds == "quantity" and not (one.unit and _SCALED.match(one.unit.words))
    ]
    amounts = [(_size(one), one.unit) for one in cells if one.holds == "money" and one.unit]
    for count, (amount, unit) in product(counts, amounts):
        if not (amount and unit.is_clear and price.unit):
            continue
        rounding = min(Decimal("0.5").scaleb(int(amount.as_tuple().exponent)), abs(amount) / 20)
        for words in ("元", price.unit.words):
            ratio = Decimal(_SIZES.get(words, 1)) / _SIZES.get(unit.words, 1)
            is_known = {words, unit.words} <= {"元", *_SIZES}
            if is_known and abs(count * _size(price) * ratio - amount) <= rounding:
                quote = outer.statement.quote if words == price.unit.words else "数量×单价=金额"
                yield Unit(words, outer.source, quote, price.unit.currency)
