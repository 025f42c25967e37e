"""Read the files of a folder that are new or have changed."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ...core.long_paths import unlimited
from ...core.messages import Message
from ...corpus.source import ReadOptions
from ..as_corpus import read_input
from ..session import Session
from ..store import sources
from ..store.database import Database, connected, write_note
from ..store.documents import names_with_text
from ..store.sources import ADDED, FileKey
from .adding import add_documents, stored_name
from .files import noting
from .origins import origin_of, path_of

_OPTIONS = ("format", "encoding", "column")


def read_documents(session: Session) -> None:
    """Whatever waits or was cut short, and then the documents that the command named."""
    with connected(session.folder, durable=False) as db:
        named = session.documents and origin_of(session.documents)
        for origin in sources.unfinished(db):
            if origin != named:
                _Scan(db, session, origin).run()
        if named:
            if (options := _options_of(session)) != sources.read_source(db, named)["options"]:
                sources.write_source(db, named, options, {})
            _Scan(db, session, named).run()


def read_again(file: FileKey, session: Session) -> None:
    with connected(session.folder, durable=False) as db:
        _Scan(db, session, *file).run()


def _options_of(session: Session) -> dict[str, str]:
    return {key: value for key in _OPTIONS if (value := getattr(session.reading, key))}


class _Scan:
    """With `only`, that file is read whether or not it has changed, and no other."""

    def __init__(
        self, db: Database, session: Session, origin: str, only: str | None = None
    ) -> None:
        self._db, self._origin, self._only = db, origin, only
        self._path = session.added if origin == ADDED else path_of(origin)
        source = sources.read_source(db, origin)
        self._options, self._stamps = source["options"], source["stamps"]
        self._held = names_with_text(db, origin)
        self._removed = {name for own, name in sources.removed_files(db) if own == origin}
        self._passed: set[str] = set()
        self._has_read = False
        self._failure: Message | None = None

    def run(self) -> None:
        db, origin = self._db, self._origin
        with noting() as notes:
            add_documents(db, self._records(), origin, self._is_kept)
        if not self._failure:
            sources.write_source(db, origin, self._options, self._stamps)
        # A note that lists the skipped files would repeat the list of documents.
        notes = [one for one in [*notes, self._failure] if one and "files" not in one.parameters]
        if self._has_read or notes:
            write_note(db, "reading", [one.to_json() for one in notes])
        write_note(db, "reading_now", None)

    def _records(self) -> Iterator[Record]:
        is_file = os.path.isfile(self._path)
        if is_file and self._only is None and not self._is_wanted(""):
            self._passed = self._held
            return
        options = ReadOptions(**self._options, labelled=False, skip_bad=True)
        try:
            yield from read_input(self._path, replace(options, is_wanted=self._is_wanted))
        except MpbcnerError as error:
            if not (self._origin == ADDED and _is_empty_folder(error.message)):
                self._failure = error.message

    def _is_wanted(self, file: str) -> bool:
        """`file` is empty for all of an origin that is one file."""
        name, stamp = stored_name(file), _stamp_of(unlimited(self._path) / file)
        if self._only is None:
            is_held = name in self._held if name else self._held
            is_wanted = not is_held or stamp != self._stamps.get(name)
        else:
            is_wanted = f"{name}/".startswith(f"{self._only}/")
        if not is_wanted or self._removed & {name, *map(str, PurePosixPath(name).parents)}:
            self._passed.add(name)
            return False
        if not self._has_read:
            write_note(self._db, "reading", [Message("project:reading_cut_short").to_json()])
        write_note(self._db, "reading_now", [self._origin, name])
        self._stamps[name], self._has_read = stamp, True
        return True

    def _is_kept(self, name: str) -> bool:
        return bool(self._failure) or name in self._passed


def _stamp_of(path: Path) -> list[int] | None:
    """Of the file, or of the archive that holds it."""
    found = next((one.stat() for one in [path, *path.parents] if os.path.isfile(one)), None)
    return found and [found.st_size, found.st_mtime_ns, found.st_ctime_ns]


def _is_empty_folder(message: Message) -> bool:
    return message.parameters.get("cause") == Message("files:no_documents")
