"""The list of documents: each file with its state, and why it could not be read."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core.messages import Message
from ...corpus.formats.texts.office_files import reasons_of
from ...documents.file_names import is_page_folder
from ..intake.adding import stored_name
from ..intake.origins import path_of
from ..store import documents, sources, versions
from ..store.database import Database, ProjectRefusal, read_note, transaction
from ..store.searching import word_patterns
from ..store.sources import ADDED, FileKey

_PAGE = 50
# In the order of the list.
_STATES = ("reading", "unread", "partly", "waiting", "read", "removed")


@dataclass
class _File:
    state: str
    #: A very long file is several documents.
    numbers: list[int] = field(default_factory=list)
    reasons: list[Message] = field(default_factory=list)


def list_files(db: Database, added: Path, words: str, skip: int, language: str) -> dict[str, Any]:
    with transaction(db, writes=False):
        files, patterns = _files(db, added), word_patterns(words)
        keys = [key for key in files if all(one.search(key[1]) for one in patterns)]
        keys.sort(key=lambda key: (_STATES.index(files[key].state), key[1]))
        present, pairs = documents.present_files(db), versions.open_pairs(db)
        return {
            "total": len(keys),
            "page": _PAGE,
            "states": Counter(one.state for one in files.values()),
            "files": [_row(db, key, files[key], language) for key in keys[skip : skip + _PAGE]],
            "pairs": [[{"id": one} | _named(present[one]) for one in pair] for pair in pairs],
        }


def require_listed(db: Database, added: Path, file: FileKey) -> None:
    """Or a request could have any folder of this machine read."""
    if file not in _files(db, added):
        raise ProjectRefusal("project:no_file")


def _files(db: Database, added: Path) -> dict[FileKey, _File]:
    files = {key: _File("removed") for key in sources.removed_files(db)}
    for number, key, has_text, keys in documents.reading_outcomes(db):
        file = files.setdefault(key, _File("unread"))
        file.numbers += [number] * has_text
        file.reasons += reasons_of(keys)
        file.state = "unread" if not file.numbers else "partly" if file.reasons else "read"
    known = {name for origin, name in files if origin == ADDED}
    known |= {parent.as_posix() for name in known for parent in Path(name).parents}  # Archives.
    is_waiting = ADDED in sources.unfinished(db)
    for name in {*_added_names(added)} - known:
        left_out = _File("unread", reasons=[Message("project:not_a_document")])
        files[ADDED, name] = _File("waiting") if is_waiting else left_out
    if (now := tuple(read_note(db, "reading_now") or ())) and now[1]:
        file = files.setdefault(now, _File("reading"))
        file.state = file.state if file.state == "removed" else "reading"
    return files


def _added_names(added: Path) -> Iterator[str]:
    for folder, subfolders, names in os.walk(added):
        subfolders[:] = [one for one in subfolders if not is_page_folder(Path(folder, one))]
        yield from (stored_name(Path(folder, one).relative_to(added).as_posix()) for one in names)


def _named(key: FileKey) -> dict[str, Any]:
    origin, name = key
    return {
        "origin": origin,
        "name": name,
        "folder": "" if origin == ADDED else str(path_of(origin)),
    }


def _row(db: Database, key: FileKey, file: _File, language: str) -> dict[str, Any]:
    states = [state for one in file.numbers for *_, state in documents.passages_of(db, one)]
    return _named(key) | {
        "id": file.numbers[0] if file.numbers else None,
        "state": file.state,
        "reasons": [one.words(language, on_page=True) for one in file.reasons],
        "passages": len(states),
        "confirmed": states.count("confirmed"),
    }
