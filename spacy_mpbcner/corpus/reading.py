"""Read a corpus in any supported format."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ..core.entities import Record
from ..core.errors import MpbcnerError
from .detection import detect
from .formats import docbin, json_records, msra, plain
from .source import FileSource, ReadOptions, RecordError, Source
from .validation import validated

STANDARD_STREAM = "-"

READERS: dict[str, Callable[[FileSource], Iterator[Record]]] = {
    **dict.fromkeys(json_records.DIALECTS, json_records.read),
    "docbin": docbin.read,
    "msra": msra.read,
    "text": plain.read_lines,
}


def read_corpus(path: str | Path, options: ReadOptions | None = None) -> Iterator[Record]:
    """Stream the records of a file, or of standard input for "-".

    What had to be dropped or repaired is counted in warnings at the end.
    """
    options = options or ReadOptions()
    _check_options(options)
    path = Path(path)
    is_pipe = str(path) == STANDARD_STREAM
    try:
        with open(sys.stdin.fileno() if is_pipe else path, "rb", closefd=not is_pipe) as stream:
            source = FileSource(path, "standard input" if is_pipe else str(path), stream, options)
            yield from _checked(_read_file(source), source)
    except OSError as error:
        raise MpbcnerError(f"Cannot read {error.filename or path}: {error.strerror}.") from None


def read_examples(examples: Iterable[Any]) -> Iterator[Record]:
    """Take records as dicts, or spaCy's Docs or Examples."""
    from spacy.tokens import Doc
    from spacy.training import Example

    source = Source("examples", ReadOptions())

    def parse() -> Iterator[Record]:
        for index, example in enumerate(examples):
            source.place = f"item {index}"
            if isinstance(example, Record):
                yield example
            elif isinstance(example, Example | Doc):
                doc = example.reference if isinstance(example, Example) else example
                yield docbin.parse_doc(doc, source)
            elif not isinstance(example, dict):
                raise RecordError(
                    'expected a dict with "text" and "spans", a Doc or an Example, '
                    f"but got {example!r:.60}."
                )
            elif (record := json_records.parse_object(example, source)) is not None:
                yield record

    return _checked(parse(), source)


def _read_file(source: FileSource) -> Iterator[Record]:
    yield from READERS[source.options.format or detect(source)](source)


def _checked(records: Iterator[Record], source: Source) -> Iterator[Record]:
    try:
        for record in records:
            yield validated(record, source)
    except RecordError as cause:
        raise source.error(cause) from None
    source.notes.report()


def _check_options(options: ReadOptions) -> None:
    if options.format is not None and options.format not in READERS:
        raise MpbcnerError(f"No format is named {options.format!r}. Choose: {', '.join(READERS)}.")
    try:
        io.TextIOWrapper(io.BytesIO(), options.encoding)
    except LookupError:
        raise MpbcnerError(
            f"No encoding is named {options.encoding!r}. Try --encoding utf-8 or gb18030."
        ) from None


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
            f"{name} has {count:,} texts but no entity. Label some, or name the format with "
            "--format if they are there."
        )
