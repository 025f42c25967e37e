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
_CSV_STARTS = ('\ufeff"document","label","text",'.encode(), '\ufeff"文件","类别","原文",'.encode())
# How the header of a user's table ends, when we have filled it in.
_RESULT_HEADER = re.compile('\ufeff"[^\r\n]*,"(?:to check|待核事项)"\r\n'.encode())


def is_own_output(path: Path) -> bool:
    """Whether we wrote this workbook, CSV or page. Among the documents, it is not one of them."""
    suffix = path.suffix.lower()
    if suffix not in (".xlsx", ".csv", ".html", ".htm") or not path.is_file():
        return False
    try:
        if suffix != ".xlsx":
            with path.open("rb") as file:
                start = file.read(8192)
            is_csv = start.startswith(_CSV_STARTS) or _RESULT_HEADER.match(start)
            return bool(is_csv or _PAGE_START.match(start))
        with zipfile.ZipFile(path) as archive, archive.open("docProps/custom.xml") as properties:
            return REGISTER_MARK.encode() in properties.read(100_000)
    except Exception:  # If it is damaged, its reader says so.
        return False
