"""Turn a Word, PDF or Excel file, or a picture of a page, into text and places."""

from ..core.blocks import Place
from .assembling import Document
from .places import PLACES, Places, describe_place, keys_of_part, place_at, places_of
from .readers.choosing import is_document, is_lock_file, read_document, read_sheets

__all__ = [
    "PLACES",
    "Document",
    "Place",
    "Places",
    "describe_place",
    "is_document",
    "is_lock_file",
    "keys_of_part",
    "place_at",
    "places_of",
    "read_document",
    "read_sheets",
]
