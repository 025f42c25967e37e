"""The user's entity types. Marks hold a type's id, so that a new name changes nothing else."""

import unicodedata
from typing import NamedTuple

from ...core.errors import MpbcnerError
from .database import Database, ProjectRefusal, count_up, transaction

MOST_TYPES = 60
LONGEST_NAME = 50
LONGEST_DESCRIPTION = 30


class Type(NamedTuple):
    id: int
    name: str
    description: str


def list_types(db: Database) -> list[Type]:
    return [Type(*row) for row in db.execute("SELECT * FROM types ORDER BY id")]


def current_ids(db: Database) -> dict[int, int]:
    """What each id stands for now. A removed type's is missing."""
    return dict(db.execute("SELECT id, id FROM types UNION ALL SELECT old, new FROM merges"))


def count_examples(db: Database) -> dict[int, int]:
    return dict(
        db.execute("SELECT type, count(*) FROM spans WHERE standing = 'confirmed' GROUP BY type")
    )


def find_type(db: Database, name: str) -> Type | None:
    """Names that differ only in case, width or spaces are one."""
    return next((one for one in list_types(db) if _plain(one.name) == _plain(name)), None)


def add_type(db: Database, name: str, description: str = "") -> int:
    """The passages that are confirmed already say nothing about it, until they are read again."""
    with transaction(db):
        if len(list_types(db)) >= MOST_TYPES:
            raise ProjectRefusal("project:many_types", limit=MOST_TYPES)
        insert = "INSERT INTO types VALUES (NULL, ?, ?) RETURNING id"
        [(new,)] = db.execute(insert, _checked(db, name, description))
        db.execute(
            "INSERT INTO unchecked SELECT id, ? FROM passages WHERE state = 'confirmed'", [new]
        )
        count_up(db, "types")
    return new


def change_type(db: Database, seen: Type, name: str, description: str) -> None:
    with transaction(db):
        _require(db, seen)
        update = "UPDATE types SET name = ?, description = ? WHERE id = ?"
        db.execute(update, [*_checked(db, name, description, seen.id), seen.id])
        count_up(db, "types")


def remove_type(
    db: Database, seen: Type, into: Type | None = None, rules_of: int | None = None
) -> None:
    """Its marks and rules go to `into`, or else go with it.

    Where the rules of the two contradict each other, `rules_of` must say whose stay.
    """
    with transaction(db):
        _require(db, seen)
        db.execute(
            "UPDATE passages SET version = version + 1 "
            "WHERE id IN (SELECT passage FROM spans WHERE type = ?)",
            [seen.id],
        )
        if into is not None:
            _require(db, into)
            if into == seen:
                raise MpbcnerError("project:merge_into_itself")
            pair = [into.id, seen.id]
            # Where a span has both types, the user's own mark outlives a guess.
            marks = "spans SET type = ? WHERE type = ?"
            db.execute(f"UPDATE OR REPLACE {marks} AND standing != 'guess'", pair)
            db.execute(f"UPDATE OR IGNORE {marks}", pair)
            # They are one type now, so a passage that was read for either was read for it.
            db.execute(
                "DELETE FROM unchecked WHERE type = ? "
                "AND passage NOT IN (SELECT passage FROM unchecked WHERE type = ?)",
                pair,
            )
            _merge_rules(db, seen, into, rules_of)
            db.execute("UPDATE merges SET new = ? WHERE new = ?", pair)
            db.execute("INSERT INTO merges (new, old) VALUES (?, ?)", pair)
        db.execute("DELETE FROM types WHERE id = ?", [seen.id])
        db.execute("DELETE FROM disputes")
        db.execute("DELETE FROM notes WHERE key = 'score'")
        count_up(db, "types")


def _merge_rules(db: Database, seen: Type, into: Type, rules_of: int | None) -> None:
    pair = [into.id, seen.id]
    query = (
        "SELECT a.text FROM rules a JOIN rules b USING (folded) "
        "WHERE a.type = ? AND b.type = ? AND a.kind != b.kind"
    )
    if rules_of not in pair and (texts := [text for (text,) in db.execute(query, pair)]):
        raise ProjectRefusal("project:rules_differ", one=seen.name, other=into.name, texts=texts)
    way = "REPLACE" if rules_of == seen.id else "IGNORE"
    db.execute(f"UPDATE OR {way} rules SET type = ? WHERE type = ?", pair)


def _require(db: Database, seen: Type) -> None:
    if seen not in list_types(db):
        raise ProjectRefusal("project:type_changed")


def _checked(db: Database, name: str, description: str, own: int = 0) -> tuple[str, str]:
    name, description = " ".join(name.split()), " ".join(description.split())
    is_text = not {"Cc", "Cs"} & {*map(unicodedata.category, name + description)}
    if not (is_text and 0 < len(name) <= LONGEST_NAME and len(description) <= LONGEST_DESCRIPTION):
        raise ProjectRefusal(
            "project:type_length",
            longest_name=LONGEST_NAME,
            longest_description=LONGEST_DESCRIPTION,
            name=name,
        )
    if (twin := find_type(db, name)) and twin.id != own:
        raise ProjectRefusal("project:type_exists", name=twin.name)
    return name, description


def _plain(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
