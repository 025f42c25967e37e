"""Read a photo or a scan that is a picture file. A TIFF may hold many pages."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps

from ....core.messages import Message
from ... import limits
from ...text import Content
from . import ocr
from .flow import join_pages
from .troubles import Troubles

_SHRINK = "pages:shrink_it"


def read_picture(path: Path, notes: list[Message]) -> Iterator[Content]:
    troubles, pages = Troubles(), []
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            file = Image.open(path)
    except Image.DecompressionBombError:
        limits.refuse_past(limits.PIXELS, limits.PIXELS + 1, "files:pixels", _SHRINK)
    with file:
        # A phone's JPEG may have a second frame, which is the same photo.
        count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
        limits.refuse_past(limits.PAGES, count, "files:pages")
        for index in range(count):
            file.seek(index)
            limits.refuse_past(limits.PIXELS, file.width * file.height, "files:pixels", _SHRINK)
            picture = ImageOps.exif_transpose(file)
            if picture.mode.startswith("I;16"):  # Converting would clip it to white.
                picture = picture.point(lambda value: value / 256).convert("L")
            pages.append(ocr.read_page(picture, index + 1, troubles))
    notes += troubles.notes()
    return join_pages(pages)
