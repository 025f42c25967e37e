"""Turn a .doc or a .wps into a .docx, which keeps what is struck, hidden or deleted apart."""

import re
from pathlib import Path

import doc2docx
from doc2docx.errors import Doc2DocxError, EncryptedDocumentError

from ....core.errors import MpbcnerError
from ....core.messages import Message

# Of the converter's many remarks, those that mean that text or a table's grid may be lost.
_LOSSES = re.compile(
    r"TEXTBOX\w*_(MALFORMED|DEFERRED)|(HEADER_FOOTER|STYLE)_TABLE_MALFORMED|MALFORMED_TABLE|"
    r"(OBJECT_ANCHOR|NOTE_REFERENCE|TABLE_MARKER)_DEFERRED|TABLE_DEPTH|TABLE_\w+_MISMATCH"
)


def convert_old_word(path: Path, scratch: Path, notes: list[Message]) -> Path:
    try:
        report = doc2docx.convert(path, converted := scratch / "converted.docx").report
    except EncryptedDocumentError:
        raise MpbcnerError("files:password") from None
    except Doc2DocxError as error:
        raise MpbcnerError("files:old_word_unread", error=error) from None
    if any(_LOSSES.search(one.code) for one in report.diagnostics):
        notes.append(Message("files:old_word_in_part"))
    return converted
