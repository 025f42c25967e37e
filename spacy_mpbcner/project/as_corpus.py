"""Wherever a corpus is taken, a project will do."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..core.entities import Record
from ..core.errors import MpbcnerError
from ..core.project_folder import is_project
from ..corpus.opening import check_options, read_corpus
from ..corpus.source import ReadOptions
from .store.database import connected
from .store.documents import whole_documents
from .store.records import confirmed_records
from .store.types import count_examples, list_types
from .store.versions import require_settled


def read_input(path: str | Path, options: ReadOptions | None = None) -> Iterator[Record]:
    """Stream the records of a project, or of anything that `read_corpus` takes."""
    read = _read_project if is_project(Path(path)) else read_corpus
    return read(Path(path), options or ReadOptions())


def read_texts(path: Path, options: ReadOptions) -> Iterator[str]:
    """Every text of a file, without its marks, and also those that labelling skipped."""
    options = replace(options, labelled=True, texts_only=True)
    return (record.text for record in read_input(path, options))


def project_words(paths: Iterable[Path]) -> dict[str, str]:
    """The descriptions of the types that have examples, in those paths that are projects."""
    words: dict[str, str] = {}
    for folder in filter(is_project, paths):
        with connected(folder) as db:
            used = count_examples(db)
            words |= {one.name: one.description for one in list_types(db) if one.id in used}
    return words


def _read_project(folder: Path, options: ReadOptions) -> Iterator[Record]:
    """Its confirmed passages or, where labels are not wanted, its whole documents."""
    check_options(options, folder)
    with connected(folder) as db:
        if not options.labelled:
            require_settled(db)
            yield from (record for _, record in whole_documents(db))
        elif records := confirmed_records(db):
            yield from records.values()
        elif not options.texts_only:
            raise MpbcnerError("project:nothing_confirmed", folder=folder)
