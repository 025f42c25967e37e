"""Which line that states a unit is in force at each point of a document."""

import re
from typing import NamedTuple

from ...core.meaning import UnitSource
from .statements import Stated, Statement

#: So many lines may stand between a statement and its table.
_REACH = 3
_GOES_ON = re.compile(
    r"(?:[(（]?(?:[续續]\s?[上前]?(?:[表页頁][\s\d.()（）—-]{0,8}|[表页頁].)?|[接承][上前][表页頁])[)）:：]?"
    r"|.{0,30}[(（][续續].{0,2}[)）])$"
)


class InForce(NamedTuple):
    statement: Statement
    source: UnitSource
    is_clear: bool


def says_continued(line: str) -> bool:
    return bool(_GOES_ON.match(line))


class Surroundings:
    def __init__(self) -> None:
        self._latest: Statement | None = None
        self._standing: Statement | None = None
        self._distance = 0
        self._is_taken = False

    def state(self, statement: Statement) -> None:
        if self._latest and not (self._is_taken or self._distance):
            statement = _joined(self._latest, statement)
        elif self._standing and not statement.is_standing:
            statement = _with_currency(statement, self._standing)
        self._latest, self._distance, self._is_taken = statement, 0, False
        if statement.is_standing:
            self._standing = statement

    def pass_line(self) -> None:
        """After a table, any line ends the reach of that table's statement."""
        self._distance += _REACH + 1 if self._is_taken else 1

    def end_table(self) -> None:
        if self._is_taken:
            self.pass_line()

    def in_force(self) -> InForce | None:
        if self._latest and self._distance <= _REACH:
            return InForce(self._latest, "caption", True)
        if self._standing:
            return InForce(self._standing, "document", True)
        # A figure that may be in 元 is no worse off than one with no unit at all.
        if self._latest and any(
            one.words != "元" or one.currency not in ("", "人民币") for one in self._latest.units
        ):
            return InForce(self._latest, "document", False)
        return None

    def take(self) -> InForce | None:
        """For a table's figures."""
        self._is_taken = True
        return self.in_force()


def _with_currency(statement: Statement, other: Statement) -> Statement:
    own, named = statement.unit_for("money"), other.unit_for("money")
    if not (own and named and named.currency) or own.currency:
        return statement
    units = (
        one._replace(currency=named.currency) if one == own else one for one in statement.units
    )
    return statement._replace(units=tuple(units))


def _joined(first: Statement, second: Statement) -> Statement:
    """单位：万元 and 币种：港币 may stand on two lines, in either order."""
    for sized, named in ((first, second), (second, first)):
        if named.units == (Stated("", named.units[0].currency),):
            return _with_currency(sized, named)._replace(quote=f"{first.quote} {second.quote}")
    return second
