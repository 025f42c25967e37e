"""Tell the files that we wrote from the documents that they were saved among."""

import zipfile
from pathlib import Path

#: The name of a property that each of our workbooks has.
REGISTER_MARK = "spacy-mpbcner register"


def is_register(path: Path) -> bool:
    """Whether we wrote this workbook. Among the documents, it is not one of them."""
    if path.suffix.lower() != ".xlsx" or not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive, archive.open("docProps/custom.xml") as properties:
            return REGISTER_MARK.encode() in properties.read(100_000)
    except Exception:  # If it is damaged, its reader says so.
        return False
