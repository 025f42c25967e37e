"""What is known of the folders and files that documents come from, each by its `origin`."""

from collections.abc import Collection
from typing import Any

from .database import Database, count_up, read_note, transaction, write_note
from .documents import last_document, present_files, retire_document

#: The origin of the files that were added in the page. Any other is a quoted path.
ADDED = "added"
#: A file's origin and name.
FileKey = tuple[str, str]


def read_source(db: Database, origin: str) -> dict[str, Any]:
    """The `options` that it was last read with, and the `stamps` that its files then had."""
    return read_note(db, f"source {origin}", {"options": {}, "stamps": {}})


def write_source(
    db: Database, origin: str, options: dict[str, Any], stamps: dict[str, Any]
) -> None:
    write_note(db, f"source {origin}", {"options": options, "stamps": stamps})


def unfinished(db: Database) -> dict[str, int]:
    """The origins that wait to be read to their end, each with the last document before that."""
    return read_note(db, "unfinished", {})


def begin_reading(db: Database, origin: str) -> int:
    """Return the last document from before, also from before a reading that was cut short."""
    with transaction(db):
        begun = unfinished(db)
        begun.setdefault(origin, last_document(db))
        write_note(db, "unfinished", begun)
        count_up(db, "filings")
    return begun[origin]


def end_reading(db: Database, origin: str) -> None:
    with transaction(db):
        remove_files(db, ())  # The user may have removed one while it was being read.
        write_note(db, "unfinished", {k: v for k, v in unfinished(db).items() if k != origin})


def removed_files(db: Database) -> set[FileKey]:
    return {(origin, name) for origin, name in read_note(db, "removed", [])}


def remove_files(db: Database, files: Collection[FileKey]) -> None:
    """They leave the register, and no reading brings them back. The files themselves stay."""
    with transaction(db):
        _write_removed(db, removed := removed_files(db) | {*files})
        for number, file in present_files(db).items():
            if file in removed:
                retire_document(db, number)


def restore_file(db: Database, file: FileKey) -> None:
    with transaction(db):
        _write_removed(db, removed_files(db) - {file})


def move_removals(db: Database, earlier: Collection[str], origin: str) -> None:
    with transaction(db):
        removed = removed_files(db)
        _write_removed(db, {(origin if own in earlier else own, name) for own, name in removed})


def _write_removed(db: Database, files: set[FileKey]) -> None:
    write_note(db, "removed", sorted(files))
    count_up(db, "filings")
