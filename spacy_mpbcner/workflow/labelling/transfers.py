"""Files to and from the page. Both ways they pass through the project's own disk."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from ...core.messages import Message
from ...corpus.sink import WriteOptions
from ...corpus.source import ReadOptions
from ...project.intake.adding import Imported
from ...project.intake.files import import_files
from ...project.review.results import register_records, rules_as_csv
from ...project.session import Session
from ...project.store.database import connected, transaction
from ...project.store.records import confirmed_records
from ..files.outputs import save_records, writing


def take_in(
    session: Session, files: Mapping[str, bytes], options: ReadOptions
) -> tuple[Imported, list[Message]]:
    with writing(session.folder):
        return import_files(session, files, options)


def hand_in(session: Session, what: str, format: str, lang: str) -> bytes:
    """`what` is "register", "rules", or "labels", which come in `format`."""
    with (
        connected(session.folder) as db,
        transaction(db, writes=False),
        writing(session.folder),
        tempfile.TemporaryDirectory(dir=session.scratch) as scratch,
    ):
        if what == "rules":
            return rules_as_csv(db)
        path = Path(scratch, what)
        if what == "labels":
            save_records(confirmed_records(db).values(), path, WriteOptions(format))
        else:
            save_records(
                register_records(db), path, WriteOptions("xlsx", headers=lang, has_values=True)
            )
        return path.read_bytes()
