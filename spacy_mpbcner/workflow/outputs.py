"""Outputs appear whole or not at all, and replace nothing unasked."""

import json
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

_PIPELINE_PARTS = ("config.cfg", "meta.json", "tokenizer", "vocab", ".DS_Store")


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
    """Write to a `.partial` file, which takes the name when it is done. "-" is standard output."""
    if str(path) == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with writing(path):
        target = claim_file(path, overwrite=overwrite)
        partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
        try:
            with open(partial, "wb") as stream:
                if target.exists():
                    shutil.copymode(target, partial)
                yield stream
            os.replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)


def claim_file(path: Path, *, overwrite: bool) -> Path:
    """The file that `path` stands for, if it may be written. Its folder is made."""
    if path.exists() and not path.is_file():
        raise MpbcnerError(f"{path} is not a file. Name a file, or - for standard output.")
    _refuse_to_replace(path, overwrite)
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


@contextmanager
def new_pipeline_folder(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Give an empty folder that takes the name `path` when it is done."""
    with writing(path):
        if path.exists() and (path.is_file() or any(path.iterdir())):
            _refuse_other_files(path)
            _refuse_to_replace(path, overwrite)
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=f"{target.name}.partial-", dir=target.parent))
    new, old = scratch / "new", scratch / "old"
    try:
        new.mkdir()
        yield new
        with writing(path):
            if target.exists():
                target.rename(old)
            new.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(scratch)


def require_empty_folder(path: Path) -> None:
    with writing(path):
        if path.exists() and (path.is_file() or any(path.iterdir())):
            raise MpbcnerError(f"{path} exists and is not an empty folder. Name a new one.")


def _refuse_other_files(folder: Path) -> None:
    """Replacing a pipeline deletes its folder, which must not take a user's files with it."""
    try:
        components = json.loads((folder / "meta.json").read_bytes())["components"]
    except (OSError, ValueError, KeyError, TypeError):
        raise MpbcnerError(
            f"{folder} exists and is not a pipeline, so it is never replaced. Name a new folder."
        ) from None
    if others := sorted(set(os.listdir(folder)) - {*_PIPELINE_PARTS, *components}):
        raise MpbcnerError(
            f"{folder} holds {others[0]}, which is no part of the pipeline and would be deleted. "
            "Move it, or name a new folder."
        )


def _refuse_to_replace(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise MpbcnerError(f"{path} exists. Give --overwrite to replace it.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MpbcnerError(f"Cannot write {path}: {error.strerror or error}.") from None
