"""Files to and from the page. Both ways they pass through the project's own disk."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...corpus.sink import WriteOptions
from ...corpus.source import ReadOptions
from ...documents import read_sheet_cells
from ...project.intake.adding import Imported
from ...project.intake.files import import_files
from ...project.review.results import register_records, rules_as_csv
from ...project.rows.spreadsheet import Winner, take_table
from ...project.session import Session
from ...project.store.database import connected, transaction
from ...project.store.records import confirmed_records
from ...register.own_table.reading import read_table
from ..files.outputs import writing
from ..files.writers import save_records


def take_in(
    session: Session, files: Mapping[str, bytes], options: ReadOptions
) -> tuple[Imported, list[Message]]:
    with writing(session.folder):
        return import_files(session, files, options)


def take_spreadsheet(session: Session, name: str, content: bytes, winner: Winner) -> list[Message]:
    """The user's own table. Its name only tells its format, and stands in the messages."""
    notes: list[Message] = []
    with writing(session.folder), tempfile.TemporaryDirectory(dir=session.scratch) as scratch:
        ending = re.search(r"(\.[a-z]{1,8})?$", name.lower())
        (path := Path(scratch, f"table{ending[0] if ending else ''}")).write_bytes(content)
        try:
            table = read_table(read_sheet_cells(path, notes, with_hidden=True), notes)
        except MpbcnerError as error:
            named = error.message.with_texts(lambda text: text.replace(str(path), name))
            raise MpbcnerError(named) from None
    with connected(session.folder) as db:
        return notes + take_table(db, table, winner)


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
