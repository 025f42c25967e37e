"""An output being written, and the count of what its format cannot hold."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..core.entities import Record
from ..core.messages import Message, as_message
from ..core.partial import PARTIAL
from .notes import Notes


@dataclass(frozen=True)
class WriteOptions:
    """`lang` chooses the tokenizer, for the formats that hold tokens.

    `headers` is the language of a spreadsheet's own words. `has_values` says that the
    records come straight from a prediction, so that their values need not be read again.
    """

    format: str | None = None
    lang: str = "zh"
    doccano_offsets: str | None = None
    headers: str = "en"
    has_values: bool = False


class Sink:
    def __init__(self, name: str, options: WriteOptions) -> None:
        self.options = options
        self.notes = Notes(name)
        self.count = 0

    def counting(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self.count += 1
            yield record

    def note(self, what: Message | str, count: int = 1, /, **parameters: object) -> None:
        place = Message("corpus:record", number=self.count)
        self.notes.add(as_message(what, **parameters), place, count)

    def note_shadowed_keys(self, record: Record, *reserved: str) -> None:
        for key in set(reserved) & set(record.extra):
            self.note("corpus:key_shadowed", key=key)

    def note_scores(self, record: Record) -> None:
        self.note(
            "corpus:scores_dropped", sum(entity.score is not None for entity in record.entities)
        )

    def note_only_spans_kept(self, record: Record) -> None:
        self.note_scores(record)
        self.note("corpus:written_as_complete", record.extra.get(PARTIAL) is True)
        self.note("corpus:other_keys_dropped", bool(record.extra))

    def on_one_line(self, record: Record, *, also: str = "") -> str:
        """The text, with a space for each line break and each of `also`, so that offsets hold."""
        text, count = re.subn(f"[\r\n{also}]", " ", record.text)
        self.note("corpus:breaks_as_spaces", count)
        return text

    def plain_label(self, label: str, forbidden: str) -> str:
        plain = re.sub(forbidden, "_", label)
        self.note("corpus:label_rewritten", plain != label, label=label, plain=plain)
        return plain
