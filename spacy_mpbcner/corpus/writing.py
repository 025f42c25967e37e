"""Write a corpus, and count what the format cannot hold."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from ..core.entities import Record
from ..core.errors import MpbcnerError
from .formats import docbin, native
from .sink import Sink

WRITERS: dict[str, Callable[[Iterable[Record], Sink], Iterator[str | bytes]]] = {
    "jsonl": native.write,
    "docbin": docbin.write,
}
_FORMATS_BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".spacy": "docbin"}


def output_format(path: str | Path, to: str | None) -> str:
    name = to or (
        "jsonl" if str(path) == "-" else _FORMATS_BY_SUFFIX.get(Path(path).suffix.lower())
    )
    if name is None or name not in WRITERS:
        raise MpbcnerError(
            f"Cannot tell which format to write to {path}. End its name in "
            f"{', '.join(_FORMATS_BY_SUFFIX)}, or give --to with one of: {', '.join(WRITERS)}."
        )
    return name


def write_corpus(
    records: Iterable[Record], stream: BinaryIO, *, to: str, name: str, lang: str = "zh"
) -> int:
    """Write UTF-8, and return the number of records taken."""
    sink = Sink(name, lang)
    for index, chunk in enumerate(WRITERS[to](sink.counting(records), sink)):
        if isinstance(chunk, str):
            # Readers take a first U+FEFF for a byte-order mark, so a real one needs another.
            mark = "\ufeff" if index == 0 and chunk.startswith("\ufeff") else ""
            # Half a surrogate pair in a passed-through key is written as its JSON escape.
            chunk = (mark + chunk).encode("utf-8", "backslashreplace")
        stream.write(chunk)
    sink.notes.report()
    return sink.count
