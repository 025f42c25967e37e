"""Windows' shells pass `*.docx` on as it is, and leave it to the program to find the files."""

import glob
import os
from pathlib import Path

from ..core.errors import MpbcnerError
from ..documents import is_lock_file


def expanded(argument: object) -> object:
    """An argument that takes several paths gets every match. One that takes one needs just one."""
    if isinstance(argument, list):
        return [match for one in argument for match in _matches(one)]
    first, *others = _matches(argument)
    if others:
        raise MpbcnerError("cli:several_matches", pattern=argument, count=1 + len(others))
    return first


def _matches(given: object) -> list[object]:
    """Brackets stand for themselves, as in 审报[2024]*.docx."""
    if not isinstance(given, Path) or os.path.lexists(given):
        return [given]
    found = sorted(glob.glob(str(given).replace("[", "[[]")))
    return [Path(one) for one in found if not is_lock_file(one)] or [given]
