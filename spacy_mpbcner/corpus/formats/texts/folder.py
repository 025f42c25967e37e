"""Whole files as documents, with their brat or YEDDA annotations where they have some."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ....core.entities import Record
from ....core.errors import MpbcnerError, warn
from ....core.project_folder import is_project
from ....documents import is_document, is_lock_file
from ....documents.file_names import is_page_folder
from ....documents.own_outputs import is_register
from ...notes import Notes
from ...source import MAX_TEXT_LENGTH, ReadOptions, open_source
from ...unread_labels import noting_unread_labels
from ...validation import validated
from ..tools import brat, yedda
from . import documents, plain

FORMATS = ("brat", "documents")
_WINDOWS_OWN = ("Thumbs.db", "desktop.ini")
# How every page that any release has written begins.
_OUR_PAGE = re.compile(
    rb'<!doctype html>\s+<html lang="[\w-]*">\s+<meta charset="utf-8">\s+<meta [^>]*>\s+'
    rb"<meta [^>]*default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">"
)


def is_brat_file(path: Path, options: ReadOptions) -> bool:
    if path.suffix.lower() == ".ann":
        return os.path.isfile(path.with_suffix(".txt"))
    return path.suffix.lower() == ".txt" and options.labelled and _has_spans(path)


def read(path: Path, options: ReadOptions, *, as_document: bool = False) -> Iterator[Record]:
    """Take a folder, with its subfolders, or one file."""
    notes, skipped, is_folder = Notes(str(path)), [], os.path.isdir(path)
    texts, others = _list_files(path, notes) if is_folder else ({_text_file(path)}, set())
    if not is_folder and (as_document or is_document(path)):
        texts, others = set(), {path}
    annotated = options.uses_spans and (
        options.format == "brat"
        or (options.format is None and any(_has_spans(one) or _is_yedda(one) for one in texts))
    )
    only_texts = is_folder and (annotated or options.format in ("brat", "text"))
    readable = {one for one in others if not only_texts and (as_document or is_document(one))}
    if not (texts or readable):
        kinds = ".txt" if only_texts else "Word, PDF, Excel or .txt"
        raise MpbcnerError(f"{path} holds no {kinds} file. Give the folder of the documents.")
    # Other kinds come last, so that a run can be resumed with --skip-bad.
    for file in [*sorted(texts | readable), *sorted(others - readable)]:
        name = file.relative_to(path if is_folder else path.parent).as_posix()
        try:
            if file in readable:
                yield from documents.read(file, name)
            elif file in texts:
                yield from _read_text(file, name, annotated, options, notes)
            elif options.skip_bad and not only_texts:
                raise MpbcnerError("it is not Word, PDF, Excel, a picture or .txt. Save it as one.")
            else:
                notes.add("files of other kinds skipped", name)
        except MpbcnerError as error:
            if not options.skip_bad:
                remedy = " Or give --skip-bad to go on without it." * is_folder
                raise MpbcnerError(f"{error}{remedy}") from error.__cause__
            reason = str(error).removeprefix(str(file)).lstrip(":, ")
            skipped.append(f"\n  {name}: {reason}")
            yield documents.unread(name, reason)
    notes.report()
    if skipped:
        warn(f"{path}: files skipped: {len(skipped):,}{''.join(skipped)}")


def _read_text(
    file: Path, name: str, annotated: bool, options: ReadOptions, notes: Notes
) -> list[Record]:
    if annotated and not (_has_spans(file) or _is_yedda(file)):
        notes.add("documents with no .ann file skipped", name)
        return []
    with open_source(file, options) as source:
        own: Iterator[Record]
        if _is_yedda(file):
            own = (replace(one, extra={"file": name}) for one in yedda.read(source))
        elif annotated:
            own = iter([Record(source.whole(MAX_TEXT_LENGTH), [], {"file": name})])
        else:
            own = plain.read_document(source, name)
        records = [validated(one, source) for one in noting_unread_labels(own, source)]
    if annotated and not _is_yedda(file):
        with open_source(file.with_suffix(".ann"), options) as source:
            records[0].entities = brat.read_entities(source, records[0].text)
            records = [validated(records[0], source)]
    notes.absorb(source.notes, name)
    return records


def _list_files(folder: Path, notes: Notes) -> tuple[set[Path], set[Path]]:
    """The plain texts, and the other files."""
    texts, others = set(), set()
    for file in _walk(folder, notes):
        if is_lock_file(file) or file.suffix == ".conf" or file.name in _WINDOWS_OWN:
            continue
        if file.suffix.lower() in (".txt", ".ann"):
            texts.add(file if _is_yedda(file) else _text_file(file))
        elif is_register(file) or _is_our_page(file):
            notes.add("registers from earlier runs skipped", file.relative_to(folder).as_posix())
        else:
            others.add(file)
    return texts - {file.with_suffix("") for file in texts if _is_yedda(file)}, others


def _walk(folder: Path, notes: Notes) -> Iterator[Path]:
    """The files that are not hidden or a project's. Links come last, and no folder comes twice."""
    seen, waiting = set(folder.resolve().parents), deque([folder])
    while waiting:
        current = waiting.popleft()
        if current.resolve() in seen:
            notes.add("links to a folder above, or to one already read, skipped", str(current))
            continue
        seen.add(current.resolve())
        try:
            entries = sorted(one for one in current.iterdir() if not one.name.startswith("."))
        except OSError as error:
            raise MpbcnerError(f"Cannot read {current}: {error.strerror}.") from None
        for entry in entries:
            if not os.path.isdir(entry):
                yield entry
            elif is_project(entry) or is_page_folder(entry):
                continue
            elif entry.is_symlink():
                waiting.append(entry)
            else:
                waiting.appendleft(entry)


def _is_our_page(file: Path) -> bool:
    if file.suffix.lower() in (".html", ".htm"):
        with (
            suppress(OSError),
            file.open("rb") as stream,
        ):  # If it cannot be read, its reader says so.
            return _OUR_PAGE.match(stream.read(1024)) is not None
    return False


def _text_file(file: Path) -> Path:
    return file.with_suffix(".txt") if file.suffix.lower() == ".ann" else file


def _has_spans(file: Path) -> bool:
    return os.path.isfile(file.with_suffix(".ann"))


def _is_yedda(file: Path) -> bool:
    """YEDDA saves a.txt, with its marks, as a.txt.ann."""
    return file.name.lower().endswith(".txt.ann") and not os.path.isfile(_text_file(file))
