"""Tell the files that we wrote from the documents that they were saved among."""

import re
import zipfile
from pathlib import Path

#: The name of a property that each of our workbooks has.
REGISTER_MARK = "spacy-mpbcner register"
# How the pages of every release begin.
_PAGE_START = re.compile(
    rb'<!doctype html>\s+<html lang="[\w-]*">\s+<meta charset="utf-8">\s+<meta [^>]*>\s+'
    rb"<meta [^>]*default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">"
)


def is_own_output(path: Path) -> bool:
    """Whether we wrote this workbook or page. Among the documents, it is not one of them."""
    suffix = path.suffix.lower()
    if suffix not in (".xlsx", ".html", ".htm") or not path.is_file():
        return False
    try:
        if suffix != ".xlsx":
            with path.open("rb") as page:
                return _PAGE_START.match(page.read(1024)) is not None
        with zipfile.ZipFile(path) as archive, archive.open("docProps/custom.xml") as properties:
            return REGISTER_MARK.encode() in properties.read(100_000)
    except Exception:  # If it is damaged, its reader says so.
        return False
