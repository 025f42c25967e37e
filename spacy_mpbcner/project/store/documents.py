"""The documents, and the passages that they were cut into."""

import json
import zlib
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from ...core.entities import Record
from ...core.partial import without_partial_keys
from ...documents.packing import packed_keys, unpacked
from .database import Database, ProjectRefusal, transaction
from .passages import CONFIRMED, HIDDEN, NEW

_REPEATS = 2**32
_PRESENT = "origin IS NOT NULL"
_LEFT_TO_RUN = f"{_PRESENT} AND id NOT IN (SELECT document FROM run_findings)"
_HAS_TEXT = "EXISTS (SELECT 1 FROM passages WHERE document = d.id)"
# A hidden passage keeps its marks, in case its file comes back.
_WORKED = "(state != 'hidden' AND version > 0 OR p.id IN (SELECT passage FROM spans))"


class Filed(NamedTuple):
    """A document without its text."""

    id: int
    origin: str
    name: str
    checksum: int

    @property
    def file_name(self) -> str:
        return PurePath(self.name).name


def insert_document(
    db: Database, digest: bytes, origin: str | None, name: str, record: Record
) -> int:
    [(number,)] = db.execute(
        "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
        [digest, origin, name, _stored_keys(record), record.text, origin is None],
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
    """Give a known document this origin, name and blocks. A retired one is to be added anew."""
    query = "SELECT id, origin IS NULL FROM documents WHERE digest = ?"
    number, is_retired = db.execute(query, [digest]).fetchone() or (None, False)
    if is_retired:
        db.execute("UPDATE documents SET digest = randomblob(32) WHERE id = ?", [number])
        return None
    update = "UPDATE documents SET origin = ?, name = ?, extra = ? WHERE id = ?"
    db.execute(update, [origin, name, _stored_keys(record), number])
    return number


def retire_document(db: Database, number: int) -> None:
    """Only its confirmed passages stay in sight."""
    with transaction(db):
        db.execute("UPDATE documents SET origin = NULL WHERE id = ?", [number])
        update = "UPDATE passages SET state = ? WHERE document = ? AND state != ?"
        db.execute(update, [HIDDEN, number, CONFIRMED])


def last_document(db: Database) -> int:
    return db.execute("SELECT coalesce(max(id), 0) FROM documents").fetchone()[0]


def present_documents(db: Database) -> list[Filed]:
    return _filed(db, _PRESENT)


def present_files(db: Database) -> dict[int, tuple[str, str]]:
    """By document, its origin and name."""
    query = f"SELECT id, origin, name FROM documents WHERE {_PRESENT} ORDER BY id"
    return {number: (origin, name) for number, origin, name in db.execute(query)}


def names_with_text(db: Database, origin: str) -> set[str]:
    query = f"SELECT name FROM documents d WHERE origin = ? AND {_HAS_TEXT}"
    return {name for (name,) in db.execute(query, [origin])}


def reading_outcomes(db: Database) -> Iterator[tuple[int, tuple[str, str], bool, Record]]:
    """With its origin and name, whether it has text, and its keys if they may give reasons."""
    keys = "CASE WHEN instr(extra, '\"unread\"') THEN extra ELSE '{}' END"
    query = f"SELECT id, origin, name, {_HAS_TEXT}, {keys} FROM documents d WHERE {_PRESENT}"
    for number, origin, name, has_text, extra in db.execute(f"{query} ORDER BY id"):
        yield number, (origin, name), has_text, Record("", [], json.loads(extra))


def retired_with_work(db: Database) -> list[Filed]:
    worked = f"SELECT 1 FROM passages p WHERE document = d.id AND {_WORKED}"
    worked += " UNION SELECT 1 FROM row_work WHERE document = d.id AND state != 'guessed'"
    return _filed(db, f"origin IS NULL AND NOT is_imported AND EXISTS ({worked})")


def _filed(db: Database, test: str) -> list[Filed]:
    rows = db.execute(f"SELECT id, coalesce(origin, ''), name, text FROM documents d WHERE {test}")
    return [Filed(number, origin, name, _checksum(text)) for number, origin, name, text in rows]


def load_text(db: Database, number: int) -> str:
    return db.execute("SELECT text FROM documents WHERE id = ?", [number]).fetchone()[0]


def load_name(db: Database, number: int) -> str:
    return db.execute("SELECT name FROM documents WHERE id = ?", [number]).fetchone()[0]


def fingerprint(db: Database, number: int) -> tuple[bytes, int]:
    """It changes with its text or its blocks."""
    query = "SELECT digest, CAST(extra AS BLOB) FROM documents WHERE id = ?"
    if (row := db.execute(query, [number]).fetchone()) is None:
        raise ProjectRefusal("project:no_passage")
    return row[0], zlib.crc32(row[1])


def passages_of(db: Database, number: int) -> list[tuple[int, int, int, str]]:
    """Each with its start, end and state."""
    query = "SELECT id, start, text, state FROM passages WHERE document = ? AND +state != ?"
    rows = db.execute(f"{query} ORDER BY start", [number, HIDDEN])
    return [(own, start, start + len(text), state) for own, start, text, state in rows]


def load_document(db: Database, number: int) -> Record:
    [(text, extra)] = db.execute("SELECT text, extra FROM documents WHERE id = ?", [number])
    return unpacked(Record(text, [], json.loads(extra)))


def whole_documents(db: Database, *, unread: bool = False) -> Iterator[tuple[int, Record]]:
    """One at a time, with no query left open between them."""
    query = f"SELECT id FROM documents WHERE {_LEFT_TO_RUN if unread else _PRESENT} ORDER BY id"
    for (number,) in db.execute(query).fetchall():
        yield number, load_document(db, number)


def count_characters(db: Database, *, unread: bool = False) -> float:
    test = _LEFT_TO_RUN if unread else _PRESENT
    return db.execute(f"SELECT total(length(text)) FROM documents WHERE {test}").fetchone()[0]


def worked_passages(db: Database, document: int) -> list[tuple[int, int]]:
    """With their starts."""
    query = f"SELECT id, start FROM passages p WHERE document = ? AND {_WORKED} ORDER BY start"
    return db.execute(query, [document]).fetchall()


def sharing_passages(db: Database, document: int) -> list[int]:
    """The documents that have some of its passages, those with the most first."""
    query = (
        "SELECT document FROM passages WHERE checksum IN "
        "(SELECT checksum FROM passages WHERE document = ?) "
        "GROUP BY document ORDER BY count(DISTINCT checksum) DESC"
    )
    return [number for (number,) in db.execute(query, [document])]


def clear_room(db: Database, document: int, start: int, end: int) -> tuple[int, int] | None:
    """Hide the passages that reach into this stretch, and return all that is now uncovered.

    If the user has worked on one of them, do nothing.
    """
    query = "SELECT * FROM passages WHERE document = ? AND start < ? AND +state != ?"
    rows = []
    for row in db.execute(f"{query} ORDER BY start DESC", [document, end, HIDDEN]):
        if row["start"] + len(row["text"]) <= start:
            break
        rows.append(row)
    if any(row["version"] for row in rows):
        return None
    for row in rows:
        db.execute("UPDATE passages SET state = ? WHERE id = ?", [HIDDEN, row["id"]])
        start, end = min(start, row["start"]), max(end, row["start"] + len(row["text"]))
    return start, end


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
