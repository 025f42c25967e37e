"""The pairs of documents that may be one. Nothing is added up until the user has said."""

from collections.abc import Iterable

from .database import Database, ProjectRefusal, read_note, write_note
from .documents import present_files
from .sources import unfinished

#: The ids of the earlier document and the later.
Pair = tuple[int, int]


def were_sought(db: Database) -> bool:
    """Not in a project of an earlier release."""
    return read_note(db, "versions") is not None


def open_pairs(db: Database) -> list[Pair]:
    stored = read_note(db, "versions", [])
    present = present_files(db) if stored else {}
    return [(old, new) for old, new in stored if old in present and new in present]


def write_pairs(db: Database, pairs: Iterable[Pair]) -> None:
    write_note(db, "versions", sorted({*pairs}))


def require_settled(db: Database) -> None:
    """Until a reading ends, an edited file is there in both versions too."""
    if unfinished(db):
        raise ProjectRefusal("project:still_reading")
    if pairs := open_pairs(db):
        raise ProjectRefusal("project:two_versions", count=len(pairs))
