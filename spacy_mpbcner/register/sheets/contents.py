"""Which sheets the workbook has. Each document is gone through once, for all of them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from .cooccurrence import SENTENCE_COLUMNS, sentence_rows
from .entity_list import ENTITY_COLUMNS, entity_rows, sightings
from .entries import MENTION_COLUMNS, Entry, SheetCell, SheetRow, mention_row
from .spool import Spool
from .words import CHECK, COLUMNS, JOINT, in_words

_USERS_WIDTH = 30


class RegisterSheet(NamedTuple):
    """`columns` holds titles and widths. A row that has a cell under `check` stands out."""

    name: str
    columns: list[tuple[str, int]]
    rows: Iterable[SheetRow]
    check: int | None = None


@contextmanager
def sheets_of(entries: Iterable[Entry], lang: str) -> Iterator[list[RegisterSheet]]:
    """The rows wait on disk, since the last document may still add a column."""
    with ExitStack() as stack:
        mentions, seen, sentences, unread = (Spool(stack) for _ in range(4))
        keys: dict[str, None] = {}
        labels: set[str] = set()
        for entry in entries:
            keys |= dict.fromkeys(entry.keys)
            labels |= {one.entity.label for one in entry.mentions if not one.is_amount}
            own = [_as_cell(entry.keys.get(key)) for key in keys]
            mentions.extend(mention_row(entry, one, lang) + own for one in entry.mentions)
            seen.extend(sightings(entry, len(seen), lang))
            sentences.extend(sentence_rows(entry, lang))
            state = in_words(lang, "read in part" if entry.record.text else "skipped")
            unread.extend([entry.name, state, reason] for reason in entry.unread)
        width, others = len(MENTION_COLUMNS) + len(keys), sorted(labels)
        padded = (row + [None] * (width - len(row)) for row in mentions)
        with_names = (
            [*before, *(JOINT.join(names.get(label, ())) for label in others), *after]
            for before, names, after in sentences
        )
        sheets = [
            _sheet(lang, "mentions", padded, MENTION_COLUMNS, keys),
            _sheet(lang, "entities", entity_rows(seen, lang), ENTITY_COLUMNS),
            _sheet(
                lang, "co-occurrence", with_names, SENTENCE_COLUMNS, others, (CHECK, "sentence")
            ),
        ]
        if unread:
            sheets.append(_sheet(lang, "skipped", unread, ("document", "state", "reason")))
        yield sheets


def _sheet(
    lang: str,
    name: str,
    rows: Iterable[SheetRow],
    before: tuple[str, ...],
    users: Iterable[str] = (),
    after: tuple[str, ...] = (),
) -> RegisterSheet:
    """`users` are the titles that come from the input. None may pass for one of ours."""
    ours = [(in_words(lang, one), COLUMNS[one][1]) for one in (*before, *after)]
    taken = {title for title, _ in ours}
    own = [
        (f"{one} ({in_words(lang, 'input')})" if one in taken else one, _USERS_WIDTH)
        for one in users
    ]
    columns = [*ours[: len(before)], *own, *ours[len(before) :]]
    check = (n for n, (title, _) in enumerate(columns) if title == in_words(lang, CHECK))
    return RegisterSheet(in_words(lang, name), columns, rows, next(check, None))


def _as_cell(value: Any) -> SheetCell:
    """A spreadsheet keeps 15 digits of a number."""
    if type(value) in (int, float) and abs(value) < 10**15:
        return value
    return value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
