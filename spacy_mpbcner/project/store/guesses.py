"""What models said: of the next passages, of the confirmed ones, and of whole documents."""

import json
from collections.abc import Mapping, Sequence

from .database import Database, count_up, transaction, write_note
from .passages import Mark, parse_guesses

#: A span's start, end, type's id and score.
Guess = tuple[int, int, int, float | None]
#: By passage, the start, end and type's id of each span that a model would mark instead.
Disputes = Mapping[int, Sequence[tuple[int, int, int]]]


def write_guesses(db: Database, passage: int, made_for: int, guesses: Sequence[Guess]) -> None:
    """`made_for` is the count of changes to the types that the model had seen."""
    db.execute("REPLACE INTO guesses VALUES (?, ?, ?)", [passage, made_for, json.dumps(guesses)])


def read_guesses(db: Database, passage: int) -> tuple[int | None, list[Mark]]:
    """With their `made_for`, or None if no model has read the passage."""
    query = "SELECT types, spans FROM guesses WHERE passage = ?"
    made_for, saved = db.execute(query, [passage]).fetchone() or (None, "[]")
    return made_for, parse_guesses(db, saved)


def replace_disputes(db: Database, disputes: Disputes) -> None:
    """A passage that the user has upheld is not disputed again."""
    db.execute("DELETE FROM disputes")
    db.executemany(
        "INSERT INTO disputes SELECT id, ? FROM passages "
        "WHERE id = ? AND state = 'confirmed' AND NOT upheld",
        [(json.dumps(spans), passage) for passage, spans in disputes.items()],
    )


def write_final_guesses(db: Database, document: int, guesses: Sequence[Guess]) -> None:
    db.execute("REPLACE INTO run_findings VALUES (?, ?)", [document, json.dumps(guesses)])


def finish_run(db: Database, stamp: Sequence[int], types: Sequence[int]) -> None:
    """Until now the register was the last finished run's. `types` are those that it looked for."""
    with transaction(db):
        db.execute("DELETE FROM findings")
        db.execute("INSERT INTO findings SELECT * FROM run_findings")
        write_note(db, "finished", stamp)
        write_note(db, "finished_types", types)
        count_up(db, "runs")


def copy_final_guesses(db: Database, source: int, target: int) -> None:
    for table in ("findings", "run_findings"):
        copy = f"REPLACE INTO {table} SELECT ?, spans FROM {table} WHERE document = ?"
        db.execute(copy, [target, source])


def read_final_guesses(db: Database, document: int) -> list[Guess]:
    [(saved,)] = db.execute("SELECT spans FROM findings WHERE document = ?", [document])
    return json.loads(saved)


def begin_run(db: Database, stamp: Sequence[int]) -> None:
    """A new final model is saved, and has read nothing."""
    with transaction(db):
        db.execute("DELETE FROM run_findings")
        write_note(db, "final", stamp)
