"""Find the document that each of the user's rows names, by its name, its stem or its path."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from unicodedata import normalize

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ...core.messages import Message
from .user_table import Answers, UserRow, UserTable

_MOST_NAMED = 5


def _parts(name: str) -> list[str]:
    """From the file outwards."""
    words = "".join(normalize("NFKC", name).casefold().split()).strip("\"'“”")
    return [one for one in re.split(r"[\\/]", words)[::-1] if one not in ("", ".")] or [""]


def _spellings(file: str) -> list[str]:
    """From the surest on. A spreadsheet turns 007 into 7."""
    stem = file.rpartition(".")[0] or file
    return [file, stem, stem.lstrip("0") if stem.isdecimal() else stem]


class RowFinder:
    """It is shown every document's name, and then knows which one each row means."""

    def __init__(self, table: UserTable) -> None:
        self._rows = table.rows
        self._typed: dict[str, set[str]] = defaultdict(set)
        for row in table.rows:
            self._typed[_parts(row.document)[0]].add(row.document)
        self._seen: dict[str, None] = {}
        self._fits: dict[str, dict[str, tuple[int, bool, int]]] = defaultdict(dict)

    def may_be_named(self, name: str) -> bool:
        self._seen[name] = None
        fits = [*self._fitting(name)]
        for typed, fit in fits:
            self._fits[typed].setdefault(name, fit)
        return bool(fits)

    def _fitting(self, name: str) -> Iterator[tuple[str, tuple[int, bool, int]]]:
        file, *folders = _parts(name)
        for rank, spelling in enumerate(_spellings(file)):
            for typed in self._typed.get(spelling, ()):
                shared = [*zip(_parts(typed)[1:], folders, strict=False)]
                if all(theirs == ours for theirs, ours in shared):
                    yield typed, (len(shared), len(shared) == len(folders), -rank)

    def document_of(self, row: UserRow) -> str | None:
        fits = self._fits[row.document]
        best = max(fits.values(), default=None)
        names = [name for name, fit in fits.items() if fit == best]
        if len(names) > 1:
            raise MpbcnerError(
                "sheet:several_documents",
                number=row.number,
                typed=row.document,
                names=names[:_MOST_NAMED],
            )
        return names[0] if names else None

    def unknown(self) -> Message | None:
        """Says which rows name no document that was seen."""
        rows = {row.document: row for row in self._rows[::-1] if not self._fits[row.document]}
        first = sorted(rows.values(), key=lambda row: row.number)[:_MOST_NAMED]
        if not first:
            return None
        return Message("sheet:unknown_documents", count=len(rows), rows=[*map(self._miss, first)])

    def _miss(self, row: UserRow) -> Message:
        stems = {_spellings(_parts(name)[0])[1]: name for name in self._seen}
        number, typed = row.number, row.document
        for stem in get_close_matches(_spellings(_parts(typed)[0])[1], stems, 1):
            return Message("sheet:row_near", number=number, typed=typed, nearest=stems[stem])
        return Message("sheet:row_named", number=number, typed=typed)


def answered(
    table: UserTable, records: Iterable[Record], finder: RowFinder | None = None
) -> list[tuple[Record, list[Answers]]]:
    """The documents that have rows, in the table's order. Those that could not be read have none.

    Without a `finder`, whose owner sees to that, a row that names no document is an error.
    """
    names, found = finder or RowFinder(table), defaultdict(list)
    for number, record in enumerate(records, 1):
        if names.may_be_named(name := record.name(number)):
            found[name].append(record)
    if not finder and (unknown := names.unknown()):
        raise MpbcnerError(unknown)
    rows: dict[str, list[Answers]] = {}
    for row in table.rows:
        if (name := names.document_of(row) or "") in found:
            rows.setdefault(name, []).extend([row.answers] if row.answers else [])
    if parted := next((name for name in rows if len(found[name]) > 1), None):
        raise MpbcnerError("sheet:several_texts", name=parted, count=len(found[parted]))
    return [(found[name][0], own) for name, own in rows.items() if found[name][0].text]
