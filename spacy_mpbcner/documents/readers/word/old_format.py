"""Turn a .doc or a .wps into a .docx, which keeps what is struck, hidden or deleted apart."""

from pathlib import Path

import doc2docx
from doc2docx.errors import Doc2DocxError, EncryptedDocumentError

from ....core.errors import MpbcnerError


def convert_old_word(path: Path, scratch: Path) -> Path:
    try:
        doc2docx.convert(path, converted := scratch / "converted.docx")
    except EncryptedDocumentError:
        raise MpbcnerError("files:password") from None
    except Doc2DocxError as error:
        raise MpbcnerError("files:old_word_unread", error=error) from None
    return converted
