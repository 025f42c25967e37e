"""Folders in which to write what is not finished."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

# Not mkdtemp's 0o700, which on Windows also shuts others out of whatever is moved from the folder.
_PRIVATE = 0o1700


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
    with making(folder), ExitStack() as stack:
        (scratch := folder / f".{token_hex(4)}.partial").mkdir(_PRIVATE)
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        yield scratch
