"""The table that a user has begun: their columns, and the rows that they filled in."""

import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple

from ...core.meaning import Holds
from ...documents.tables.heading_words import find_holds, plain
from ..values.alone import value_of
from ..values.value import Value

_REMARK = re.compile(r"[(（][^()（）]*[)）]")
_COUNTER = re.compile(r"序号?|行号|#|no\.?", re.IGNORECASE)
# With a leading zero it is a code.
BARE_FIGURE = re.compile(r"-?(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]*)(?:\.[0-9]+)?")


class UserColumn(NamedTuple):
    #: The heading as it was typed. It is the column's key in a row, and its spans' label.
    name: str
    #: The unit of its bare figures, to be read as if it followed them: 万元, 万股, %.
    unit: str = ""

    @property
    def words(self) -> str:
        """What the model is asked for."""
        return "".join(_REMARK.sub("", self.name).split()) or self.name

    @property
    def counts_rows(self) -> bool:
        return bool(_COUNTER.fullmatch(plain(self.name)))

    @property
    def holds(self) -> Holds | None:
        """What its name says of its figures. Chinese puts the head last, as in 持股比例."""
        words = self.words
        said = find_holds(words[-2:], at_end=True) or find_holds(words, at_end=True)
        return said or ("quantity" if self.unit or words.endswith("数") else None)


class Answer(NamedTuple):
    """A cell that the user filled in."""

    #: As they see it.
    text: str
    #: In base units, or an ISO date.
    value: Value | None = None
    #: Where it stands in their table, such as C7.
    address: str = ""


def answer_of(text: str, column: UserColumn, address: str = "") -> Answer:
    text = text.strip()
    if not BARE_FIGURE.fullmatch(text):
        return Answer(text, value_of(text), address)
    in_unit = value_of(text + column.unit) if column.unit else None
    return Answer(text, in_unit or Value(Decimal(text.replace(",", ""))), address)


#: By column. An empty cell has no key.
Answers = Mapping[str, Answer]


class UserRow(NamedTuple):
    #: Its document's name, stem or path, as typed.
    document: str
    answers: Answers
    #: Its cells as they see them, with those that say "none" and without a merged figure's repeats.
    typed: Mapping[str, str] = MappingProxyType({})
    #: Its number in their table, and what is left of our note, in a result that they corrected.
    number: int = 0
    note: str = ""


class UserTable(NamedTuple):
    #: In their order, without the one that names the document.
    columns: Sequence[UserColumn]
    rows: Sequence[UserRow] = ()
    #: The heading of the column that names the document, and how many columns stand before it.
    document_column: str = ""
    document_position: int = 0


def is_answered(rows: Sequence[Answers], columns: Collection[str]) -> bool:
    """People fill in a column such as 备注 for every file, long before they come to `columns`."""
    return not rows or any(name in row for row in rows for name in columns)
