"""Read the labelled files that the user uploads."""

import os
import re
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import cast

from ...core.errors import MpbcnerError, MpbcnerWarning, Problem
from ...core.messages import Message
from ...corpus.opening import read_corpus, require_entities
from ...corpus.source import ReadOptions
from ..session import Session
from ..store.database import connected
from .adding import Imported, import_labels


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
