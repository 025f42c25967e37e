"""Outputs appear whole or not at all, and replace nothing unasked.

Each is checked before the work, written in a scratch folder on its own disk, and checked again
before it takes its name, since something else may have taken that in the meantime.
"""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ...corpus.sink import Sink, WriteOptions
from ...corpus.source import STANDARD_STREAM
from ...corpus.writing import write_corpus
from .writers import WRITERS, choose_writer

_NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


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
    tidying = _own_temporary_folder() if writer is WRITERS["xlsx"] else nullcontext()
    with new_file(path, overwrite=overwrite) as stream, tidying:
        write_corpus(records, stream, writer, sink)
    return sink.count


@contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """Give a stream whose file takes the name `path` when it is done. "-" is standard output."""
    if str(path) == STANDARD_STREAM:
        with writing("standard output"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    with writing(path), scratch_in(claim_file(path, overwrite=overwrite).parent) as scratch:
        with open(scratch / "new", "wb") as stream:
            yield stream
        place_file(scratch / "new", path, overwrite=overwrite)


def claim_file(path: Path, *, overwrite: bool) -> Path:
    """The file that `path` stands for, if it may be written."""
    target = Path(os.path.realpath(path))
    if path.exists() or target.is_symlink():
        if not path.is_file():
            raise MpbcnerError(f"{path} is not a file. Name a file, or - for standard output.")
        if not overwrite:
            raise MpbcnerError(f"{path} exists. Give --overwrite to replace it.")
    return target


def place_file(finished: Path, path: Path, *, overwrite: bool) -> None:
    target = claim_file(path, overwrite=overwrite)
    if target.exists():
        shutil.copymode(target, finished)
    os.replace(finished, target)


@contextmanager
def making(folder: Path) -> Iterator[None]:
    """Make a folder and its parents, and take back those that stay empty."""
    missing = [one for one in (folder, *folder.parents) if not os.path.lexists(one)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for one in missing:
            with suppress(OSError):
                one.rmdir()


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """It is hidden, because `folder` may be an input too, and readers skip what is hidden."""
    with making(folder), tempfile.TemporaryDirectory(".partial", ".", folder) as scratch:
        yield Path(scratch)


@contextmanager
def writing(name: object) -> Iterator[None]:
    """Turn a failure to write into one message."""
    try:
        yield
    except (BrokenPipeError, MpbcnerError):
        raise
    except Exception as error:
        if cause := lack_of_room(error):
            raise MpbcnerError(f"Cannot write {name}: {cause}") from None
        if isinstance(error, OSError):
            raise MpbcnerError(f"Cannot write {name}: {error.strerror or error}.") from None
        raise


def lack_of_room(error: Exception) -> str | None:
    """Libraries wrap the system's error in their own, but they keep its words."""
    remedy = "Free some space on its disk, and in the temporary folder, which TMPDIR can move."
    return next((f"{words}. {remedy}" for words in _NO_ROOM if words in str(error)), None)


@contextmanager
def _own_temporary_folder() -> Iterator[None]:
    """xlsxwriter leaves its temporary files behind when it fails."""
    with tempfile.TemporaryDirectory() as scratch:
        usual, tempfile.tempdir = tempfile.tempdir, scratch
        try:
            yield
        finally:
            tempfile.tempdir = usual
