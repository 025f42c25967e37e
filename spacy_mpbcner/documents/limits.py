"""How much of one file is read. docs/documents.md states the figures that users may meet.

pdfium unpacks a PDF's streams, and xlrd a sheet of an .xls, with no limit of ours on their memory.
"""

from ..core.errors import MpbcnerError
from ..core.messages import Message

PART_LENGTH = 1_000_000  # spaCy's own max_length.
CHARACTERS = 50_000_000
WORD_BYTES = 100_000_000  # Its XML is held whole, while a sheet's is streamed.
EXCEL_BYTES = 500_000_000
DENSE_BYTES, DENSITY = 50_000_000, 200  # Real XML of that size packs to a tenth or a fiftieth.
CELLS = 2_000_000  # Each takes about 1.2 kB, from the file to its mention.
TABLE_CELLS = 20_000_000
PAGES = 5_000
PAGE_CHARACTERS = 200_000
PIXELS = 120_000_000
MARKUP_BYTES = 200_000_000  # Of a web page with its frames and styles, or of RTF or Office's XML.
ELEMENTS = 3_000_000
ELEMENT_DEPTH = 5_000  # Pages that never close their tags come to hundreds.
TABLE_DEPTH, FRAME_DEPTH = 30, 10
STYLE_SHEET_LENGTH = 10_000_000
STYLE_TRIES = 2_000_000_000  # Selectors times elements.
OFD_BYTES = 2_000_000_000
PAGE_SHAPES, SHAPE_DEPTH = 500_000, 100
CHUNK_DEPTH = 5  # Of files within a .docx.
MEMBERS, ARCHIVE_BYTES = 100_000, 20_000_000_000  # With those of the archives within it.
ARCHIVE_DEPTH, FOLDER_DEPTH = 5, 50


def refuse_past(limit: int, count: int, what: str, remedy: str = "files:split_it") -> None:
    """`what` and `remedy` are the codes of messages with no parameters."""
    if count > limit:
        raise MpbcnerError(
            "files:past_limit", limit=limit, what=Message(what), remedy=Message(remedy)
        )
