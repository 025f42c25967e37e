"""Labels in a layout that we do not know must not pass for text, or for other keys, in silence."""

import re
from collections.abc import Iterable, Iterator

from ..core.entities import Record
from ..documents.packing import is_ours
from .formats import inline
from .formats.texts.office_files import UNREAD_MESSAGES
from .source import Source
from .validation import check_length

_HAN = "[\u4e00-\u9fff]"
_QUOTE = "['\"]"
_TAG = (
    rf"[BI][-_](?:[A-Z]{{2,}}|{_HAN}+(?=[\s,'\"]|$)|per|loc|org)|(?:[A-Z]{{3,20}}|{_HAN})[-_][BI]"
)
_MARKS = re.compile(
    "|".join(
        [
            rf"(?<![A-Za-z0-9])(?:{_TAG}|O(?:{_QUOTE}?[ ,]+{_QUOTE}?O){{2}})(?![A-Za-z0-9-])",
            rf"{_HAN}[/_](?:n[rst]?|N[NR]|[ovwO]|PER|LOC|ORG)\b",  # 北京/ns
            rf"</(?:[A-Z]{{3,}}|{_HAN}+|per|loc|org)>",  # <LOC>北京</LOC>
            r"\{\{\w+:[^{}]{1,99}\}\}|#\w+\*\]|\|\|\|\d",  # {{location:北京}}, YEDDA and CHIP
            rf"[\[(]\d+, ?\d+, ?{_QUOTE}|\[\[\d+, ?\d+\]|{_QUOTE}, ?[\[(]?\d+, ?\d+[\])]",
            r"\b\d+[\t ,]\d+[\t ,](?:PER|LOC|ORG)|^\d+(?:\t[^\t]+){9}$",  # 0 2 LOC, and CoNLL-U
            rf"{_QUOTE}(?:start|begin)(?:_?(?:offset|idx|index|pos|char))?{_QUOTE}: ?'?\d+[',}}]",
            rf"(?:[Ee]ntit(?:y|ies)|spans|annotations|mentions|\bner|实体|标注)(?:_list)?{_QUOTE}: "
            rf"?{_QUOTE}?[\[{{][^\]}}]",
        ]
    )
)


def noting_unread_labels(records: Iterable[Record], source: Source) -> Iterator[Record]:
    for record in records:
        check_length(record.text)  # Before the search, which is slow.
        if not record.entities and source.options.format not in ("text", "documents"):
            _note(record, source)
        yield record


def _note(record: Record, source: Source) -> None:
    if source.is_plain and (_MARKS.search(record.text) or inline.matches_line(record.text)):
        source.note("corpus:marks_in_texts")
    for key, value in record.extra.items():
        if is_ours(key, record.extra) or key == UNREAD_MESSAGES:
            continue
        is_nested = isinstance(value, list) and any(isinstance(one, dict | list) for one in value)
        if (is_nested and source.options.uses_spans) or _MARKS.search(repr({key: value})):
            source.note("corpus:key_not_read", key=key)
