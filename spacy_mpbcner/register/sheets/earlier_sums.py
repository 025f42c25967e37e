"""Sums that an earlier document states too, as a copy of a file or a correction does."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from ...core.spelling import fold
from .entries import Entry

STATED_EARLIER = "in an earlier document"
#: Among thousands of sums, those with fewer digits are often equal by chance.
_TELLING_DIGITS = 5


class EarlierSums:
    """It is asked about each document's sums in turn."""

    def __init__(self) -> None:
        self._first_documents: dict[int, Hashable] = {}

    def has(self, document: Hashable, kind: Hashable, size: Decimal, subject: Hashable) -> bool:
        """A round sum is the same one only if its `subject` is too."""
        is_telling = len(size.normalize().as_tuple().digits) >= _TELLING_DIGITS
        key = hash((kind, size, None if is_telling else subject))
        return self._first_documents.setdefault(key, document) != document and size != 0


def doubting_earlier_sums(entries: Iterable[Entry]) -> Iterator[Entry]:
    """A sum's subject is its row, the last name before it and any date between them."""
    earlier = EarlierSums()
    for number, entry in enumerate(entries):
        mentions, name, day = [], entry.record.text, None
        for one in entry.mentions:
            if not (one.value or one.is_amount):
                name, day = fold(one.name), None
            elif not one.is_amount:
                day = one.value
            elif one.value and one.value.is_money and not one.role:
                kind, size = (one.entity.label, one.value[1:3]), Decimal(one.value.value)
                if earlier.has(number, kind, size, (one.row, name, day)):
                    one = replace(one, checks=(*one.checks, STATED_EARLIER))
            mentions.append(one)
        yield entry._replace(mentions=mentions)
