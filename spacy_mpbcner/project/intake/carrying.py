"""Carry the user's work from a document that was changed or renamed to what took its place."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from ...core.blocks import place_at
from ...core.entities import Record
from ...documents.inferring import trimmed
from ..rows.carrying import carry_rows
from ..store import documents, guesses, passages
from ..store.database import Database, transaction
from ..store.documents import Filed
from ..store.passages import Mark, Passage
from ..store.rows import has_work
from .aligning import Alignment

_MOST_CANDIDATES = 10
_LEAST_LIKENESS = 0.5


def carry_work(db: Database, gone: Collection[Filed], arrived: Collection[Filed]) -> None:
    """A passage whose words are the same keeps its state, and a changed one is offered again.

    Under another name a changed passage may be another contract's, so it is not carried.
    """
    done, taken = set(), set()
    for *_, old, new, alignment in sorted(_pairs(db, gone, arrived), reverse=True):
        is_namesake = old.file_name == new.file_name
        if old.id in done or (new.id in taken and not is_namesake):
            continue
        done.add(old.id)
        taken.add(new.id)
        record = documents.load_document(db, new.id)
        with transaction(db):
            for number, start in documents.worked_passages(db, old.id):
                passage = passages.load_passage(db, number)
                span = alignment.passage(start, start + len(passage.text))
                if span and (is_namesake or record.text[slice(*span)] == passage.text):
                    _carry(db, passage, start, alignment, new.id, record, span)
            carry_rows(db, old.id, new.id, alignment, is_namesake)
            if alignment.old == alignment.new:
                guesses.copy_final_guesses(db, old.id, new.id)


def are_alike(db: Database, old: Filed, new: Filed) -> bool:
    return _align(db, old, new).likeness >= _LEAST_LIKENESS


def _align(db: Database, old: Filed, new: Filed) -> Alignment:
    return Alignment(documents.load_text(db, old.id), documents.load_text(db, new.id))


def _pairs(
    db: Database, gone: Collection[Filed], arrived: Collection[Filed]
) -> Iterator[tuple[bool, bool, float, Filed, Filed, Alignment]]:
    """Each with what ranks it: the same text, then the same name, then their likeness."""
    by_id, by_name, by_text = {one.id: one for one in arrived}, defaultdict(list), defaultdict(list)
    for one in arrived:
        by_name[one.file_name].append(one)
        by_text[one.checksum].append(one)
    for old in gone if arrived else ():
        candidates = by_text[old.checksum][:_MOST_CANDIDATES]
        if not candidates and (documents.worked_passages(db, old.id) or has_work(db, old.id)):
            sharing = [by_id[n] for n in documents.sharing_passages(db, old.id) if n in by_id]
            candidates = by_name[old.file_name][:_MOST_CANDIDATES] + sharing[:_MOST_CANDIDATES]
        for new in {*candidates}:
            alignment = _align(db, old, new)
            if (likeness := alignment.likeness) >= _LEAST_LIKENESS:
                is_same = alignment.old == alignment.new
                yield is_same, old.file_name == new.file_name, likeness, old, new, alignment


def _carry(
    db: Database,
    passage: Passage,
    offset: int,
    alignment: Alignment,
    document: int,
    record: Record,
    span: tuple[int, int],
) -> None:
    """An edit shifts the cuts after it, so the new version is cut again around the passage."""

    def insert(start: int, end: int) -> int:
        text, place = record.text[start:end], place_at(record.blocks, start)
        return documents.insert_passage(db, document, start, text, place)

    start, end = span
    if (room := documents.clear_room(db, document, start, end)) is None:
        return
    for rest in (room[0], start), (end, room[1]):
        if kept := trimmed(record.text, *rest):
            insert(*kept)
    is_changed = record.text[start:end] != passage.text
    marks = passage.spans
    if is_changed:
        moved = ((alignment.span(offset + m.start, offset + m.end), m) for m in marks)
        marks = [
            Mark(at[0] - start, at[1] - start, mark.type, mark.guess)
            for at, mark in moved
            if at and start <= at[0] and at[1] <= end
        ]
    passages.hand_over(db, passage, insert(start, end), marks, is_changed=is_changed)
