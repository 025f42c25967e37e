"""Windows refuses a path of 260 characters or more, unless it is written in its extended form."""

import os
from pathlib import Path


def unlimited(folder: Path) -> Path:
    """The same folder, named so that what lies deep in it can be opened."""
    whole = Path(os.path.abspath(folder))
    return Path(extended_form(str(whole))) if whole.drive else folder


def extended_form(whole: str) -> str:
    if whole.startswith(("\\\\?\\", "\\\\.\\")):
        return whole
    return "\\\\?\\" + ("UNC" + whole[1:] if whole.startswith("\\\\") else whole)
