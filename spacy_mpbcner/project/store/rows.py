"""Each document's rows in the user's table: every version of their work, and the model's guess."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...core.entities import Entity
from .database import Database, count_up

#: No model has read it. The others are what is stored.
WAITING = "waiting"
GUESSED, DRAFT, REVISED, CONFIRMED, OWN = "guessed", "draft", "revised", "confirmed", "own"
CHECKED = CONFIRMED, OWN
_VERSIONS_KEPT = 200
_LISTING = f"""
SELECT d.id, name,
    coalesce(w.state, iif(g.lesson IS NULL, '{WAITING}', '{GUESSED}')),
    coalesce(w.amber, g.amber, 0), g.lesson
FROM documents d INDEXED BY documents_by_name
LEFT JOIN row_work w ON w.document = d.id AND w.state != '{GUESSED}'
LEFT JOIN row_guesses g INDEXED BY row_guesses_in_brief ON g.document = d.id
WHERE origin IS NOT NULL ORDER BY name, d.id
"""


class Listed(NamedTuple):
    id: int
    name: str
    state: str
    #: Its amber cells, and the lesson that its guess was made by.
    amber: int
    lesson: int | None


def list_documents(db: Database) -> list[Listed]:
    return [Listed(*row) for row in db.execute(_LISTING)]


def present_name(db: Database, document: int) -> str | None:
    query = "SELECT name FROM documents WHERE id = ? AND origin IS NOT NULL"
    return next((name for (name,) in db.execute(query, [document])), None)


def worked_documents(db: Database, *, gone: bool = False) -> list[tuple[int, str]]:
    """With their names, the latest work first."""
    return db.execute(
        "SELECT id, name FROM row_work JOIN documents ON id = document "
        "WHERE state != ? AND (origin IS NULL) = ? ORDER BY saved DESC",
        [GUESSED, gone],
    ).fetchall()


def has_work(db: Database, document: int) -> bool:
    query = "SELECT 1 FROM row_work WHERE document = ? AND state != ?"
    return db.execute(query, [document, GUESSED]).fetchone() is not None


def latest_version(db: Database, document: int) -> int:
    query = "SELECT coalesce(max(version), 0) FROM row_work WHERE document = ?"
    return db.execute(query, [document]).fetchone()[0]


def read_version(db: Database, document: int, version: int) -> Any:
    return _parsed(
        db, "SELECT work FROM row_versions WHERE document = ? AND version = ?", document, version
    )


def write_version(db: Database, document: int, state: str, amber: int, work: object) -> int:
    [(version,)] = db.execute(
        "INSERT INTO row_work VALUES (?1, 1, ?2, ?3, ?4) ON CONFLICT DO UPDATE "
        "SET version = version + 1, state = ?2, amber = ?3, saved = ?4 RETURNING version",
        [document, state, amber, count_up(db, "row_changes")],
    )
    db.execute("INSERT INTO row_versions VALUES (?, ?, ?)", [document, version, json.dumps(work)])
    oldest = version - _VERSIONS_KEPT
    db.execute("DELETE FROM row_versions WHERE document = ? AND version < ?", [document, oldest])
    return version


def write_state(db: Database, document: int, state: str, amber: int) -> None:
    update = "UPDATE row_work SET state = ?, amber = ? WHERE document = ?"
    db.execute(update, [state, amber, document])


def drop_work(db: Database, document: int) -> None:
    db.execute("DELETE FROM row_work WHERE document = ?", [document])


def read_guess(db: Database, document: int) -> Any:
    return _parsed(db, "SELECT work FROM row_guesses WHERE document = ?", document)


def write_guess(db: Database, document: int, lesson: int, amber: int, work: object) -> None:
    values = [document, lesson, amber, json.dumps(work)]
    db.execute("REPLACE INTO row_guesses VALUES (?, ?, ?, ?)", values)
    count_up(db, "row_changes")


def read_candidates(db: Database, document: int, labels: Sequence[str]) -> list[Entity] | None:
    """None unless the model was asked for these very labels."""
    query = "SELECT spans FROM row_candidates WHERE document = ? AND labels = ?"
    spans = _parsed(db, query, document, json.dumps(sorted(labels)))
    return None if spans is None else [Entity(*one) for one in spans]


def write_candidates(
    db: Database, document: int, labels: Sequence[str], spans: Sequence[Entity]
) -> None:
    values = [document, json.dumps(sorted(labels)), json.dumps(spans)]
    db.execute("REPLACE INTO row_candidates VALUES (?, ?, ?)", values)


def _parsed(db: Database, query: str, *values: object) -> Any:
    row = db.execute(query, values).fetchone()
    return row and json.loads(row[0])
