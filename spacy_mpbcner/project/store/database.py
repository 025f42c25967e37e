"""The project's file, its tables and its transactions."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...core.errors import MpbcnerError
from ...core.project_folder import PROJECT_FILE

Database = sqlite3.Connection

_APPLICATION = int.from_bytes(b"MPBC")
_SECONDS_FOR_A_LOCK = 10
_SCHEMA = f"""
BEGIN;
CREATE TABLE types (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, description TEXT NOT NULL
);
-- A document with no origin only holds examples: it was imported as labels, or its file is gone.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, origin TEXT,
    name TEXT NOT NULL, extra TEXT NOT NULL, text TEXT NOT NULL
);
CREATE INDEX documents_by_origin ON documents (origin);
-- `version` counts its saves, `saved` orders all saves, and the lowest `turn` is offered next.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, document INTEGER NOT NULL REFERENCES documents,
    start INTEGER NOT NULL, checksum INTEGER NOT NULL, turn INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('new', 'skipped', 'confirmed', 'hidden')),
    version INTEGER NOT NULL DEFAULT 0, saved INTEGER NOT NULL DEFAULT 0,
    upheld INTEGER NOT NULL DEFAULT 0, place TEXT NOT NULL, text TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document, start);
CREATE INDEX passages_by_checksum ON passages (checksum);
CREATE INDEX passages_by_turn ON passages (state, turn);
CREATE INDEX passages_by_save ON passages (state, saved);
CREATE TABLE spans (
    passage INTEGER REFERENCES passages, start INTEGER, stop INTEGER,
    type INTEGER REFERENCES types ON DELETE CASCADE,
    standing TEXT NOT NULL CHECK (standing IN ('guess', 'draft', 'confirmed')),
    PRIMARY KEY (passage, start, stop, type)
) WITHOUT ROWID;
CREATE INDEX spans_by_type ON spans (type, standing);
-- A confirmed passage that nobody has read for this type.
CREATE TABLE unchecked (
    passage INTEGER REFERENCES passages, type INTEGER REFERENCES types ON DELETE CASCADE,
    PRIMARY KEY (passage, type)
) WITHOUT ROWID;
CREATE TABLE rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT, type INTEGER NOT NULL REFERENCES types ON DELETE CASCADE,
    text TEXT NOT NULL, kind TEXT NOT NULL, folded TEXT NOT NULL, UNIQUE (type, folded)
);
CREATE TABLE merges (old INTEGER PRIMARY KEY, new INTEGER REFERENCES types ON DELETE CASCADE);
-- What models said, with spans as JSON. All of it can be made again.
CREATE TABLE guesses (
    passage INTEGER PRIMARY KEY REFERENCES passages, types INTEGER NOT NULL, spans TEXT NOT NULL
);
CREATE TABLE disputes (passage INTEGER PRIMARY KEY REFERENCES passages, spans TEXT NOT NULL);
CREATE TABLE findings (document INTEGER PRIMARY KEY REFERENCES documents, spans TEXT NOT NULL);
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO notes VALUES ('project', '"' || hex(randomblob(8)) || '"');
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = 1;
COMMIT;
"""
# Each leads to the next format. A new project goes through them too.
_MIGRATIONS = [
    """
-- Format 1 ended a digest with a semicolon, unless its document was imported as labels.
ALTER TABLE documents ADD is_imported INTEGER NOT NULL DEFAULT 0;
UPDATE documents SET is_imported = hex(substr(digest, -1)) != '3B';
-- It was confirmed, and then its words changed.
ALTER TABLE passages ADD is_revised INTEGER NOT NULL DEFAULT 0;
CREATE INDEX passages_revised ON passages (state) WHERE is_revised;
-- The count of saves when it was made. A passage that was saved later has seen it.
ALTER TABLE rules ADD made_at INTEGER NOT NULL DEFAULT 0;
-- What the latest final model has read. It becomes `findings` once that is every document.
CREATE TABLE run_findings (document INTEGER PRIMARY KEY REFERENCES documents, spans TEXT NOT NULL);
INSERT INTO run_findings SELECT * FROM findings;
INSERT INTO notes SELECT 'finished', value FROM notes WHERE key = 'final';
""",
    """
CREATE INDEX documents_by_name ON documents (name) WHERE origin IS NOT NULL;
-- A document's rows in the user's table, as they last saw or left them.
CREATE TABLE row_work (
    document INTEGER PRIMARY KEY REFERENCES documents, version INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('guessed', 'draft', 'revised', 'confirmed', 'own')),
    amber INTEGER NOT NULL, saved INTEGER NOT NULL
);
CREATE TABLE row_versions (
    document INTEGER REFERENCES row_work ON DELETE CASCADE, version INTEGER, work TEXT NOT NULL,
    PRIMARY KEY (document, version)
);
-- The model's candidates, and the rows that were chosen from them. Both can be made again.
CREATE TABLE row_candidates (
    document INTEGER PRIMARY KEY REFERENCES documents, labels TEXT NOT NULL, spans TEXT NOT NULL
);
CREATE TABLE row_guesses (
    document INTEGER PRIMARY KEY REFERENCES documents,
    lesson INTEGER NOT NULL, amber INTEGER NOT NULL, work TEXT NOT NULL
);
CREATE INDEX row_guesses_in_brief ON row_guesses (document, lesson, amber);
""",
]
FORMAT_VERSION = 1 + len(_MIGRATIONS)


class ProjectRefusal(MpbcnerError):
    """The page's script acts on the `code`, such as "conflict"."""

    @property
    def code(self) -> str:
        return self.message.code.removeprefix("project:")


@contextmanager
def connected(folder: Path, *, durable: bool = True) -> Iterator[Database]:
    """Without `durable`, a power cut may undo the last writes, but they hold up nobody else's."""
    path = (folder / PROJECT_FILE).absolute()
    try:
        # Not `as_uri`, which makes a share's server a host. SQLite refuses any host.
        address = f"file:{quote(os.fsencode(path), safe='')}?mode=rw"
        # One request opens a project, and another, in another thread, closes it.
        db = sqlite3.connect(
            address, _SECONDS_FOR_A_LOCK, isolation_level=None, check_same_thread=False, uri=True
        )
        with closing(db):
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            _check_format(db, path)
            yield db
    except sqlite3.Error as error:
        raise ProjectRefusal("project:disk", path=path, error=error) from error


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Make or migrate the project, and let several processes at it. At rest it is one file."""
    path = folder / PROJECT_FILE
    if not path.exists() or not path.stat().st_size:
        try:
            with closing(sqlite3.connect(path)) as new:
                new.executescript(_SCHEMA)
        except sqlite3.Error as error:
            raise MpbcnerError("project:cannot_create", path=path, error=error) from None
    with connected(folder) as db:
        [(version,)] = db.execute("PRAGMA user_version")
        for reached, script in enumerate(_MIGRATIONS[version - 1 :], version + 1):
            db.executescript(f"BEGIN; {script} PRAGMA user_version = {reached}; COMMIT;")
        db.execute("PRAGMA journal_mode = WAL")
        read_note(db, "")  # An open reader keeps each request from closing the log.
        try:
            yield
        finally:
            with suppress(sqlite3.Error):
                db.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def transaction(db: Database, *, writes: bool = True) -> Iterator[None]:
    """All or nothing. One that only reads sees the project as it was at one moment."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
    with db:
        yield


def read_note(db: Database, key: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM notes WHERE key = ?", [key]).fetchone()
    return default if row is None else json.loads(row[0])


def write_note(db: Database, key: str, value: object) -> None:
    db.execute("REPLACE INTO notes VALUES (?, ?)", [key, json.dumps(value)])


def count_up(db: Database, key: str) -> int:
    """`saves` counts all saves, `labels` the changes to what is learned, and `types` theirs."""
    with transaction(db):
        write_note(db, key, count := read_note(db, key, 0) + 1)
    return count


def read_stamp(db: Database) -> list[int]:
    """It changes whenever a model would learn something else."""
    return [read_note(db, "types", 0), read_note(db, "labels", 0)]


def _check_format(db: Database, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise MpbcnerError("project:not_a_project", path=path)
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
        raise MpbcnerError("project:too_new", path=path, version=version, newest=FORMAT_VERSION)
