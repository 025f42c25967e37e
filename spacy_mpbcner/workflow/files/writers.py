"""Every kind of output: the corpus formats, and the register's, which do not read back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...corpus.formats.texts.office_files import UNREAD, UNREAD_MESSAGES, reasons_of
from ...corpus.output_formats import CORPUS_WRITERS, Writer, write_corpus
from ...corpus.sink import Sink, WriteOptions
from ...corpus.source import STANDARD_STREAM
from ...register.describing import describe, stored_mentions
from ...register.own_table.result import Result
from ...register.own_table.writing import result_bytes, result_csv
from ...register.rows.filled import GAPS, ROWS
from ...register.sheets.csv_file import csv_lines
from ...register.sheets.earlier_sums import doubting_earlier_sums
from ...register.sheets.entries import Entry
from ...register.sheets.values_table import passages_with_values, values_head
from ...register.sheets.workbook import workbook_bytes
from ...view.pages import passages, render
from .outputs import STANDARD_OUTPUT, new_file


def _entries(records: Iterable[Record], sink: Sink) -> Iterator[Entry]:
    """Spans that come from a file may have been edited, so their values are read again."""
    read = stored_mentions if sink.options.has_values else describe
    for record in records:
        unread = [one.words(sink.options.headers) for one in reasons_of(record)]
        ours = {"file": True, UNREAD: unread, UNREAD_MESSAGES: unread}
        ours |= dict.fromkeys((ROWS, GAPS), GAPS in record.extra)
        keys = {key: value for key, value in record.extra.items() if not ours.get(key)}
        yield Entry(record.name(sink.count), record, read(record), keys, unread)


def _registered(records: Iterable[Record], sink: Sink) -> Iterator[Entry]:
    return doubting_earlier_sums(_entries(records, sink))


def _write_csv(records: Iterable[Record], sink: Sink) -> Iterator[str | bytes]:
    return csv_lines(_registered(records, sink), sink.options.headers)


def _write_workbook(records: Iterable[Record], sink: Sink) -> Iterator[bytes]:
    return workbook_bytes(_registered(records, sink), sink.options.headers)


def _write_page(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    lang = sink.options.headers
    named = (
        (entry.name, passages_with_values(entry, passages(entry.record), lang))
        for entry in _registered(records, sink)
    )
    title, head = Message("view:entities").words(lang), values_head(lang)
    return render("records.html", title=title, records=named, head=head, lang=sink.options.lang)


WRITERS: dict[str, Writer] = CORPUS_WRITERS | {
    "csv": _write_csv,
    "xlsx": _write_workbook,
    "html": _write_page,
}
_FORMATS_BY_SUFFIX = {".ndjson": "jsonl", ".spacy": "docbin"} | {
    f".{name}": name for name in ("jsonl", "bio", "csv", "xlsx", "html")
}


_RESULT_WRITERS = {"csv": result_csv, "xlsx": result_bytes}


def save_records(
    records: Iterable[Record],
    path: Path,
    options: WriteOptions | None = None,
    *,
    overwrite: bool = False,
    result: Result | None = None,
) -> int:
    """Return the number of records taken."""
    options = options or WriteOptions()
    options = replace(options, headers=result.language) if result else options
    writer = choose_writer(path, options.format, result)
    sink = Sink(str(STANDARD_OUTPUT if str(path) == STANDARD_STREAM else path), options)
    with new_file(path, overwrite=overwrite) as stream:
        write_corpus(records, stream, writer, sink)
    return sink.count


def choose_writer(path: Path, to: str | None, result: Result | None = None) -> Writer:
    """With a `result`, a spreadsheet is the user's own table, and not the register."""
    name = format_of(path, to)
    if result is None or name not in _RESULT_WRITERS:
        return WRITERS[name]
    write = _RESULT_WRITERS[name]
    return lambda records, sink: write(result, _entries(records, sink))


def is_spreadsheet(path: Path, to: str | None) -> bool:
    return format_of(path, to) in _RESULT_WRITERS


def format_of(path: Path, to: str | None) -> str:
    if str(path) == STANDARD_STREAM:
        to = to or "jsonl"
    name = to or _FORMATS_BY_SUFFIX.get(path.suffix.lower())
    if name is None or name not in WRITERS:
        raise MpbcnerError(
            "register:unknown_output", path=path, suffixes=[*_FORMATS_BY_SUFFIX], formats=[*WRITERS]
        )
    return name
