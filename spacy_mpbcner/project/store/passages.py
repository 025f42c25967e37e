"""Open, save and find passages."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...core.errors import MpbcnerError
from .database import Database, ProjectRefusal, count_up, read_note, transaction
from .searching import word_patterns
from .types import current_ids, list_types

NEW, SKIPPED, CONFIRMED, HIDDEN = "new", "skipped", "confirmed", "hidden"
MOST_SPANS = 1000
# A passage that was begun comes before every pick.
_BEGUN = -(2**62)
_MOST_PICKS = 1000
_CONTEXT = 40
# The lists that passages can be found in.
_SHELVES = {
    CONFIRMED: "state = 'confirmed'",
    SKIPPED: "state = 'skipped'",
    "disputed": "id IN (SELECT passage FROM disputes)",
    "unchecked": "id IN (SELECT passage FROM unchecked)",
    "revised": "is_revised AND state IN ('new', 'skipped')",
    "drafts": "id IN (SELECT passage FROM spans WHERE standing = 'draft') "
    "AND +state != 'hidden' AND NOT is_revised",
    "examples": "state = 'confirmed' AND (SELECT origin FROM documents WHERE id = document) ISNULL",
    "all": "state != 'hidden'",
}


class Mark(NamedTuple):
    """Offsets count the passage's code points."""

    start: int
    end: int
    type: int
    guess: bool = False


@dataclass
class Passage:
    id: int
    version: int
    state: str
    text: str
    spans: list[Mark]
    #: Its document's name and id, and its own offset there.
    document: str
    document_id: int
    start: int
    place: dict[str, Any]
    #: The types that it was confirmed without.
    unchecked: list[int]
    #: What a model marks that has not seen it, if that is not what the user marked.
    disputed: list[Mark] | None
    #: It was confirmed, and then its words changed.
    is_revised: bool
    #: It is in none of the documents, so it teaches the model and is not in the register.
    is_example: bool
    #: The count of all saves at its last one.
    saved: int


def load_passage(db: Database, number: int) -> Passage:
    row = db.execute(
        "SELECT p.*, name, origin, x.spans AS disputed FROM passages p "
        "JOIN documents d ON d.id = document LEFT JOIN disputes x ON passage = p.id WHERE p.id = ?",
        [number],
    ).fetchone()
    if row is None:
        raise ProjectRefusal("project:no_passage")
    spans = db.execute(
        "SELECT start, stop, type, standing = 'guess' FROM spans WHERE passage = ? "
        "ORDER BY start, stop DESC",
        [number],
    )
    unchecked = db.execute("SELECT type FROM unchecked WHERE passage = ?", [number])
    return Passage(
        **{key: row[key] for key in ("id", "version", "state", "text", "saved", "start")},
        spans=[Mark(start, end, kind, bool(guess)) for start, end, kind, guess in spans],
        document=row["name"],
        document_id=row["document"],
        place=json.loads(row["place"]),
        unchecked=[kind for (kind,) in unchecked],
        disputed=row["disputed"] and parse_guesses(db, row["disputed"]),
        is_revised=bool(row["is_revised"]) and row["state"] != CONFIRMED,
        is_example=row["origin"] is None,
    )


def parse_guesses(db: Database, saved: str) -> list[Mark]:
    """Types may have been merged or removed since the model spoke."""
    ids = current_ids(db)
    spans = (Mark(one[0], one[1], ids[one[2]], True) for one in json.loads(saved) if one[2] in ids)
    return list(dict.fromkeys(spans))


def surroundings(db: Database, number: int) -> tuple[str, str]:
    """The end of the passage before it in its document, and the start of the one after."""

    def neighbour(side: str, order: str) -> str:
        row = db.execute(
            "SELECT b.text FROM passages a JOIN passages b USING (document) "
            f"WHERE a.id = ? AND +b.state != 'hidden' AND b.start {side} a.start "
            f"ORDER BY b.start {order} LIMIT 1",
            [number],
        ).fetchone()
        return row[0] if row else ""

    return neighbour("<", "DESC")[-_CONTEXT:], neighbour(">", "ASC")[:_CONTEXT]


def upcoming(db: Database, count: int) -> list[int]:
    query = "SELECT id FROM passages WHERE state = 'new' ORDER BY turn LIMIT ?"
    return [number for (number,) in db.execute(query, [count])]


def draw_new(db: Database, count: int) -> list[tuple[int, str]]:
    """Passages at random, with their texts."""
    return db.execute(
        "SELECT id, text FROM passages WHERE id IN "
        "(SELECT id FROM passages WHERE state = 'new' ORDER BY random() LIMIT ?)",
        [count],
    ).fetchall()


def put_first(db: Database, numbers: Sequence[int]) -> None:
    """Offer these next, after any passage that was begun."""
    with transaction(db):
        first = -_MOST_PICKS * count_up(db, "picks")
        update = "UPDATE passages SET turn = ? WHERE id = ? AND version = 0"
        db.executemany(update, enumerate(numbers[:_MOST_PICKS], first))


def save_passage(
    db: Database,
    number: int,
    version: int,
    state: str,
    spans: Iterable[Mark],
    checked: Collection[int] = (),
) -> int:
    """`version` is the one that the user saw, and `checked` the types that they read it for.

    A save that changes nothing passes with any version, so it is safe to send one twice.
    Returns the new version.
    """
    marks = {span[:3]: span for span in sorted(spans, key=lambda span: not span.guess)}.values()
    with transaction(db):
        old = load_passage(db, number)
        if old.state == HIDDEN:
            raise ProjectRefusal("project:no_passage")
        ids = {one.id for one in list_types(db)}
        unchecked = (set(old.unchecked) if old.state == CONFIRMED else ids) - set(checked)
        unchecked = unchecked if state == CONFIRMED else set()
        is_same = (state, {*marks}, unchecked) == (old.state, {*old.spans}, {*old.unchecked})
        is_same &= old.version > 0  # The first save may only say that all the guesses are wrong.
        if version != old.version and not is_same:
            raise ProjectRefusal("project:conflict")
        if not {span.type for span in marks} <= ids:
            raise ProjectRefusal("project:conflict")
        if len(marks) > MOST_SPANS or not all(0 <= s.start < s.end <= len(old.text) for s in marks):
            raise MpbcnerError("project:many_marks", limit=MOST_SPANS)
        if checked and old.disputed is not None:
            db.execute("DELETE FROM disputes WHERE passage = ?", [number])
            db.execute("UPDATE passages SET upheld = 1 WHERE id = ?", [number])
        if not is_same:
            write_passage(db, number, state, marks, unchecked)
            if CONFIRMED in (state, old.state):
                count_up(db, "labels")
        elif state != CONFIRMED and version == old.version:
            # It may say that a newer rule's guesses are wrong.
            update = "UPDATE passages SET saved = ? WHERE id = ?"
            db.execute(update, [count_up(db, "saves"), number])
    return old.version + (not is_same)


def write_passage(
    db: Database, number: int, state: str, spans: Iterable[Mark], unchecked: Iterable[int]
) -> None:
    saved, own = count_up(db, "saves"), CONFIRMED if state == CONFIRMED else "draft"
    for table in (
        ("spans", "unchecked") if state == CONFIRMED else ("spans", "unchecked", "disputes")
    ):
        db.execute(f"DELETE FROM {table} WHERE passage = ?", [number])
    db.executemany(
        "INSERT OR IGNORE INTO spans VALUES (?, ?, ?, ?, ?)",
        [(number, *span[:3], "guess" if span.guess else own) for span in spans],
    )
    db.executemany("INSERT INTO unchecked VALUES (?, ?)", [(number, kind) for kind in unchecked])
    db.execute(
        "UPDATE passages SET state = ?, version = version + 1, saved = ?, turn = ? WHERE id = ?",
        [state, saved, _BEGUN - saved, number],
    )


def hand_over(
    db: Database, old: Passage, heir: int, spans: list[Mark], *, is_changed: bool
) -> None:
    """Give `heir` the work on `old`, which is hidden. Changed words are no longer confirmed."""
    is_revised = is_changed and old.state == CONFIRMED
    state = NEW if is_revised or old.state == HIDDEN else old.state
    write_passage(db, heir, state, spans, old.unchecked if state == CONFIRMED else [])
    db.execute(
        "UPDATE passages SET (version, saved, upheld, is_revised) = "
        "(SELECT version, saved, upheld, is_revised OR ? FROM passages WHERE id = ?) WHERE id = ?",
        [is_revised, old.id, heir],
    )
    write_passage(db, old.id, HIDDEN, [], [])
    if is_revised:
        count_up(db, "labels")


def count_confirmed(db: Database) -> int:
    return db.execute("SELECT count(*) FROM passages WHERE state = 'confirmed'").fetchone()[0]


def count_passages(db: Database) -> dict[str, int]:
    counts = dict.fromkeys((NEW, SKIPPED, CONFIRMED), 0)
    counts |= dict(db.execute("SELECT state, count(*) FROM passages GROUP BY state"))
    counts.pop(HIDDEN, None)
    for name, query in {
        "disputed": "count(*) FROM disputes",
        "unchecked": "count(DISTINCT passage) FROM unchecked",
        **{
            shelf: f"count(*) FROM passages WHERE {_SHELVES[shelf]}"
            for shelf in ("revised", "drafts", "examples")
        },
        "documents": "count(*) FROM documents WHERE origin IS NOT NULL "
        "AND id IN (SELECT document FROM passages)",
        "blank": "count(*) FROM documents WHERE origin IS NOT NULL "
        "AND id NOT IN (SELECT document FROM passages)",
        "unread": "count(*) FROM documents WHERE origin IS NOT NULL "
        "AND id NOT IN (SELECT document FROM findings)",
    }.items():
        counts[name] = db.execute(f"SELECT {query}").fetchone()[0]
    return counts | {"saves": read_note(db, "saves", 0)}


def find_passages(db: Database, shelf: str, words: str = "", kind: int = 0) -> list[int]:
    """The latest saved first. Each of `words` must be in its text or its document's name."""
    tests: list[str] = [_SHELVES[shelf]]
    values: list[int] = []
    patterns = word_patterns(words)
    db.create_function("has_word", 2, lambda text, at: bool(patterns[at].search(text)))
    for at in range(len(patterns)):
        named = "SELECT id FROM documents WHERE has_word(name, ?)"
        tests.append(f"(has_word(text, ?) OR document IN ({named}))")
        values += [at, at]
    if kind:
        tests.append("id IN (SELECT passage FROM spans WHERE type = ?)")
        values.append(kind)
    query = f"SELECT id FROM passages WHERE {' AND '.join(tests)} ORDER BY saved DESC, id"
    return [number for (number,) in db.execute(query, values)]
