"""Whole `.txt` files as documents, with their brat annotations where they have some."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ..notes import Notes
from ..source import MAX_TEXT_LENGTH, ReadOptions, open_source
from ..validation import validated
from . import brat, inline

FORMATS = ("brat", "documents")


def is_brat_file(path: Path, options: ReadOptions) -> bool:
    suffix = path.suffix.lower()
    has_spans = suffix == ".txt" and options.labelled and _has_spans(path)
    return suffix == ".ann" or has_spans


def read(path: Path, options: ReadOptions) -> Iterator[Record]:
    """Take a folder, with its subfolders, or one document."""
    notes = Notes(str(path))
    root = path if os.path.isdir(path) else path.parent
    files = _list_documents(path, notes) if os.path.isdir(path) else [_text_file(path)]
    annotated = options.format == "brat" or (
        options.format is None and options.skips_unlabelled and any(map(_has_spans, files))
    )
    for file in files:
        name = file.relative_to(root).as_posix()
        if annotated and not _has_spans(file):
            notes.add("documents with no .ann file skipped", name)
            continue
        with open_source(file, options) as source:
            record = validated(Record(source.whole(MAX_TEXT_LENGTH), [], {"file": name}), source)
        if annotated:
            with open_source(file.with_suffix(".ann"), options) as source:
                record.entities = brat.read_entities(source, record.text)
                record = validated(record, source)
            notes.absorb(source.notes, name)
        elif options.labelled and inline.matches_line(record.text):
            notes.add("documents with brackets, which are read only from a single file", name)
        yield record
    notes.report()


def _list_documents(folder: Path, notes: Notes) -> list[Path]:
    documents = set()
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        if file.is_dir() or any(part.startswith(".") for part in name.parts):
            continue
        if file.suffix.lower() in (".txt", ".ann"):
            documents.add(_text_file(file))
        elif file.suffix != ".conf":
            notes.add("files that are not .txt skipped", name.as_posix())
    if not documents:
        raise MpbcnerError(f"{folder} holds no .txt file. Save the documents as plain text.")
    return sorted(documents)


def _text_file(file: Path) -> Path:
    return file.with_suffix(".txt") if file.suffix.lower() == ".ann" else file


def _has_spans(file: Path) -> bool:
    return os.path.isfile(file.with_suffix(".ann"))
