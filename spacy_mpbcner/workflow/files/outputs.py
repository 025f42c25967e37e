"""Outputs appear whole or not at all, and replace nothing unasked.

Each is checked before the work, written in a scratch folder on its own disk, and checked again
before it takes its name, since something else may have taken that in the meantime.
"""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...core.scratch import scratch_in
from ...corpus.source import STANDARD_STREAM

STANDARD_OUTPUT = Message("workflow:standard_output")
_NO_ROOM = [OSError(one, os.strerror(one)) for one in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


@contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """Give a stream whose file takes the name `path` when it is done. "-" is standard output."""
    if str(path) == STANDARD_STREAM:
        with writing(STANDARD_OUTPUT):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    with writing(path), scratch_in(folder := claim_file(path, overwrite=overwrite).parent) as own:
        with open(new := own / "new", "wb") as stream:
            yield stream
        try:
            place_file(new, path, overwrite=overwrite)
        except PermissionError:
            kept = new.rename(folder / (kept_name(path.stem) + path.suffix))
            raise MpbcnerError("workflow:opened_meanwhile", path=path, kept=kept) from None


def claim_file(path: Path, *, overwrite: bool) -> Path:
    """The file that `path` stands for, if it may be written."""
    if os.access(target := _target(path, overwrite), os.W_OK):
        try:
            open(target, "r+b").close()  # Windows refuses this while Excel has the file open.
        except PermissionError:
            raise MpbcnerError("workflow:in_use", path=path) from None
    return target


def place_file(finished: Path, path: Path, *, overwrite: bool) -> None:
    if (target := _target(path, overwrite)).exists():
        shutil.copymode(target, finished)
    os.replace(finished, target)


def kept_name(name: str) -> str:
    """For finished work that cannot take its place."""
    return f"{name[:40]}-kept-{token_hex(4)}"


def _target(path: Path, overwrite: bool) -> Path:
    target = Path(os.path.realpath(path))
    if path.exists() or target.is_symlink():
        if not path.is_file():
            raise MpbcnerError("workflow:not_a_file", path=path)
        if not overwrite:
            raise MpbcnerError("workflow:exists", path=path)
    return target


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
