"""Word, PDF and Excel files as records, and the records of files that were not read."""

from pathlib import Path

from ....core.entities import Record
from ....core.messages import Message
from ....documents import read_document

#: The key that lists what was left out of a file. With no text, all of it was.
UNREAD = "unread"


def read(file: Path, name: str, shown_as: str) -> list[Record]:
    notes: list[Message] = []
    parts = read_document(file, notes, shown_as)
    records = [Record(text, [], {"file": name}, blocks=blocks) for text, blocks in parts]
    if not records:
        return [unread(name, *notes)]
    if notes:
        records[0].extra[UNREAD] = [*map(str, notes)]
    return records


def unread(name: str, *reasons: Message) -> Record:
    return Record("", [], {"file": name, UNREAD: [*map(str, reasons)]})


def reasons_of(record: Record) -> list[str]:
    """None where the key is the input's own."""
    reasons = record.extra.get(UNREAD)
    return list(map(str, reasons)) if isinstance(reasons, list) and "file" in record.extra else []
