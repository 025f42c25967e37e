"""A saved page's text, and the frames and style sheets that were saved with it."""

import email
import os
from collections.abc import Callable
from email.message import Message as MimePart
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from ....core.messages import Message
from ... import limits
from ...encodings import decode_markup
from ...file_names import PAGE_FOLDER_ENDINGS


class Resource(NamedTuple):
    address: str
    text: str


class SavedPage:
    """`find` gives the bytes at an address and their declared encoding, if they were saved."""

    def __init__(self, address: str, find: Callable[[str], tuple[bytes, str] | None]) -> None:
        self._address, self._find, self._size = address, find, 0

    def main(self) -> Resource:
        if (page := self.linked(self._address, "")) is None:
            raise ValueError(Message("files:no_page"))
        return page

    def linked(self, link: str, base: str) -> Resource | None:
        try:
            address = urljoin(base, link.strip().replace("\\", "/")).partition("#")[0]
        except ValueError:
            return None
        if (found := self._find(address)) is None:
            return None
        content, label = found
        self._size += len(content)
        limits.refuse_past(limits.MARKUP_BYTES, self._size, "files:bytes")
        return Resource(address, decode_markup(content, label))


def from_file(path: Path) -> SavedPage:
    """Of the files beside the page, only those in the folder that was saved with it are found."""
    folders = (path.with_name(path.stem + ending) for ending in PAGE_FOLDER_ENDINGS)
    files = {"/": path} | {
        f"/{folder.name}/{file.name}": file
        for folder in filter(os.path.isdir, folders)
        for file in folder.iterdir()
        if file.is_file() and not file.is_symlink()
    }

    def find(address: str) -> tuple[bytes, str] | None:
        if (file := files.get(unquote(address))) is None:
            return None
        limits.refuse_past(limits.MARKUP_BYTES, file.stat().st_size, "files:bytes")
        return file.read_bytes(), ""

    return SavedPage("/", find)


def from_mime(content: bytes) -> SavedPage:
    message = email.message_from_bytes(_unpadded(content.removeprefix(b"\xef\xbb\xbf").lstrip()))
    parts: dict[str, MimePart] = {}
    main = None
    for part in message.walk():
        address = "".join(str(part.get("Content-Location", "")).split()).replace("\\", "/")
        address = address.partition("#")[0] or "page"
        for key in address, "cid:" + str(part.get("Content-ID", "")).strip("<> "):
            parts.setdefault(unquote(key), part)
        if main is None and part.get_content_type() in ("text/html", "application/xhtml+xml"):
            main, parts[unquote(address)] = address, part

    def find(address: str) -> tuple[bytes, str] | None:
        part = parts.get(unquote(address))
        body = None if part is None else part.get_payload(decode=True)
        if part is None or not isinstance(body, bytes):
            return None
        # Word says us-ascii here, and the true encoding in the page.
        return body, part.get_content_charset("").replace("us-ascii", "")

    return SavedPage(main or "none", find)


def _unpadded(content: bytes) -> bytes:
    """Blanks at a line's end hide where headers end and where a line goes on.

    In a binary line, as of UTF-16, such a byte is half a character.
    """
    return b"\n".join(
        line if b"\0" in line else line.rstrip(b" \t\r") for line in content.split(b"\n")
    )
