"""Choose a file's reader by what the file holds, and say what is wrong where none fits."""

import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from ...core.errors import MpbcnerError, warn
from .. import limits
from ..assembling import Document, assemble
from ..text import Content, paragraphs_in

_PICTURES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"}
_OLD_WORKBOOKS = {".xls", ".et"}
_REFUSED = {".doc", ".wps", ".ofd"}  # These get a message, and are not passed over.
WORKBOOKS = {".xlsx", ".xlsm", *_OLD_WORKBOOKS}
_SUFFIXES = {".docx", ".docm", ".pdf", *WORKBOOKS, *_PICTURES, *_REFUSED}
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM....\0\0|RIFF....WEBP", re.DOTALL)
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<|\{\\rtf|MIME-Version)")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Open it in the program that made it, and save it as .docx, .xlsx or PDF."


def is_lock_file(path: str | os.PathLike[str]) -> bool:
    """Whether Office, WPS, LibreOffice or macOS put this beside a document of a like name."""
    return Path(path).name.startswith(("~$", ".~", "._"))


def is_document(path: str | os.PathLike[str]) -> bool:
    """Whether the name is one for `read_document`. The file is not opened."""
    return Path(path).suffix.lower() in _SUFFIXES and not is_lock_file(path)


def read_document(path: str | os.PathLike[str], notes: list[str] | None = None) -> list[Document]:
    """The file's text: one part, several past a million characters, or none if it has no text.

    Raises `MpbcnerError` if the file cannot be read. What in it was left out gets a warning, and
    is added to `notes`.
    """
    notes = [] if notes is None else notes
    with _naming(path):
        parts = assemble(_read_contents(Path(path), notes, with_hidden=False))
    if not (parts or notes):
        notes.append("it has no text.")
    for note in notes:
        warn(f"{path}: {note}")
    return parts


def read_sheets(path: Path, notes: list[str], *, with_hidden: bool) -> dict[str, list[list[str]]]:
    """Each filled sheet's rows, from A1. An empty row has no cells, and the others one width.

    Rules and labels are wanted `with_hidden` rows, columns and sheets, whatever filter was left on.
    What was left out is added to `notes`.
    """
    from xlsxwriter.utility import xl_cell_to_rowcol

    cells: dict[str, dict[int, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
    sheets = {}
    with _naming(path):
        contents = _read_contents(path, notes, with_hidden)
        for text, place, *_ in chain.from_iterable(map(paragraphs_in, contents)):
            if "sheet" not in place:
                raise MpbcnerError("it is not a workbook. Give a CSV file or an .xlsx.")
            if "cell" in place and text:
                row, column = xl_cell_to_rowcol(place["cell"])
                cells[str(place["sheet"])][row][column] = text
        size = 0
        for name, rows in cells.items():
            height, width = 1 + max(rows), 1 + max(map(max, rows.values()))
            size += height + len(rows) * width
            limits.refuse_past(limits.TABLE_CELLS, size, "cells in tables, empty ones included")
            sheets[name] = [
                [rows[row].get(column, "") for column in range(width)] if row in rows else []
                for row in range(height)
            ]
    return sheets


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except MpbcnerError as error:
        raise MpbcnerError(f"{path}: {error}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        remedy = "Check its name, and that you may read it."
        raise MpbcnerError(f"{path}: it cannot be opened ({error.strerror}). {remedy}") from None
    except ImportError:  # The installation is at fault, and not the file.
        raise
    except Exception as error:  # Each library has its own errors for senseless bytes.
        remedy = "Get a new copy, or open it and save it again."
        raise MpbcnerError(f"{path}: it is damaged or incomplete ({error}). {remedy}") from error


def _read_contents(path: Path, notes: list[str], with_hidden: bool) -> Iterator[Content]:
    if is_lock_file(path):
        raise MpbcnerError("it only accompanies a document of a like name. Give that one.")
    with path.open("rb") as file:
        head = file.read(1024)
    if not head:
        raise MpbcnerError("it is empty (0 bytes). Copy or download it again.")
    if head.startswith(b"PK"):
        return _read_package(path, notes, with_hidden)
    if head.startswith(_COMPOUND_FILE):
        return _read_compound_file(path, notes, with_hidden)
    if _PICTURE.match(head):
        from .pages.pictures import read_picture

        return read_picture(path, notes)
    if b"%PDF-" in head:
        from .pages.pdf import read_pdf

        return read_pdf(path, notes)
    if _MARKUP.match(head):
        raise MpbcnerError(f"despite its name, it is a web page, XML or RTF. {_SAVE_AGAIN}")
    raise MpbcnerError(
        "despite its name, it is not Word, PDF, Excel or a picture. If it is plain text, rename "
        "it to .txt or .csv. If security software has encrypted it, export a decrypted copy."
    )


def _read_package(path: Path, notes: list[str], with_hidden: bool) -> Iterator[Content]:
    from .excel.xlsx import read_workbook
    from .office import Package
    from .word.body import read_word

    with zipfile.ZipFile(path) as archive:
        package = Package(archive)
        if package.main.endswith("workbook.xml"):
            yield from read_workbook(package, notes, with_hidden)
        elif "document" in package.main:
            yield from read_word(package, notes)
        else:
            raise MpbcnerError(
                f"it is an archive, or a format such as OFD that cannot be read. {_SAVE_AGAIN}"
            )


def _read_compound_file(path: Path, notes: list[str], with_hidden: bool) -> Iterator[Content]:
    """Old Office files have this wrapping, and so do new ones that are encrypted."""
    from .excel.sheet import PASSWORD
    from .excel.xls import read_old_workbook

    limits.refuse_past(limits.EXCEL_BYTES, path.stat().st_size, "bytes")
    content = path.read_bytes()
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise MpbcnerError(PASSWORD)
    # Either kind may have the other embedded in it, and then only the name tells them apart.
    word, workbook = (name.encode("utf-16-le") in content for name in ("WordDocument", "Workbook"))
    if workbook if word != workbook else path.suffix.lower() in _OLD_WORKBOOKS:
        return read_old_workbook(content, notes, with_hidden)
    raise MpbcnerError(
        "it is in an old format of Word or WPS. Open it there, and save it as .docx."
    )
