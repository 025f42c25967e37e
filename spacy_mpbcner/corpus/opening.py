"""Read a corpus in any supported format."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from ..core.entities import Record
from ..core.errors import MpbcnerError, warn
from ..core.messages import Message
from ..documents import is_document
from ..documents.file_names import WORKBOOKS
from .detection import detect, detect_tags
from .formats import containers, dialects, docbin, inline
from .formats.json_values import looks_like_json, read_objects
from .formats.research import by_character
from .formats.tagged import ontonotes, sentences, slashes, token_rows
from .formats.texts import folder, plain, table
from .formats.tools import yedda
from .source import FileSource, ReadOptions, RecordError, Source, open_source
from .unread_labels import noting_unread_labels
from .validation import validated


def _read_json(source: FileSource) -> Iterator[Record]:
    if source.options.format == "label-studio" and not looks_like_json(source.head):
        return table.read(source)
    return dialects.read_rows(read_objects(source), source)


_READERS: dict[str, Callable[[FileSource], Iterator[Record]]] = {
    **dict.fromkeys(dialects.DIALECTS, _read_json),
    "docbin": docbin.read,
    "inline": inline.read,
    "yedda": yedda.read,
    "columns": token_rows.read,
    "bio": token_rows.read,
    "weibo": partial(token_rows.read, positions=True),
    "tagged-lines": sentences.read,
    "ontonotes": ontonotes.read,
    "msra": slashes.read_msra,
    "peoples-daily": slashes.read_peoples_daily,
    "chip": by_character.read_chip,
    "csv": table.read,
    "text": plain.read,
}
INPUT_FORMATS = sorted([*_READERS, *folder.FORMATS])


def read_corpus(path: str | Path, options: ReadOptions | None = None) -> Iterator[Record]:
    """Stream the records of a file, of a folder, or of standard input for "-".

    What had to be dropped or repaired is counted in warnings at the end.
    """
    options = options or ReadOptions()
    path = Path(path)
    check_options(options, path)
    if folder.takes(path, options):
        yield from folder.read(path, options)
        return
    with open_source(path, options) as source:
        is_named = is_document(path)
        if not (is_named or source.starts_with(*containers.STARTS)):
            yield from _read_as(options.format or detect(source), source)
        elif not is_named and (archive := containers.open_archive(source.stream.read())):
            records = dialects.read_rows(containers.archived_rows(archive, source), source)
            yield from _checked(noting_unread_labels(records, source), source)
        elif not os.path.isfile(path):
            raise RecordError("corpus:document_piped")
        elif tables := _find_tables(source):
            for name, sheet in tables:
                yield from _read_as(name, sheet)
        else:
            yield from folder.read(path, options, as_document=True)


def read_examples(
    examples: Iterable[Any], options: ReadOptions | None = None, name: str = "examples"
) -> Iterator[Record]:
    """Take records as dicts, or spaCy's Docs or Examples."""
    source = Source(name, options or ReadOptions())
    return _checked(_parse_examples(examples, source), source)


def require_entities(records: Iterable[Record], name: str) -> Iterator[Record]:
    """Pass the records on, and fail at the end if none was labelled."""
    count, labelled = 0, False
    for record in records:
        count += 1
        labelled |= bool(record.entities)
        yield record
    if not count:
        raise MpbcnerError("corpus:empty", name=name)
    if not labelled:
        raise MpbcnerError("corpus:no_entity", name=name, count=count)


def _read_as(name: str, source: FileSource) -> Iterator[Record]:
    return _checked(noting_unread_labels(_READERS[name](source), source), source)


def _checked(records: Iterable[Record], source: Source) -> Iterator[Record]:
    try:
        for record in records:
            yield validated(record, source)
    except RecordError as cause:
        raise source.error(cause) from None
    source.notes.report()


def _find_tables(source: FileSource) -> list[tuple[str, FileSource]]:
    """A workbook's sheets of tags or of texts, with their formats. With none, it is a document."""

    def name_format(sheet: FileSource) -> str | None:
        tagged = None if options.column else detect_tags(sheet)
        return tagged or ("csv" if table.has_texts(sheet) else None)

    def named_sheets(with_hidden: bool) -> list[tuple[str | None, FileSource]]:
        notes.clear()
        sheets = containers.open_sheets(source, notes, with_hidden=with_hidden)
        return [(name_format(sheet), sheet) for sheet in sheets]

    options = source.options
    notes: list[Message] = []
    if is_document(source.path) and source.path.suffix.lower() not in WORKBOOKS:
        return []
    is_asked = options.column or options.format not in (None, "text")
    try:
        sheets = named_sheets(with_hidden=False)
        # A filter that was left on must not take tokens out of their sentences.
        if notes and any(name not in (None, "csv") for name, _ in sheets):
            sheets = named_sheets(with_hidden=True)
    except MpbcnerError:
        if is_asked:
            raise
        return []
    if not any(name for name, _ in sheets):
        return [(options.format or "csv", sheet) for _, sheet in sheets if is_asked]
    for note in notes:
        warn("core:at", place=source.path, cause=note)
    for sheet in (sheet for name, sheet in sheets if not name):
        warn("corpus:sheet_skipped", name=sheet.name)
    return [(options.format or name, sheet) for name, sheet in sheets if name]


def _parse_examples(examples: Iterable[Any], source: Source) -> Iterator[Record]:
    def numbered() -> Iterator[Any]:
        for index, example in enumerate(examples):
            source.place = Message("corpus:item", index=index)
            yield example

    for are_rows, run in groupby(numbered(), key=lambda example: isinstance(example, dict)):
        records = (dialects.read_rows if are_rows else _parse_objects)(run, source)
        yield from noting_unread_labels(records, source) if are_rows else records


def _parse_objects(examples: Iterable[Any], source: Source) -> Iterator[Record]:
    from spacy.tokens import Doc
    from spacy.training import Example

    for one in examples:
        if isinstance(one, Record):
            yield one
        elif isinstance(one, Example | Doc):
            yield docbin.parse_doc(one if isinstance(one, Doc) else one.reference, source)
        else:
            raise RecordError("corpus:bad_example", given=f"{one!r:.60}")


def check_options(options: ReadOptions, path: Path) -> None:
    if options.format not in (None, *INPUT_FORMATS):
        raise MpbcnerError("corpus:no_such_format", format=options.format, formats=INPUT_FORMATS)
    if os.path.isdir(path) and options.format not in (None, "text", *folder.FORMATS):
        raise MpbcnerError("corpus:folder_for_file", path=path, format=options.format)
    try:
        io.TextIOWrapper(io.BytesIO(), options.encoding or "utf-8")
    except LookupError:
        raise MpbcnerError("corpus:no_such_encoding", encoding=options.encoding) from None
