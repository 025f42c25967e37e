"""Word, PDF and Excel files as records, and the records of files that were not read."""

from collections.abc import Sequence
from pathlib import Path

from ....core.entities import Record
from ....core.messages import Message
from ....documents import read_document

#: The key that lists what was left out of a file. With no text, all of it was.
UNREAD = "unread"
#: The same as codes and parameters, to be worded in the language of whoever sees them.
UNREAD_MESSAGES = "unread_messages"


def read(file: Path, name: str, shown_as: str) -> list[Record]:
    notes: list[Message] = []
    parts = read_document(file, notes, shown_as)
    records = [Record(text, [], {"file": name}, blocks=blocks) for text, blocks in parts]
    if not records:
        return [unread(name, *notes)]
    if notes:
        records[0].extra |= _unread_keys(notes)
    return records


def unread(name: str, *reasons: Message) -> Record:
    return Record("", [], {"file": name, **_unread_keys(reasons)})


def reasons_of(record: Record) -> list[Message]:
    """There are none where the key is the input's own."""
    sentences, messages = (record.extra.get(key) for key in (UNREAD, UNREAD_MESSAGES))
    if not (isinstance(sentences, list) and "file" in record.extra):
        return []
    return [*map(Message.from_json, messages if isinstance(messages, list) else sentences)]


def _unread_keys(reasons: Sequence[Message]) -> dict[str, object]:
    return {UNREAD: [*map(str, reasons)], UNREAD_MESSAGES: [one.to_json() for one in reasons]}
