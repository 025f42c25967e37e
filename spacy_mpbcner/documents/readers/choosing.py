"""Choose a file's reader by what the file holds, and say what is wrong where none fits."""

import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from ...core.errors import MpbcnerError, warn
from ...core.messages import Message
from .. import limits
from ..assembling import Document, assemble
from ..file_names import OLD_WORKBOOKS, WEB_PAGES, is_lock_file
from ..text import Content, paragraphs_in

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM....\0\0|RIFF....WEBP", re.DOTALL)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_BINARY = re.compile(rb"[\x01-\x08\x0e-\x1a]")


def read_document(
    path: str | os.PathLike[str], notes: list[Message] | None = None, name: str | None = None
) -> list[Document]:
    """The file's text: one part, several past a million characters, or none if it has no text.

    Raises `MpbcnerError` if the file cannot be read. What in it was left out gets a warning, and
    is added to `notes`. Both call the file `name`, or else by its path.
    """
    notes, name = [] if notes is None else notes, name or os.fspath(path)
    with _naming(name):
        parts = assemble(_read_contents(Path(path), notes, with_hidden=False))
    if not (parts or notes):
        notes.append(Message("files:no_text"))
    for note in notes:
        warn("core:at", place=name, cause=note)
    return parts


def read_sheets(
    path: Path, notes: list[Message], *, with_hidden: bool
) -> dict[str, list[list[str]]]:
    """Each filled sheet's rows, from A1. An empty row has no cells, and the others one width.

    Rules and labels are wanted `with_hidden` rows, columns and sheets, whatever filter was left on.
    What was left out is added to `notes`.
    """
    from xlsxwriter.utility import xl_cell_to_rowcol

    cells: dict[str, dict[int, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
    sheets = {}
    with _naming(str(path)):
        contents = _read_contents(path, notes, with_hidden)
        for text, place, *_ in chain.from_iterable(map(paragraphs_in, contents)):
            if "sheet" not in place:
                raise MpbcnerError("files:no_workbook")
            if "cell" in place and text:
                row, column = xl_cell_to_rowcol(place["cell"])
                cells[str(place["sheet"])][row][column] = text
        size = 0
        for name, rows in cells.items():
            height, width = 1 + max(rows), 1 + max(map(max, rows.values()))
            size += height + len(rows) * width
            limits.refuse_past(limits.TABLE_CELLS, size, "files:table_cells")
            sheets[name] = [
                [rows[row].get(column, "") for column in range(width)] if row in rows else []
                for row in range(height)
            ]
    return sheets


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except MpbcnerError as error:
        raise MpbcnerError("core:at", place=name, cause=error) from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        cause = Message("files:cannot_open", error=error)
        raise MpbcnerError("core:at", place=name, cause=cause) from None
    except ImportError:  # The installation is at fault, and not the file.
        raise
    except Exception as error:  # Each library has its own errors for senseless bytes.
        cause = Message("files:damaged", error=error)
        raise MpbcnerError("core:at", place=name, cause=cause) from error


def _read_contents(path: Path, notes: list[Message], with_hidden: bool) -> Iterator[Content]:
    if is_lock_file(path):
        raise MpbcnerError("files:lock_file")
    with path.open("rb") as file:
        head = file.read(4096)
    if not head:
        raise MpbcnerError("files:empty")
    if head.startswith(b"PK\3\4"):
        return _read_package(path, notes, with_hidden)
    if head.startswith(_COMPOUND_FILE):
        return _read_compound_file(path, notes, with_hidden)
    if _PICTURE.match(head):
        from .pages.pictures import read_picture

        return read_picture(path, notes)
    if b"%PDF-" in head[:1024]:
        from .pages.pdf import read_pdf

        return read_pdf(path, notes)
    return _read_markup(path, head, notes, with_hidden)


def _read_package(
    file: Path | IO[bytes], notes: list[Message], with_hidden: bool
) -> Iterator[Content]:
    from .excel.xlsx import read_workbook
    from .office import Package
    from .word.body import read_word

    with zipfile.ZipFile(file) as archive:
        package = Package(archive)
        if package.main.endswith("workbook.xml"):
            yield from read_workbook(package, notes, with_hidden)
        elif "document" in package.main:
            yield from read_word(package, notes)
        else:
            raise MpbcnerError("files:other_package")


def _read_compound_file(path: Path, notes: list[Message], with_hidden: bool) -> Iterator[Content]:
    """Old Office files have this wrapping, and so do new ones that are encrypted."""
    from .excel.xls import read_old_workbook
    from .word.old_format import convert_old_word

    limits.refuse_past(limits.EXCEL_BYTES, path.stat().st_size, "files:bytes")
    content = path.read_bytes()
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise MpbcnerError("files:password")
    # Either kind may have the other embedded in it, and then only the name tells them apart.
    word, workbook = (name.encode("utf-16-le") in content for name in ("WordDocument", "Workbook"))
    if workbook if word != workbook else path.suffix.lower() in OLD_WORKBOOKS:
        yield from read_old_workbook(content, notes, with_hidden)
        return
    limits.refuse_past(limits.WORD_BYTES, len(content), "files:bytes")
    with TemporaryDirectory() as scratch:
        yield from _read_package(convert_old_word(path, Path(scratch)), notes, with_hidden)


def _read_markup(
    path: Path, head: bytes, notes: list[Message], with_hidden: bool
) -> Iterator[Content]:
    from .html.contents import read_html
    from .html.saved import from_file, from_mime, is_mime

    # Whatever its encoding, it begins in ASCII.
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    is_named_page = path.suffix.lower() in WEB_PAGES and not _BINARY.search(start)
    if not (start.startswith(b"<") or is_mime(start) or is_named_page):
        raise MpbcnerError("files:unknown_kind")
    limits.refuse_past(limits.MARKUP_BYTES, path.stat().st_size, "files:bytes")
    yield from read_html(from_mime(path.read_bytes()) if is_mime(start) else from_file(path), notes)
