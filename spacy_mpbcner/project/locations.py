"""Where the user's projects are: in a folder of Documents, or wherever a command has put them."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from pathvalidate import is_valid_filename
from platformdirs import user_documents_path, user_state_path

from ..core.errors import MpbcnerError
from ..core.project_folder import PROJECT_FILE, is_project

_LONGEST_NAME = 50
_MOST_REMEMBERED = 50


def projects_folder() -> Path:
    return user_documents_path() / "mpbcner"


def folder_for(name: str) -> Path:
    """Of a new project. The name must do on any system, since projects are passed on."""
    if not (re.fullmatch(rf"[^.].{{0,{_LONGEST_NAME - 1}}}", name) and _is_plain(name)):
        raise MpbcnerError("project:bad_name", longest=_LONGEST_NAME)
    if os.path.lexists(folder := projects_folder() / name):
        raise MpbcnerError("project:name_taken", name=name)
    return folder


def _is_plain(name: str) -> bool:
    return name.replace("\u3000", " ").isprintable() and is_valid_filename(name, "universal")


def known_projects() -> dict[Path, float]:
    """With the time of each one's last use, the latest first."""
    folders = filter(is_project, [*projects_folder().glob("*"), *map(Path, _remembered())])
    times = {one.resolve(): (one / PROJECT_FILE).stat().st_mtime for one in folders}
    return dict(sorted(times.items(), key=lambda pair: -pair[1]))


def remember(folder: Path) -> None:
    folders = [*dict.fromkeys([str(folder.resolve()), *_remembered()])]
    with suppress(OSError):  # The project itself needs no home folder.
        _memory().parent.mkdir(parents=True, exist_ok=True)
        _memory().write_text(json.dumps(folders[:_MOST_REMEMBERED]), "ascii")


def _remembered() -> list[str]:
    with suppress(OSError, ValueError):
        return json.loads(_memory().read_bytes())
    return []


def _memory() -> Path:
    return user_state_path("mpbcner", appauthor=False) / "projects.json"
