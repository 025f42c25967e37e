"""Outputs appear whole or not at all, and replace nothing unasked."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..core.entities import Record
from ..core.errors import MpbcnerError
from ..corpus.sink import Sink, WriteOptions
from ..corpus.source import STANDARD_STREAM
from ..corpus.writing import choose_writer, write_corpus


def save_records(
    records: Iterable[Record],
    path: Path,
    options: WriteOptions | None = None,
    *,
    overwrite: bool = False,
) -> int:
    """Return the number of records taken."""
    options = options or WriteOptions()
    writer = choose_writer(path, options.format)
    sink = Sink("standard output" if str(path) == STANDARD_STREAM else str(path), options)
    with new_file(path, overwrite=overwrite) as stream:
        write_corpus(records, stream, writer, sink)
    return sink.count


@contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """Write to `path.partial`, which takes the name when it is done. "-" is standard output."""
    if str(path) == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.exists() and not path.is_file():
        raise MpbcnerError(f"{path} is not a file. Name a file to write, or - for standard output.")
    _refuse_to_replace(path, overwrite)
    target = path.resolve()
    partial = target.with_name(target.name + ".partial")
    with _writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(partial, "wb") as stream:
                yield stream
            os.replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def new_pipeline_folder(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Give an empty folder that takes the name `path` when it is done."""
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        if not ((path / "config.cfg").is_file() and (path / "meta.json").is_file()):
            raise MpbcnerError(
                f"{path} exists and is not a pipeline, so it is never replaced. Name a new folder."
            )
        _refuse_to_replace(path, overwrite)
    target = path.resolve()
    with _writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=f"{target.name}.partial-", dir=target.parent))
        new, old = scratch / "new", scratch / "old"
        try:
            new.mkdir()
            yield new
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            shutil.rmtree(scratch)


def _refuse_to_replace(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise MpbcnerError(f"{path} exists. Give --overwrite to replace it.")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MpbcnerError(f"Cannot write {path}: {error.strerror or error}.") from None
