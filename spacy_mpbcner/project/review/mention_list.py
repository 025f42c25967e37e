"""The register's rows, to look through and search before they are downloaded."""

import json
from decimal import Decimal
from typing import Any

from ...register.describing import stored_mentions
from ...register.sheets.entries import MENTION_COLUMNS, Entry, mention_row
from ...register.sheets.words import CHECK
from ..store.database import Database, read_note, read_stamp, transaction
from ..store.documents import present_files
from ..store.searching import word_patterns
from ..store.types import list_types
from .results import register_records

_PAGE = 50
_SHOWN = (
    *("document", "label", "text", "start", "end", "context", "place", "name", "row", "heading"),
    *("yuan", "amount", "amount to", "unit", "date", "date to", "role", "source"),
)
_SEARCHED = ("document", "text", "name", "row", "heading", "yuan", "date")


class MentionList:
    """Making the register takes as long as its download, so it is kept until something changes."""

    def __init__(self) -> None:
        self._made_for, self._rows = "", list[dict[str, Any]]()

    def find(
        self, db: Database, language: str, words: str, label: str, is_doubtful: bool, skip: int
    ) -> dict[str, Any]:
        with transaction(db, writes=False):
            notes = [read_note(db, key) for key in ("rules", "runs", "filings")]
            state = json.dumps([language, read_stamp(db), list_types(db), notes])
            if state != self._made_for:
                self._made_for, self._rows = state, _rows(db, language)
        patterns = word_patterns(words)
        found = [
            row
            for row in self._rows
            if label in ("", row["label"])
            and (row["check"] or not is_doubtful)
            and all(any(one.search(row.get(key, "")) for key in _SEARCHED) for one in patterns)
        ]
        return {"total": len(found), "page": _PAGE, "mentions": found[skip : skip + _PAGE]}


def _rows(db: Database, language: str) -> list[dict[str, Any]]:
    """The workbook's own cells, as text, so that no figure passes through a float."""
    rows = []
    for (number, (_, name)), record in zip(
        present_files(db).items(), register_records(db), strict=True
    ):
        entry = Entry(name, record, [], {}, [])
        for mention in stored_mentions(record):
            cells = dict(zip(MENTION_COLUMNS, mention_row(entry, mention, language), strict=True))
            shown = {key: _as_text(cells[key]) for key in _SHOWN if cells[key] not in (None, "")}
            rows.append(shown | {"id": number, "check": cells[CHECK]})
    return rows


def _as_text(cell: object) -> str:
    return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)
