"""Write a corpus, and count what the format cannot hold."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from ..core.entities import Record
from .formats import docbin, inline, native
from .formats.tagged import token_rows
from .formats.tools import doccano, label_studio
from .sink import Sink

Writer = Callable[[Iterable[Record], Sink], Iterator[str | bytes]]

CORPUS_WRITERS: dict[str, Writer] = {
    "jsonl": native.write,
    "docbin": docbin.write,
    "doccano": doccano.write,
    "label-studio": label_studio.write,
    "inline": inline.write,
    "bio": token_rows.write,
}


def write_corpus(records: Iterable[Record], stream: BinaryIO, writer: Writer, sink: Sink) -> None:
    """Text formats are written as UTF-8."""
    for index, chunk in enumerate(writer(sink.counting(records), sink)):
        if isinstance(chunk, str):
            # Readers take a first U+FEFF for a byte-order mark, so a real one needs another.
            mark = "\ufeff" if index == 0 and chunk.startswith("\ufeff") else ""
            # Half a surrogate pair in a passed-through key is written as its JSON escape.
            chunk = (mark + chunk).encode("utf-8", "backslashreplace")
        stream.write(chunk)
    sink.notes.report()
