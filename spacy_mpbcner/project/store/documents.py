"""The documents, and the passages that they were cut into."""

import json
import zlib
from collections.abc import Container, Iterator

from ...core.entities import Record
from ...core.partial import without_partial_keys
from ...documents.packing import packed_keys, unpacked
from .database import Database, transaction
from .passages import CONFIRMED, HIDDEN, NEW, UNREAD

_REPEATS = 2**32
_PRESENT = "origin IS NOT NULL"


def insert_document(
    db: Database, digest: bytes, origin: str | None, name: str, record: Record
) -> int:
    [(number,)] = db.execute(
        "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id",
        [digest, origin, name, _stored_keys(record), record.text],
    )
    return number


def insert_passage(db: Database, document: int, start: int, text: str, place: object) -> int:
    """Until a model picks, the checksum deals the passages out in no order, and repeats last."""
    checksum = _checksum(text)
    is_repeat = db.execute("SELECT 1 FROM passages WHERE checksum = ?", [checksum]).fetchone()
    turn = _REPEATS + _checksum(f"{document} {start}") if is_repeat else checksum
    [(number,)] = db.execute(
        "INSERT INTO passages (document, start, checksum, turn, state, place, text) "
        "VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
        [document, start, checksum, turn, NEW, json.dumps(place), text],
    )
    return number


def claim_document(
    db: Database, digest: bytes, origin: str, name: str, record: Record
) -> int | None:
    """Give a known document this origin, name and blocks. A retired one is offered again."""
    query = "SELECT id, origin IS NULL FROM documents WHERE digest = ?"
    number, is_back = db.execute(query, [digest]).fetchone() or (None, False)
    if number is not None:
        update = "UPDATE documents SET origin = ?, name = ?, extra = ? WHERE id = ?"
        db.execute(update, [origin, name, _stored_keys(record), number])
    if is_back:
        update = "UPDATE passages SET state = 'new' WHERE document = ? AND state = ?"
        db.execute(update, [number, HIDDEN])
    return number


def retire_documents(db: Database, origin: str, present: Container[int]) -> None:
    """Of the other documents of `origin`, only the confirmed passages stay in sight."""
    for (number,) in db.execute("SELECT id FROM documents WHERE origin = ?", [origin]).fetchall():
        if number not in present:
            with transaction(db):
                db.execute("UPDATE documents SET origin = NULL WHERE id = ?", [number])
                update = "UPDATE passages SET state = ? WHERE document = ? AND state != ?"
                db.execute(update, [HIDDEN, number, CONFIRMED])


def whole_documents(db: Database, *, unread: bool = False) -> Iterator[tuple[int, Record]]:
    """One at a time, with no query left open between them."""
    query = f"SELECT id FROM documents WHERE {UNREAD if unread else _PRESENT} ORDER BY id"
    for (number,) in db.execute(query).fetchall():
        [(text, extra)] = db.execute("SELECT text, extra FROM documents WHERE id = ?", [number])
        yield number, unpacked(Record(text, [], json.loads(extra)))


def count_characters(db: Database, *, unread: bool = False) -> float:
    query = f"SELECT total(length(text)) FROM documents WHERE {UNREAD if unread else _PRESENT}"
    return db.execute(query).fetchone()[0]


def homeless_examples(db: Database) -> list[tuple[int, str]]:
    """The confirmed passages that were imported, or whose document is gone, with their texts."""
    return db.execute(
        "SELECT p.id, p.text FROM documents d JOIN passages p ON d.id = document "
        "WHERE origin IS NULL AND +state = 'confirmed'"
    ).fetchall()


def confirmed_twins(db: Database, text: str) -> list[int]:
    return _twins(db, text, "state = 'confirmed'")


def unmarked_twins(db: Database, text: str) -> list[int]:
    return _twins(db, text, "state IN ('new', 'skipped') AND id NOT IN (SELECT passage FROM spans)")


def _twins(db: Database, text: str, test: str) -> list[int]:
    query = (
        "SELECT id FROM passages INDEXED BY passages_by_checksum WHERE checksum = ? AND text = ?"
    )
    return [number for (number,) in db.execute(f"{query} AND {test}", [_checksum(text), text])]


def _stored_keys(record: Record) -> str:
    return json.dumps(without_partial_keys(packed_keys(record)), default=str)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
