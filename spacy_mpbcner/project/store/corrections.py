"""The rules that were made from corrections."""

from typing import Any

from ...core.errors import MpbcnerError
from ...core.spelling import fold, tidy
from ...register.marking.rule_set import Rule, RuleSet
from .database import Database, Refusal, count_up, transaction
from .types import current_ids

_LONGEST = 200


def add_rule(db: Database, kind: str, type_id: int, text: str) -> int:
    """It replaces the type's rule for that text, so that two never contradict each other."""
    text = tidy(text)
    if not (text.isprintable() and 0 < len(text.strip()) <= _LONGEST):
        raise MpbcnerError("project:rule_length", longest=_LONGEST)
    with transaction(db):
        if (own := current_ids(db).get(type_id)) is None:
            raise Refusal("project:type_changed")
        folded = fold(text).replace(" ", "")
        insert = "REPLACE INTO rules VALUES (NULL, ?, ?, ?, ?) RETURNING id"
        [(number,)] = db.execute(insert, [own, text, kind, folded])
        count_up(db, "rules")
    return number


def remove_rule(db: Database, number: int) -> None:
    with transaction(db):
        db.execute("DELETE FROM rules WHERE id = ?", [number])
        count_up(db, "rules")


def list_rules(db: Database) -> list[dict[str, Any]]:
    query = "SELECT r.id, name AS label, text, kind FROM rules r JOIN types t ON t.id = type"
    return list(map(dict, db.execute(f"{query} ORDER BY r.id")))


def load_rules(db: Database) -> RuleSet:
    return RuleSet(Rule(one["label"], one["text"], one["kind"]) for one in list_rules(db))
