"""The predictions made so far, from which a stopped run goes on."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ...corpus.formats import native
from ...corpus.output_formats import write_corpus
from ...corpus.sink import Sink
from ...corpus.source import ReadOptions, Source
from ...documents.packing import unpacked
from ...register.rows.filled import GAPS, ROWS


def _input_line(keys: dict[str, Any]) -> str:
    """Without what a prediction gives."""
    return native.dump_line({k: one for k, one in keys.items() if k not in ("spans", ROWS, GAPS)})


class Journal:
    """`OUT.partial` holds our JSON Lines, whatever OUT's format. `OUT.partial.model` says whose."""

    def __init__(self, output: Path) -> None:
        output = Path(os.path.realpath(output)) if os.path.islink(output) else output
        self.path = Path(f"{output}.partial")
        self._model = Path(f"{output}.partial.model")
        self._lock = Path(f"{output}.partial.lock")

    @property
    def has_records(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two runs at once would each write every record."""
        if os.path.lexists(self.path) and not self._model.exists():
            raise MpbcnerError("predict:in_the_way", path=self.path)
        try:
            lock = FileLock(self._lock).acquire(blocking=False)
        except Timeout:
            raise MpbcnerError("predict:another_run", path=self.path) from None
        try:
            with lock:
                try:
                    yield
                finally:
                    if not self.has_records:
                        self.path.unlink(missing_ok=True)
                        self._model.unlink(missing_ok=True)
        finally:
            self._lock.unlink(missing_ok=True)

    def start(self, model: str) -> None:
        self._model.touch()
        self.path.write_bytes(b"")
        self._model.write_text(model, encoding="ascii")

    def skip_done(self, records: Iterator[Record], model: str) -> int:
        """Take from `records` those that are already written, and return their number."""
        if self._model.read_bytes() != model.encode():
            raise MpbcnerError("predict:another_pipeline", path=self.path)
        count = size = 0
        with self.path.open("r+b") as stream:
            for line in stream:
                try:
                    done = json.loads(line) if line.endswith(b"\n") else None
                except ValueError:
                    done = None
                if not isinstance(done, dict):
                    break  # A kill or a power cut tore this line.
                count, size = count + 1, size + len(line)
                record = next(records, None)
                if not record or _input_line(native.to_json(record)) != _input_line(done):
                    raise MpbcnerError("predict:another_input", number=count, path=self.path)
            stream.truncate(size)
        return count

    def append(self, records: Iterable[Record], sink: Sink) -> None:
        with self.path.open("ab") as stream:

            def flushed() -> Iterator[Record]:
                for record in records:
                    yield record
                    stream.flush()

            write_corpus(flushed(), stream, native.write, sink)

    def read(self) -> Iterator[Record]:
        source = Source(str(self.path), ReadOptions())
        with self.path.open("rb") as stream:
            for line in stream:
                yield unpacked(native.parse(json.loads(line), source))
