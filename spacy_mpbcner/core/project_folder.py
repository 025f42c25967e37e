"""Tell a labelling project from a folder of documents."""

import os
from pathlib import Path

PROJECT_FILE = "project.sqlite"


def is_project(path: Path) -> bool:
    return os.path.isfile(path / PROJECT_FILE)
