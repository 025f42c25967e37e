"""The confirmed passages, as labelled records."""

from collections import defaultdict

from ...core.entities import Entity, Record, in_reading_order
from ...core.partial import partial_keys
from .database import Database, transaction
from .types import list_types


def confirmed_records(db: Database) -> dict[int, Record]:
    """By passage, in the documents' order. `offset` is where each starts in its `file`."""
    with transaction(db, writes=False):
        names = {one.id: one.name for one in list_types(db)}
        entities, unchecked = defaultdict(list), defaultdict(set)
        for number, start, end, kind, _ in db.execute(
            "SELECT * FROM spans WHERE standing = 'confirmed'"
        ):
            entities[number].append(Entity(start, end, names[kind]))
        for number, kind in db.execute("SELECT * FROM unchecked"):
            unchecked[number].add(names[kind])
        rows = db.execute(
            "SELECT p.id, p.text, name, start FROM passages p JOIN documents d ON d.id = document "
            "WHERE state = 'confirmed' ORDER BY document, start"
        ).fetchall()
    records = {}
    for number, text, name, start in rows:
        complete = set(names.values()) - unchecked[number] if unchecked[number] else None
        extra = {"file": name, "offset": start} | partial_keys(complete)
        records[number] = Record(text, in_reading_order(entities[number]), extra)
    return records


def confirmed_by_document(db: Database) -> dict[int, list[Record]]:
    by_document = defaultdict(list)
    with transaction(db, writes=False):
        records = confirmed_records(db)
        query = "SELECT id, document FROM passages WHERE state = 'confirmed' ORDER BY start"
        for number, document in db.execute(query):
            by_document[document].append(records[number])
    return dict(by_document)
