"""Read the folder of documents, and the labelled files that the user uploads."""

import hashlib
import os
import re
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import cast

from ...core.errors import MpbcnerError, MpbcnerWarning, Problem
from ...core.messages import Message
from ...corpus.opening import read_corpus, require_entities
from ...corpus.source import ReadOptions
from ..as_corpus import read_input
from ..session import Session
from ..store.database import connected, read_note, write_note
from .adding import Imported, add_documents, import_labels
from .origins import origin_of


def read_documents(session: Session) -> None:
    """Read the documents, unless they are as they were when they were last read with no trouble."""
    assert session.documents is not None
    with connected(session.folder, durable=False) as db:
        state = _state_of(session.documents, session)
        if read_note(db, "read") == state:
            return
        write_note(db, "read", None)
        write_note(db, "reading", [Message("project:reading_cut_short").to_json()])
        with noting() as notes:
            try:
                records = read_input(session.documents, replace(session.reading, skip_bad=True))
                add_documents(db, records, origin_of(session.documents))
            except MpbcnerError as error:
                notes.append(error.message)
        write_note(db, "reading", [one.to_json() for one in notes])
        write_note(db, "read", None if notes else state)


def import_files(
    session: Session, files: Mapping[str, bytes], options: ReadOptions
) -> tuple[Imported, list[Message]]:
    """All are read before any is added. Their names only tell formats and pair brat's files."""
    with tempfile.TemporaryDirectory(dir=session.scratch) as scratch:
        names: dict[str, str] = {}
        stems: dict[str, int] = {}
        for name, content in files.items():
            ending = re.search(r"(\.txt(?=\.ann$))?(\.[a-z]{1,8})?$", name.lower())
            suffix = ending[0] if ending else ""
            stem = stems.setdefault(name[: len(name) - len(suffix)], len(stems))
            names[own := f"upload-{stem}-{suffix}"] = name
            Path(scratch, own).write_bytes(content)

        def named(text: str) -> str:
            text = text.replace(scratch + os.sep, "")
            return re.sub(
                r"upload-\d+-[.a-z]*[a-z]|upload-\d+-", lambda m: names.get(m[0], ""), text
            )

        records = []
        with noting() as notes:
            for own in names:
                if own.endswith(".txt") and {f"{PurePath(own).stem}.ann", f"{own}.ann"} & {*names}:
                    continue
                try:
                    for record in read_corpus(Path(scratch, own), options):
                        record.extra["file"] = named(record.extra.get("file") or own)
                        records.append(record)
                except MpbcnerError as error:
                    raise MpbcnerError(error.message.with_texts(named)) from None
    records = list(require_entities(records, ", ".join(files)))
    with connected(session.folder) as db:
        return import_labels(db, records), [one.with_texts(named) for one in notes]


@contextmanager
def noting() -> Iterator[list[Message]]:
    """Gather our warnings, for a user who does not look at the terminal. One thread at a time."""
    notes: list[Message] = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", MpbcnerWarning)
        warnings.showwarning = lambda warning, *_, **__: notes.append(
            cast(Problem, warning).message
        )
        yield notes


def _state_of(documents: Path, session: Session) -> str:
    state, files = hashlib.sha256(repr(session.reading).encode()), [documents.resolve()]
    for folder, subfolders, names in os.walk(files[0]):
        subfolders[:] = [one for one in subfolders if Path(folder, one) != session.folder.resolve()]
        files += [Path(folder, name) for name in names]
        if any(Path(folder, one).is_symlink() for one in subfolders):
            state.update(os.urandom(8))  # What lies behind it is not looked at, so read again.
    for file in sorted(files):
        with suppress(OSError):
            state.update(ascii((file, file.stat().st_size, file.stat().st_mtime_ns)).encode())
    return state.hexdigest()
