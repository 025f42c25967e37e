"""The zip of XML parts that holds a .docx or an .xlsx."""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import IO, Any
from urllib.parse import unquote

from lxml import etree

from ...core.errors import MpbcnerError
from ...core.messages import Message
from .. import limits

Element = Any  # lxml has no types.
_SAFE: dict[str, Any] = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}
_UNPACKED = "office:xml_bytes"


def name_of(element: Element) -> str:
    """The tag without its namespace, which differs in Strict Open XML."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    for key, value in element.items():
        if key.endswith("}" + name):
            return value
    return ""


def parse(file: IO[bytes], **settings: Any) -> Element:
    return _without_doctype(etree.parse(file, etree.XMLParser(**_SAFE, **settings)).getroot())


def stream(file: IO[bytes], *names: str) -> Iterator[Element]:
    """Each element of these names, forgotten once the next is asked for."""
    elements = etree.iterparse(file, tag=["{*}" + one for one in names], **_SAFE)
    for count, (_, element) in enumerate(elements):
        yield element if count else _without_doctype(element)
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._parts = {
            part.filename.replace("\\", "/").lower(): part for part in archive.infolist()
        }
        self._links: dict[str, list[Element]] = {}
        self._limit, self._unpacked = limits.WORD_BYTES, 0
        self.main = next(iter(self.related("", "officeDocument").values()), "")

    def limit_to(self, limit: int) -> None:
        self._limit = limit
        size = sum(part.file_size for name, part in self._parts.items() if name.endswith(".xml"))
        limits.refuse_past(limit, size, _UNPACKED)

    def related(self, part: str, *kinds: str) -> dict[str, str]:
        """The parts of these kinds that `part` points to, by the id that it knows them by."""
        folder, name = posixpath.split(part)
        if part not in self._links:
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            self._links[part] = [*self.tree(listing)] if listing in self._parts else []
        return {
            link.get("Id"): posixpath.normpath(
                posixpath.join("/", folder, unquote(link.get("Target")).replace("\\", "/"))
            )[1:].lower()
            for link in self._links[part]
            if link.get("Type").rpartition("/")[2] in kinds and link.get("TargetMode") != "External"
        }

    def has(self, part: str) -> bool:
        return part in self._parts

    def tree(self, part: str) -> Element:
        with self._open(part) as file:
            return parse(file)

    def content(self, part: str) -> bytes:
        with self._open(part) as file:
            return file.read()

    def stream(self, part: str, *names: str) -> Iterator[Element]:
        with self._open(part) as file:
            yield from stream(file, *names)

    def _open(self, name: str) -> IO[bytes]:
        if name not in self._parts:
            raise ValueError(Message("office:part_missing", name=name))
        part = self._parts[name]
        # Only with these does zipfile stop at the size that the archive declares.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(Message("office:odd_compression"))
        if part.file_size > limits.DENSE_BYTES:
            ratio = part.file_size // max(part.compress_size, 1)
            limits.refuse_past(limits.DENSITY, ratio, "files:density", "office:save_again")
        self._unpacked += part.file_size
        limits.refuse_past(self._limit, self._unpacked, _UNPACKED)
        return self._archive.open(part)


def _without_doctype(element: Element) -> Element:
    if element.getroottree().docinfo.internalDTD is not None:
        raise MpbcnerError("office:xml_entities")
    return element
