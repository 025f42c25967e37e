"""What a block means in its document. `documents.tables.interpret` works it out.

Nothing here points outside its block, so a meaning stays true when a long text is cut.
"""

from typing import Literal, NamedTuple

#: A cell's part in its table. A `header` heads columns, and a `key` names a value in a form. A
#: `caption` is a title, a unit or a note that only stands in the grid. A `total` adds up other
#: cells, and a `part` is already counted in another, as a row of 其中 is.
Role = Literal["header", "key", "caption", "data", "total", "part"]
#: What the words over a figure say that it is. A `label` is a serial number, a code or a year.
Holds = Literal["money", "date", "quantity", "ratio", "label"]
UnitSource = Literal["key", "heading", "row", "column", "caption", "note", "document"]
#: What a cell's text does not tell of its figure. One in `red` may be a reversal (红字冲销), and a
#: total shows that a `reversal` is taken away, as it does of a row of 减：. With no such total,
#: that row is a `deduction`. Digits that `run together` may be of two columns.
Caveat = Literal["red", "reversal", "deduction", "run together"]


class Unit(NamedTuple):
    """The unit of a figure that has none of its own."""

    #: To be read as if it followed the figure: 万元, 万美元, 万, %, 平方米, 万股.
    words: str
    #: The kind of place that gave it, and what stands there, such as 单位：万元.
    source: UnitSource
    quote: str
    #: A currency that is named apart from the unit, as in 币种：港币.
    currency: str = ""
    #: False if it may not be meant for this figure, or if two places disagree.
    is_clear: bool = True


class Field(NamedTuple):
    """The value in `key：value`. The offsets count from the start of its block."""

    start: int
    end: int
    key: str
    holds: Holds | None = None
    unit: Unit | None = None


class Meaning(NamedTuple):
    #: None outside tables.
    role: Role | None = None
    #: The titles of the sections that the block is in, and of a cell's column, outermost first.
    section: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    row_name: str = ""
    key: str = ""
    holds: Holds | None = None
    unit: Unit | None = None
    fields: tuple[Field, ...] = ()
    #: Whether a total is the sum of its parts. None if that cannot be told. Any other cell has
    #: False if it is unclear whether another counts it already.
    adds_up: bool | None = None
    caveat: Caveat | None = None
