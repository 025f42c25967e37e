"""Turn a file, or a bare string, into text and blocks."""

from .assembling import Document
from .file_names import is_document, is_lock_file
from .inferring import blocks_of
from .places import describe_place
from .readers.by_content import read_document, read_sheet_cells, read_sheets

__all__ = [
    "Document",
    "blocks_of",
    "describe_place",
    "is_document",
    "is_lock_file",
    "read_document",
    "read_sheet_cells",
    "read_sheets",
]
