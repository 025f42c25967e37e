"""The rules that were made from corrections."""

from collections import defaultdict
from typing import Any

from ...core.errors import MpbcnerError
from ...core.spelling import fold, tidy
from ...register.marking.rule_set import NEVER, Rule, RuleSet
from .database import Database, ProjectRefusal, count_up, read_note, transaction
from .passages import CONFIRMED, Mark, load_passage, write_passage
from .types import current_ids

_LONGEST = 200
_RULES = "rules r JOIN types t ON t.id = type"


def set_rule(db: Database, kind: str | None, type_id: int, text: str) -> str | None:
    """A type has one rule for a text, or none. Returns the kind that it had, which undoes this."""
    text = tidy(text)
    if not (text.isprintable() and 0 < len(text.strip()) <= _LONGEST):
        raise MpbcnerError("project:rule_length", longest=_LONGEST)
    with transaction(db):
        if (own := current_ids(db).get(type_id)) is None:
            raise ProjectRefusal("project:type_changed")
        key = [own, _folded(text)]
        delete = "DELETE FROM rules WHERE type = ? AND folded = ? RETURNING kind"
        [(earlier,)] = db.execute(delete, key).fetchall() or [(None,)]
        if kind:
            db.execute(
                "INSERT INTO rules (type, folded, text, kind, made_at) VALUES (?, ?, ?, ?, ?)",
                [*key, text, kind, read_note(db, "saves", 0)],
            )
        count_up(db, "rules")
    return earlier


def remove_rule(db: Database, number: int) -> None:
    with transaction(db):
        db.execute("DELETE FROM rules WHERE id = ?", [number])
        count_up(db, "rules")


def list_rules(db: Database) -> list[dict[str, Any]]:
    """`overruled` counts the confirmed mentions that stay in spite of one."""
    with transaction(db, writes=False):
        forbidden = _forbidden_marks(db)
        rows = db.execute(f"SELECT r.id, name AS label, text, kind FROM {_RULES} ORDER BY r.id")
        return [dict(row) | {"overruled": len(forbidden[row["id"]])} for row in rows]


def load_rules(db: Database, since: int = 0) -> RuleSet:
    """With `since`, only those that were made after that save."""
    query = f"SELECT name, text, kind FROM {_RULES} WHERE made_at >= ? ORDER BY r.id"
    return RuleSet(Rule(*row) for row in db.execute(query, [since]))


def enforce_rule(db: Database, number: int) -> None:
    """Remove the confirmed marks that it forbids. Their passages stay confirmed."""
    with transaction(db):
        for passage, mark in _forbidden_marks(db)[number]:
            old = load_passage(db, passage)
            write_passage(db, passage, CONFIRMED, {*old.spans} - {mark}, old.unchecked)
            count_up(db, "labels")


def _forbidden_marks(db: Database) -> defaultdict[int, list[tuple[int, Mark]]]:
    """By rule, each with its passage."""
    rules = db.execute("SELECT id, type, folded FROM rules WHERE kind = ?", [NEVER])
    never, forbidden = {(kind, folded): rule for rule, kind, folded in rules}, defaultdict(list)
    for passage, start, end, kind, text in db.execute(
        "SELECT passage, s.start, stop, type, text FROM spans s JOIN passages ON id = passage "
        "WHERE standing = 'confirmed'"
    ):
        if rule := never.get((kind, _folded(text[start:end]))):
            forbidden[rule].append((passage, Mark(start, end, kind)))
    return forbidden


def _folded(text: str) -> str:
    return fold(text).replace(" ", "")
