"""Stand-ins for the paths in a saved config, which only the machine that saved it can follow."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from .errors import MpbcnerError

CACHE_VARIABLE = "MPBCNER_CACHE"
_STAND_IN = re.compile("local-path:([0-9a-f]{16})")


def hide(path: str) -> str:
    whole = os.fsencode(os.path.abspath(path))
    key = hashlib.sha256(whole).hexdigest()[:16]
    with suppress(OSError, RuntimeError):  # With no home to write in, `reveal` gives the remedy.
        _folder().mkdir(parents=True, exist_ok=True)
        if not (_folder() / key).is_file() or (_folder() / key).read_bytes() != whole:
            (_folder() / key).write_bytes(whole)
    return f"local-path:{key}"


def reveal(setting: str) -> str:
    """Anything but a stand-in comes back as it is."""
    if not (found := _STAND_IN.fullmatch(setting)):
        return setting
    try:
        return os.fsdecode((_folder() / found[1]).read_bytes())
    except (OSError, RuntimeError):
        raise MpbcnerError("core:stand_in", setting=setting) from None


def _folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or Path.home() / ".cache" / "mpbcner", "paths")
