"""Compare the rows that were found with the right ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from unicodedata import normalize

from ...core.scoring import Tally
from ...core.spelling import narrow
from ..mentions import Mention
from ..values.value import Value
from .filled import Row
from .user_table import Answer, Answers

_TOLERANCE = Decimal("0.01")


def plain(text: str) -> str:
    return "".join(narrow(normalize("NFKC", text)).split())


def same_value(first: Value | None, second: Value | None) -> bool:
    if first is None or second is None or first.to != second.to:
        return False
    if isinstance(first.value, Decimal) and isinstance(second.value, Decimal):
        return abs(first.value - second.value) <= _TOLERANCE
    return first.value == second.value


def is_right(mention: Mention, answer: Answer, text: str) -> bool:
    """Where both have a value it decides, since 86 under 万元 is not 86."""
    if mention.value and answer.value:
        return same_value(mention.value, answer.value)
    return plain(answer.text) in (plain(mention.text_in(text)), plain(mention.name))


def paired(
    rows: Sequence[Row], answers: Sequence[Answers], text: str
) -> Iterator[tuple[Row, Answers, set[str]]]:
    """Each two rows and the columns that agree, best pair first. One left over goes with {}."""
    agreeing = {
        (ours, theirs): {
            name
            for name in row.keys() & right.keys()
            if is_right(row[name].mention, right[name], text)
        }
        for ours, row in enumerate(rows)
        for theirs, right in enumerate(answers)
    }
    rows_left, answers_left = dict(enumerate(rows)), dict(enumerate(answers))
    for (ours, theirs), columns in sorted(agreeing.items(), key=lambda one: -len(one[1])):
        if ours in rows_left and theirs in answers_left:
            yield rows_left.pop(ours), answers_left.pop(theirs), columns
    yield from ((row, {}, set()) for row in rows_left.values())
    yield from (({}, right, set()) for right in answers_left.values())


@dataclass
class RowScores:
    """Counts of cells by column, and of whole rows."""

    found: Counter[str] = field(default_factory=Counter)
    wanted: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    unflagged: Counter[str] = field(default_factory=Counter)
    unflagged_right: Counter[str] = field(default_factory=Counter)
    rows_found: int = 0
    rows_wanted: int = 0
    rows_right: int = 0

    def add(self, rows: Sequence[Row], answers: Sequence[Answers], text: str) -> None:
        """One document's."""
        for row, right, agreeing in paired(rows, answers, text):
            unflagged = {name for name, choice in row.items() if not choice.mention.checks}
            self.found.update(row.keys())
            self.wanted.update(right.keys())
            self.right.update(agreeing)
            self.unflagged.update(unflagged)
            self.unflagged_right.update(unflagged & agreeing)
            self.rows_found += bool(row)
            self.rows_wanted += bool(right)
            self.rows_right += len(row) == len(right) == len(agreeing) > 0

    def cells(self, column: str | None = None) -> Tally:
        return Tally(*(_count(one, column) for one in (self.wanted, self.found, self.right)))

    def whole_rows(self) -> Tally:
        return Tally(self.rows_wanted, self.rows_found, self.rows_right)

    def cell_f1(self, column: str | None = None) -> float:
        return self.cells(column).to_dict()["f1"]

    def row_f1(self) -> float:
        return self.whole_rows().to_dict()["f1"]

    def flagged_share(self, column: str | None = None) -> float:
        found = _count(self.found, column)
        return (found - _count(self.unflagged, column)) / max(found, 1)

    def unflagged_precision(self, column: str | None = None) -> float | None:
        """None where every cell is flagged."""
        unflagged = _count(self.unflagged, column)
        return _count(self.unflagged_right, column) / unflagged if unflagged else None


def _count(counts: Counter[str], column: str | None) -> int:
    return counts.total() if column is None else counts[column]
