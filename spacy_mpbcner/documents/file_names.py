"""Which files are documents, and which only stand beside them."""

import os
import re
from contextlib import suppress
from pathlib import Path

WEB_PAGES = {".html", ".htm", ".shtml", ".xhtml", ".mht", ".mhtml"}
OLD_WORKBOOKS = {".xls", ".et"}
WORKBOOKS = {".xlsx", ".xlsm", *OLD_WORKBOOKS}
DELIMITED = {".csv", ".tsv"}  # Documents in a folder. Alone, one may be a corpus.
_WORD = {".docx", ".docm", ".doc", ".wps", ".rtf"}
_PICTURES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"}
_SUFFIXES = {".pdf", ".ofd", *_WORD, *WORKBOOKS, *WEB_PAGES, *_PICTURES}
_XML_ROOTS = (b"Workbook", b"wordDocument", b"package")
PAGE_FOLDER_ENDINGS = ("_files", ".files")  # As a browser, and as Office, saves a page's parts.


def is_lock_file(path: str | os.PathLike[str]) -> bool:
    """Whether Office, WPS, LibreOffice or macOS put this beside a document of a like name."""
    return Path(path).name.startswith(("~$", ".~", "._"))


def is_document(path: str | os.PathLike[str]) -> bool:
    """Whether the name is one for `read_document`. An .xml may be anything, so it is opened."""
    if Path(path).suffix.lower() == ".xml" and os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return bool(office_xml_root(file.read(4096).replace(b"\0", b"")))
    return Path(path).suffix.lower() in _SUFFIXES and not is_lock_file(path)


def office_xml_root(start: bytes) -> bytes:
    """Empty unless these first bytes are those of a Word or Excel file that is one XML file."""
    first = re.search(rb"<(?![?!])(?:\w+:)?(\w+)[^>]*", re.sub(rb"(?s)<!--.*?-->", b"", start))
    is_office = first and first[1] in _XML_ROOTS and re.search(rb"schemas.microsoft", first[0])
    return first[1] if first and is_office else b""


def is_delimited(path: Path) -> bool:
    return path.suffix.lower() in DELIMITED


def is_archive(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".zip"


def is_page_folder(folder: Path) -> bool:
    """Whether it holds the pictures, frames and style sheets of a saved page beside it."""
    stem = folder.name[: -len(PAGE_FOLDER_ENDINGS[0])]
    pages = (folder.with_name(stem + suffix) for suffix in (*WEB_PAGES, ".doc", ".xls"))
    return folder.name.endswith(PAGE_FOLDER_ENDINGS) and any(map(os.path.isfile, pages))


def has_document_suffix(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in {".txt", *DELIMITED, *_SUFFIXES}
