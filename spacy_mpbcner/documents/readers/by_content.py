"""Choose a file's reader by what the file holds, and say what is wrong where none fits.

A reader is imported for the first file of its kind, since its libraries take long to load.
"""

import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from ...core.errors import MpbcnerError, warn
from ...core.messages import Message
from .. import limits
from ..assembling import Document, assemble
from ..encodings import decode_markup
from ..file_names import DELIMITED, OLD_WORKBOOKS, WEB_PAGES, is_lock_file, office_xml_root
from ..text import Cell, Content, FilledCell, Paragraph, Table, paragraphs_in

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM....\0\0|RIFF....WEBP", re.DOTALL)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MIME = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:mime-version|content-type):", re.I)
_BINARY = re.compile(r"[\x01-\x08\x0e-\x1a]")


def read_document(
    path: str | os.PathLike[str], notes: list[Message] | None = None, name: str | None = None
) -> list[Document]:
    """The file's text: one part, several past a million characters, or none if it has no text.

    Raises `MpbcnerError` if the file cannot be read. What in it was left out gets a warning, and
    is added to `notes`. Both call the file `name`, or else by its path.
    """
    notes, name = [] if notes is None else notes, name or os.fspath(path)
    with _naming(name):
        parts = assemble(_Chooser(notes, with_hidden=False).read(Path(path)))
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
    sheets, size = {}, 0
    for name, cells in read_sheet_cells(path, notes, with_hidden=with_hidden).items():
        rows: dict[int, dict[int, str]] = defaultdict(dict)
        for cell in cells:
            rows[cell.row][cell.column] = cell.text
        height, width = 1 + max(rows), 1 + max(map(max, rows.values()))
        size += height + len(rows) * width
        with _naming(str(path)):
            limits.refuse_past(limits.TABLE_CELLS, size, "files:table_cells")
        sheets[name] = [
            [rows[row].get(column, "") for column in range(width)] if row in rows else []
            for row in range(height)
        ]
    return sheets


def read_sheet_cells(
    path: Path, notes: list[Message], *, with_hidden: bool
) -> dict[str, list[FilledCell]]:
    """Each filled sheet's filled cells, row by row. A merged one comes once."""
    sheets: dict[str, list[FilledCell]] = defaultdict(list)
    with _naming(str(path)):
        for content in _Chooser(notes, with_hidden).read(path):
            for cell in content.cells if isinstance(content, Table) else [Cell([content], 0, 0)]:
                for text, place, *_ in chain.from_iterable(map(paragraphs_in, cell.content)):
                    if "sheet" not in place:
                        raise MpbcnerError("files:no_workbook")
                    if "cell" in place and text:
                        sheets[str(place["sheet"])].append(FilledCell(text, *cell[1:5]))
    return dict(sheets)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except MpbcnerError as error:
        raise MpbcnerError("core:at", place=name, cause=error) from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        cause = Message("files:cannot_open", error=error)
        raise MpbcnerError("core:at", place=name, cause=cause) from None
    except ImportError as error:  # The installation is at fault, and not the file.
        cause = Message("files:library_missing", error=error)
        raise MpbcnerError("core:at", place=name, cause=cause) from error
    except Exception as error:  # Each library has its own errors for senseless bytes.
        cause = Message("files:damaged", error=error)
        raise MpbcnerError("core:at", place=name, cause=cause) from error


@dataclass
class _Chooser:
    """For one file, and the files that a .docx holds."""

    notes: list[Message]
    with_hidden: bool
    depth: int = 0
    unpacked: int = 0

    def read(self, path: Path) -> Iterable[Content]:
        if is_lock_file(path):
            raise MpbcnerError("files:lock_file")
        with path.open("rb") as file:
            head = file.read(4096)
        if not head:
            raise MpbcnerError("files:empty")
        if head.startswith(b"PK\3\4"):
            return self._package(path)
        if head.startswith(_COMPOUND_FILE):
            return self._compound_file(path)
        if _PICTURE.match(head):
            from .pages.pictures import read_picture

            return read_picture(path, self.notes)
        if b"%PDF-" in head[:1024]:
            from .pages.pdf import read_pdf

            return read_pdf(path, self.notes)
        return self._markup(path, head)

    def _package(self, file: Path | IO[bytes]) -> Iterator[Content]:
        from .office import Package

        with zipfile.ZipFile(file) as archive:
            if self.depth:
                self.unpacked += sum(part.file_size for part in archive.infolist())
                limits.refuse_past(limits.WORD_BYTES, self.unpacked, "files:unpacked_bytes")
            package = Package(archive)
            if isinstance(file, Path) and (package.has("ofd.xml") or package.has("/ofd.xml")):
                yield from self._ofd(file)
            elif package.main.endswith("workbook.xml"):
                from .excel.xlsx import read_workbook

                yield from read_workbook(package, self.notes, self.with_hidden)
            elif "document" in package.main:
                from .word.body import read_word

                yield from read_word(package, self.notes, self._chunk)
            else:
                raise MpbcnerError("files:other_package")

    def _chunk(self, name: str, content: bytes) -> list[Content]:
        if name.endswith(".txt") or not content:
            lines = decode_markup(content).splitlines()
            return [
                Paragraph(one, {"paragraph": at}) for at, one in enumerate(lines) if one.strip()
            ]
        self.depth += 1
        limits.refuse_past(limits.CHUNK_DEPTH, self.depth, "files:nested_files")
        with TemporaryDirectory() as scratch:
            (file := Path(scratch, "chunk.html")).write_bytes(content)
            contents = list(self.read(file))
        self.depth -= 1
        return contents

    def _ofd(self, path: Path) -> Iterator[Content]:
        from .ofd.redrawing import convert_ofd
        from .pages.pdf import read_pdf

        with TemporaryDirectory() as scratch:
            with (sketch := Path(scratch, "sketch.pdf")).open("wb") as file:
                convert_ofd(path, file, self.notes)
            yield from read_pdf(sketch, self.notes)

    def _compound_file(self, path: Path) -> Iterator[Content]:
        """Old Office files have this wrapping, and so do new ones that are encrypted."""
        limits.refuse_past(limits.EXCEL_BYTES, path.stat().st_size, "files:bytes")
        content = path.read_bytes()
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise MpbcnerError("files:password")
        # Either kind may have the other embedded in it, and then only the name tells them apart.
        word, book = (name.encode("utf-16-le") in content for name in ("WordDocument", "Workbook"))
        if book if word != book else path.suffix.lower() in OLD_WORKBOOKS:
            from .excel.xls import read_old_workbook

            yield from read_old_workbook(content, self.notes, self.with_hidden)
            return
        from .word.old_format import convert_old_word

        limits.refuse_past(limits.MARKUP_BYTES, len(content), "files:bytes")
        with TemporaryDirectory() as scratch:
            yield from self._package(convert_old_word(path, Path(scratch), self.notes))

    def _markup(self, path: Path, head: bytes) -> Iterable[Content]:
        # Whatever its encoding, markup begins in ASCII.
        start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        suffix, is_text = path.suffix.lower(), not _BINARY.search(decode_markup(head))
        if is_text or start.startswith((b"<", b"{")):
            limits.refuse_past(limits.MARKUP_BYTES, path.stat().st_size, "files:bytes")
        if start.startswith(b"{\\rtf"):
            from .rtf.converting import convert_rtf

            content = path.read_bytes()
            return self._package(convert_rtf(content[content.index(b"{") :]))
        if root := office_xml_root(start):
            return self._office_xml(path, root)
        if (
            (is_mime := _MIME.match(start))
            or start[:1] == b"<"
            or (is_text and suffix in WEB_PAGES)
        ):
            from .html.saved import from_file, from_mime
            from .html.web_page import read_html

            return read_html(
                from_mime(path.read_bytes()) if is_mime else from_file(path), self.notes
            )
        if is_text and suffix in OLD_WORKBOOKS | DELIMITED:
            from .excel.delimited import read_delimited

            text = decode_markup(path.read_bytes())
            return [read_delimited(text, path.stem, is_sure=suffix in DELIMITED)]
        raise MpbcnerError("files:unknown_kind")

    def _office_xml(self, path: Path, root: bytes) -> Iterable[Content]:
        from .excel.excel_xml import STREAMED, read_excel_xml
        from .office import parse, stream
        from .word.word_xml import convert_word_xml

        # Without its declaration, which may name an encoding that it no longer has.
        text = re.sub(r"^\s*<\?xml\s[^>]*>", "", decode_markup(path.read_bytes()))
        file = io.BytesIO(text.encode())
        if root == b"Workbook":
            return read_excel_xml(stream(file, *STREAMED), self.notes, self.with_hidden)
        return self._package(convert_word_xml(parse(file, huge_tree=True)))  # For its pictures.
