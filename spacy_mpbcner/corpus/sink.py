"""An output being written, and the count of what its format cannot hold."""

from collections.abc import Iterable, Iterator

from ..core.entities import Record
from .notes import Notes


class Sink:
    """`lang` chooses the tokenizer, for the formats that hold tokens."""

    def __init__(self, name: str, lang: str) -> None:
        self.lang = lang
        self.notes = Notes(name)
        self.count = 0

    def counting(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self.count += 1
            yield record

    def note(self, what: str, count: int = 1) -> None:
        self.notes.add(what, f"record {self.count}", count)

    def note_shadowed_keys(self, record: Record, *reserved: str) -> None:
        for key in reserved:
            self.note(
                f"values of {key!r} dropped, as the format needs that key", key in record.extra
            )
