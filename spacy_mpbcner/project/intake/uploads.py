"""Keep a copy of each file that the user adds in the page."""

import filecmp
import os
from itertools import count
from pathlib import Path
from typing import Literal

from pathvalidate import sanitize_filename

from ...core.errors import MpbcnerError
from ...core.project_folder import PROJECT_FILE
from ...documents.limits import FOLDER_DEPTH
from ..session import Session
from ..store import sources
from ..store.database import ProjectRefusal, connected, transaction
from ..store.sources import ADDED

# In bytes. Together they leave room for a number within any system's 255.
_LONGEST_STEM, _LONGEST_SUFFIX = 220, 20
#: What to do if another file has the name.
OnClash = Literal["ask", "replace", "keep"]


def place_for(session: Session, name: str) -> Path:
    """`name` is the way to it from what was dropped, with slashes. It may be anything."""
    parts = [*map(_safe_name, name.split("/"))]
    if len(parts) > FOLDER_DEPTH or any(
        not part or part.startswith(".") or part.lower() == PROJECT_FILE for part in parts
    ):
        raise MpbcnerError("project:bad_file_name", deepest=FOLDER_DEPTH)
    return session.added.joinpath(*parts)


def keep_upload(session: Session, upload: Path, place: Path, on_clash: OnClash) -> None:
    """It then waits to be read."""
    # The transaction also keeps two uploads from taking one name.
    with connected(session.folder) as db, transaction(db):
        if on_clash != "replace" and _differs(upload, place):
            if on_clash == "ask":
                raise ProjectRefusal("project:file_exists")
            numbered = (place.with_stem(f"{place.stem} ({n})") for n in count(2))
            place = next(one for one in numbered if not _differs(upload, one))
        sources.restore_file(db, (ADDED, place.relative_to(session.added).as_posix()))
        sources.begin_reading(db, ADDED)
        if not place.exists() or _differs(upload, place):
            place.parent.mkdir(parents=True, exist_ok=True)
            upload.replace(place)


def _differs(upload: Path, place: Path) -> bool:
    return os.path.lexists(place) and not filecmp.cmp(upload, place, shallow=False)


def _safe_name(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    suffix = suffix and "." + sanitize_filename(suffix[1:], "_", max_len=_LONGEST_SUFFIX)
    return (sanitize_filename(stem, "_", max_len=_LONGEST_STEM) + suffix).rstrip(". ")
