"""Read a corpus in any supported format."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.entities import Record
from ..core.errors import MpbcnerError
from .detection import detect
from .formats import (
    cmeee,
    columns,
    docbin,
    documents,
    inline,
    json_records,
    msra,
    ontonotes,
    plain,
    table,
)
from .source import FileSource, ReadOptions, RecordError, Source, open_source
from .validation import validated

_READERS: dict[str, Callable[[FileSource], Iterator[Record]]] = {
    **dict.fromkeys(json_records.DIALECTS, json_records.read),
    "docbin": docbin.read,
    "inline": inline.read,
    "columns": columns.read,
    "bio": columns.read,
    "weibo": columns.read_weibo,
    "ontonotes": ontonotes.read,
    "msra": msra.read,
    "chip": cmeee.read_lines,
    "csv": table.read,
    "text": plain.read_lines,
}
INPUT_FORMATS = sorted([*_READERS, *documents.FORMATS])


def read_corpus(path: str | Path, options: ReadOptions | None = None) -> Iterator[Record]:
    """Stream the records of a file, of a folder, or of standard input for "-".

    What had to be dropped or repaired is counted in warnings at the end.
    """
    options = options or ReadOptions()
    path = Path(path)
    _check_options(options, path)
    is_brat = options.format is None and documents.is_brat_file(path, options)
    if is_brat or os.path.isdir(path) or options.format in documents.FORMATS:
        yield from documents.read(path, options)
        return
    with open_source(path, options) as source:
        for record in _READERS[options.format or detect(source)](source):
            yield validated(record, source)
    source.notes.report()


def read_texts(path: Path, options: ReadOptions) -> Iterator[str]:
    """Every text of a file, without its marks, and also those that labelling skipped."""
    options = replace(options, labelled=True, keep_skipped=True)
    return (record.text for record in read_corpus(path, options))


def read_examples(
    examples: Iterable[Any], options: ReadOptions | None = None, name: str = "examples"
) -> Iterator[Record]:
    """Take records as dicts, or spaCy's Docs or Examples."""
    source = Source(name, options or ReadOptions())
    try:
        for index, example in enumerate(examples):
            source.place = f"item {index}"
            if (record := _parse_example(example, source)) is not None:
                yield validated(record, source)
    except RecordError as cause:
        raise source.error(cause) from None
    source.notes.report()


def require_entities(records: Iterable[Record], name: str) -> Iterator[Record]:
    """Pass the records on, and fail at the end if none was labelled."""
    count, labelled = 0, False
    for record in records:
        count += 1
        labelled |= bool(record.entities)
        yield record
    if not count:
        raise MpbcnerError(f"{name} is empty. Give labelled examples.")
    if not labelled:
        raise MpbcnerError(
            f"{name} has {count:,} texts but no entity. Label some, as in [北京](LOC), or name "
            "the format with --format if they are there."
        )


def _parse_example(example: Any, source: Source) -> Record | None:
    from spacy.tokens import Doc
    from spacy.training import Example

    if isinstance(example, Record):
        return example
    if isinstance(example, dict):
        return json_records.parse_object(example, source)
    if isinstance(example, Example | Doc):
        return docbin.parse_doc(example if isinstance(example, Doc) else example.reference, source)
    raise RecordError(
        f'expected a dict with "text" and "spans", a Doc or an Example, but got {example!r:.60}.'
    )


def _check_options(options: ReadOptions, path: Path) -> None:
    if options.format not in (None, *INPUT_FORMATS):
        raise MpbcnerError(
            f"No format is named {options.format!r}. Choose: {', '.join(INPUT_FORMATS)}."
        )
    if os.path.isdir(path) and options.format not in (None, "text", *documents.FORMATS):
        raise MpbcnerError(f"{path} is a folder, and --format {options.format} takes a file.")
    try:
        io.TextIOWrapper(io.BytesIO(), options.encoding)
    except LookupError:
        raise MpbcnerError(
            f"No encoding is named {options.encoding!r}. Try --encoding utf-8 or gb18030."
        ) from None
