"""Put records into a project, a batch at a time, as documents or as confirmed passages."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...core.blocks import place_at
from ...core.entities import Record
from ...core.partial import complete_labels
from ...corpus.formats.texts.office_files import UNREAD, UNREAD_MESSAGES, reasons_of
from ...documents.packing import packed_keys
from ..rows.spreadsheet import place_waiting_rows
from ..store import documents, sources
from ..store.database import Database, count_up, transaction
from ..store.passages import CONFIRMED, HIDDEN, Mark, load_passage, write_passage
from ..store.types import add_type, find_type, list_types
from .cutting import Excerpt, cut
from .replacing import replace_earlier

_PASSAGES_IN_A_WRITE = 200
# Between writes, so that the user's own saves get their turn.
_PAUSE = 0.01


class _Arrival(NamedTuple):
    digest: bytes
    name: str
    record: Record
    excerpts: list[Excerpt]


@dataclass
class Imported:
    """Passages: those now confirmed, and those that the user had confirmed otherwise."""

    added: int = 0
    kept: int = 0


def add_documents(
    db: Database,
    records: Iterable[Record],
    origin: str,
    is_kept: Callable[[str], bool] = lambda name: False,
) -> int:
    """Make these the documents of `origin`, and return how many of them are new.

    Its earlier ones that changed or are gone leave the register. `is_kept` tells, once `records`
    has ended, which of those that it did not give are still there.
    """
    before, last_known = documents.present_documents(db), sources.begin_reading(db, origin)
    removed, present, names, added = sources.removed_files(db), set(), set(), 0
    for batch in _batches(records):
        with transaction(db):
            for document in (one for one in batch if (origin, one.name) not in removed):
                digest, name, record, _ = document
                number = documents.claim_document(db, digest, origin, name, record)
                if number is None:
                    number, added = _insert(db, document, origin), added + 1
                present.add(number)
                names.add(name)
            count_up(db, "filings")
        time.sleep(_PAUSE)
    unseen = (one for one in before if one.origin == origin and one.name not in names)
    present |= {one.id for one in unseen if is_kept(one.name)}
    read = [one for one in documents.present_documents(db) if one.id in present]
    replace_earlier(db, before, read, origin, last_known)
    sources.end_reading(db, origin)
    _move_examples_home(db)
    place_waiting_rows(db)
    return added


def stored_name(name: str) -> str:
    return name.encode("utf-8", "backslashreplace").decode()


def import_labels(db: Database, records: Iterable[Record]) -> Imported:
    """Each labelled passage becomes confirmed, unless the user has confirmed that text already."""
    records = [one for one in records if one.entities or complete_labels(one.extra) != []]
    used = dict.fromkeys(entity.label for one in records for entity in one.entities)
    with transaction(db):
        ids = {
            name: known.id if (known := find_type(db, name)) else add_type(db, name)
            for name in used
        }
    outcome = Imported()
    for batch in _batches(records):
        with transaction(db):
            types = list_types(db)
            for document in batch:
                complete = complete_labels(document.record.extra)
                # A file says nothing about a type that it never uses.
                names = used if complete is None else complete
                checked = {ids.get(name) for name in names} | {
                    t.id for t in types if t.name in names
                }
                unchecked = [one.id for one in types if one.id not in checked]
                _import(db, document, ids, unchecked, outcome)
        time.sleep(_PAUSE)
    _move_examples_home(db)
    return outcome


def _import(
    db: Database, document: _Arrival, ids: dict[str, int], unchecked: list[int], outcome: Imported
) -> None:
    number = None
    for excerpt in document.excerpts:
        spans = {Mark(one.start, one.end, ids[one.label]) for one in excerpt.entities}
        if standing := documents.confirmed_twins(db, excerpt.text):
            outcome.kept += all(spans != {*load_passage(db, one).spans} for one in standing)
            continue
        if number is None:
            unique = document.digest + str(count_up(db, "saves")).encode()
            number = _insert(db, document._replace(digest=unique, excerpts=[]), None)
        passage = documents.insert_passage(db, number, excerpt.start, excerpt.text, {})
        write_passage(db, passage, CONFIRMED, spans, unchecked)
        count_up(db, "labels")
        outcome.added += 1


def _move_examples_home(db: Database) -> None:
    """An example whose text stands unmarked in a document becomes that document's passage."""
    for number, text in documents.homeless_examples(db):
        if documents.unmarked_twins(db, text):
            with transaction(db):
                for home in documents.unmarked_twins(db, text)[:1]:
                    example = load_passage(db, number)
                    write_passage(db, home, CONFIRMED, example.spans, example.unchecked)
                    write_passage(db, number, HIDDEN, [], [])


def _batches(records: Iterable[Record]) -> Iterator[list[_Arrival]]:
    batch, size, repeats, begun = [], 0, Counter[bytes](), time.monotonic()
    for number, record in enumerate(records, 1):
        repeats[key := _digest(record)] += 1
        name = stored_name(record.name(number))
        batch.append(_Arrival(key + b"%d;" % repeats[key], name, record, list(cut(record))))
        size += len(batch[-1].excerpts) + 1
        if size >= _PASSAGES_IN_A_WRITE or time.monotonic() > begun + 1:
            yield batch
            batch, size, begun = [], 0, time.monotonic()
    yield batch


def _digest(record: Record) -> bytes:
    """Of the keys that stored projects know a document by, whatever the user's language."""
    keys = packed_keys(record, with_blocks=False)
    if reasons := reasons_of(record):
        keys[UNREAD] = [one.words("en") for one in reasons]
        keys.pop(UNREAD_MESSAGES, None)
    return hashlib.sha256(json.dumps([record.text, keys], default=str).encode()).digest()


def _insert(db: Database, document: _Arrival, origin: str | None) -> int:
    number = documents.insert_document(db, document.digest, origin, document.name, document.record)
    for start, text, _ in document.excerpts:
        documents.insert_passage(db, number, start, text, place_at(document.record.blocks, start))
    return number
