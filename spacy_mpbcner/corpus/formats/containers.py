"""Zip archives and workbooks, opened as the files of text that they hold."""

import csv
import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from ...core.messages import Message
from ...documents import read_sheets
from ..source import MAX_WHOLE_FILE_LENGTH, FileSource, RecordError
from .json_values import JsonObject, read_objects

STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF-")


def open_archive(content: bytes) -> zipfile.ZipFile | None:
    """None unless this is a zip of JSON files."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile:
        return None
    if sum(member.file_size for member in archive.infolist()) > MAX_WHOLE_FILE_LENGTH:
        raise RecordError("formats:unpacks_too_large", limit=MAX_WHOLE_FILE_LENGTH)
    return archive if any(map(_is_json, archive.namelist())) else None


def archived_rows(archive: zipfile.ZipFile, source: FileSource) -> Iterator[JsonObject]:
    source.is_archive = True
    for name in sorted(archive.namelist()):
        source.place = name
        if name.endswith("/") or Path(name).name.startswith("."):
            continue
        if not _is_json(name):
            source.note("formats:not_json_skipped")
            continue
        try:
            member = source.inner(name, archive.read(name), source.options.encoding)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise RecordError("formats:cannot_unpack", error=error) from None
        try:
            for row in read_objects(member):
                source.place = Message("core:within", outer=name, inner=member.place)
                yield row
        except RecordError as cause:
            raise member.error(cause) from None


def open_sheets(source: FileSource, notes: list[Message], *, with_hidden: bool) -> list[FileSource]:
    """Each sheet that is not empty, as a CSV whose lines are its rows."""
    sheets = []
    for name, rows in read_sheets(source.path, notes, with_hidden=with_hidden).items():
        csv.writer(text := io.StringIO()).writerows(rows)
        sheets.append(
            source.inner(Message("corpus:sheet", name=name), text.getvalue().encode(), "utf-8")
        )
        sheets[-1].sheet = name
    return sheets


def _is_json(name: str) -> bool:
    return name.lower().endswith((".jsonl", ".json"))
