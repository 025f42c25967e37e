"""Outputs appear whole or not at all, and replace nothing unasked.

Each is checked before the work, written in a scratch folder on its own disk, and checked again
before it takes its name, since something else may have taken that in the meantime.
"""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...core.scratch import scratch_in
from ...corpus.sink import Sink, WriteOptions
from ...corpus.source import STANDARD_STREAM
from ...corpus.writing import write_corpus
from ...register.own_table.result import Result
from .writers import choose_writer

_NO_ROOM = [OSError(one, os.strerror(one)) for one in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]
_STANDARD_OUTPUT = Message("workflow:standard_output")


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
    sink = Sink(str(_STANDARD_OUTPUT if str(path) == STANDARD_STREAM else path), options)
    with new_file(path, overwrite=overwrite) as stream:
        write_corpus(records, stream, writer, sink)
    return sink.count


@contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """Give a stream whose file takes the name `path` when it is done. "-" is standard output."""
    if str(path) == STANDARD_STREAM:
        with writing(_STANDARD_OUTPUT):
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
            raise MpbcnerError("workflow:not_a_file", path=path)
        if not overwrite:
            raise MpbcnerError("workflow:exists", path=path)
    return target


def place_file(finished: Path, path: Path, *, overwrite: bool) -> None:
    target = claim_file(path, overwrite=overwrite)
    if target.exists():
        shutil.copymode(target, finished)
    os.replace(finished, target)


@contextmanager
def writing(name: object) -> Iterator[None]:
    """Turn a failure to write into one message."""
    try:
        yield
    except (BrokenPipeError, MpbcnerError):
        raise
    except Exception as error:
        if cause := lack_of_room(error):
            raise MpbcnerError("workflow:cannot_write", path=name, cause=cause) from None
        if isinstance(error, OSError):
            raise MpbcnerError("workflow:write_failed", path=name, error=error) from None
        raise


def lack_of_room(error: Exception) -> Message | None:
    """Libraries wrap the system's error in their own, but they keep its words."""
    found = (one for one in _NO_ROOM if str(one.strerror) in str(error))
    return next((Message("workflow:no_room", error=one) for one in found), None)
