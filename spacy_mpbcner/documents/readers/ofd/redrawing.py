"""Find an OFD's pages, with their templates, annotations and resources."""

import io
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ofdkit.package import Package
from PIL import Image, UnidentifiedImageError

from ....core.messages import Message
from ... import limits
from ..office import Element
from ..pages.troubles import Troubles
from .objects import Painter, numbers
from .sketch import Matrix, PdfWriter, Sketch

_A4 = (0, 0, 210, 297)
_LARGE_PICTURE = 5_000  # In mm². Seals, logos and codes are smaller.
_MUCH_TEXT = 200  # In characters. A picture with so many on it is a background.
_MOST_PIXELS = 3_500  # On a side. OCR reads at less.


def convert_ofd(path: Path, pdf: IO[bytes], notes: list[Message]) -> None:
    writer, troubles, number = PdfWriter(pdf), Troubles(), 0
    with Package(path) as package:
        parts = _Parts(package)
        entry, root = parts.at("", "OFD.xml")
        for link in root.iterfind("{*}DocBody/{*}DocRoot"):
            document = _OfdDocument(parts, *parts.at(entry, link.text))
            limits.refuse_past(limits.PAGES, number + len(document.pages), "files:pages")
            for page in document.pages:
                number += 1
                sketch, trouble = document.sketch(page)
                if trouble:
                    troubles.add(trouble, number)
                writer.add_page(sketch)
            if attached := document.count_attachments():
                notes.append(Message("pages:attachments", count=attached))
    if not number:
        raise ValueError(Message("files:no_page"))
    notes += troubles.notes()
    writer.finish()


class _Parts:
    """Counts each time that a part is read, since many pages may name the same one."""

    def __init__(self, package: Package) -> None:
        self.package, self._size = package, 0

    def at(self, base: str, location: str | None) -> tuple[str, Element]:
        name, _ = self.content(base, location)
        return name, self.package.read_xml(name)

    def content(self, base: str, location: str | None) -> tuple[str, bytes]:
        if (name := self.package.resolve(base, location)) is None:
            raise ValueError(Message("office:part_missing", name=location))
        content = self.package.read(name)
        self._size += len(content)
        limits.refuse_past(limits.OFD_BYTES, self._size, "files:unpacked_bytes")
        return name, content


class _OfdDocument:
    def __init__(self, parts: _Parts, name: str, root: Element) -> None:
        self._parts, self._name, self._root = parts, name, root
        self.pages = root.findall("{*}Pages/{*}Page")
        self._templates = {one.get("ID"): one for one in root.iterfind("*/{*}TemplatePage")}
        links = root.findall("*/{*}PublicRes") + root.findall("*/{*}DocumentRes")
        self._resources = self._read_resources(name, links)
        self._annotations = {
            page.get("PageID"): (listing, page.findtext("{*}FileLoc"))
            for listing, own in self._optional(name, root.findall("{*}Annotations"))
            for page in own
        }

    def count_attachments(self) -> int:
        """An invoice's XML says again what its page says."""
        listings = self._optional(self._name, self._root.findall("{*}Attachments"))
        files = (one.text or "" for _, own in listings for one in own.iterfind("*/{*}FileLoc"))
        return sum(not file.strip().lower().endswith((".xml", ".xbrl")) for file in files)

    def sketch(self, entry: Element) -> tuple[Sketch, str]:
        """Also the code of a message, if not all of the page could be drawn."""
        name, page = self._parts.at(self._name, entry.get("BaseLoc"))
        areas = page.findtext("*/{*}PhysicalBox"), self._root.findtext("*/*/{*}PhysicalBox")
        box = numbers(areas[0] or areas[1]) or _A4
        resources = self._resources | self._read_resources(name, page.findall("{*}PageRes"))
        painter = Painter(sketch := Sketch(*box), resources)
        for unit in self._units(page, entry.get("ID")):
            painter.draw(unit)
        text = "".join(painter.shown_texts).strip()
        if 4 * text.count("\ufffd") >= len(text) > 0:
            return Sketch(*box), "files:nameless_font"
        large = [(at, one) for at, one in painter.pictures if _area(at) > _LARGE_PICTURE]
        if text:  # OCR would see the sketch's own shapes in place of this text.
            return sketch, "files:pictures_with_text" if large and len(text) < _MUCH_TEXT else ""
        try:
            sketch.pictures = [(matrix, self._grey(resource)) for matrix, resource in large]
        except UnidentifiedImageError:
            return sketch, "files:unusual_scan"
        return sketch, ""

    def _units(self, page: Element, page_id: str) -> Iterator[Element]:
        layers: dict[bool, list[Element]] = {False: [], True: []}
        for link in page.iterfind("{*}Template"):
            if (template := self._templates.get(link.get("TemplateID"))) is not None:
                _, root = self._parts.at(self._name, template.get("BaseLoc"))
                is_above = link.get("ZOrder", template.get("ZOrder")) == "Foreground"
                layers[is_above] += root.findall("{*}Content")
        yield from (*layers[False], *page.findall("{*}Content"), *layers[True])
        if page_id in self._annotations and self._parts.package.resolve(
            *self._annotations[page_id]
        ):
            _, annotations = self._parts.at(*self._annotations[page_id])
            yield from (one for one in annotations if one.get("Type") != "Watermark")

    def _read_resources(self, base: str, links: list[Element]) -> dict[str, Element]:
        resources = {}
        for name, root in self._optional(base, links):
            for resource in root.iterfind("*/*[@ID]"):
                resource.set("file", name)
                resource.set("folder", root.get("BaseLoc", ""))
                resources[resource.get("ID")] = resource
        return resources

    def _optional(self, base: str, links: list[Element]) -> list[tuple[str, Element]]:
        """Writers name such parts, and then leave them out."""
        present = (link for link in links if self._parts.package.resolve(base, link.text))
        return [self._parts.at(base, link.text) for link in present]

    def _grey(self, resource: Element) -> Any:
        location = posixpath.join(resource.get("folder"), resource.findtext("{*}MediaFile", ""))
        with Image.open(io.BytesIO(self._parts.content(resource.get("file"), location)[1])) as file:
            limits.refuse_past(limits.PIXELS, file.width * file.height, "files:pixels")
            picture = file.convert("LA")
        picture.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
        paper = Image.new("L", picture.size, 255)
        paper.paste(picture.getchannel("L"), mask=picture.getchannel("A"))
        return paper


def _area(matrix: Matrix) -> float:
    return abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])
