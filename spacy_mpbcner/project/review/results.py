"""What the user downloads. In the register their marks beat the rules, which beat the model."""

import csv
import io
from bisect import bisect_left
from collections.abc import Collection, Iterator

from ...core.entities import Entity, Record, in_reading_order, inner_entities
from ...core.partial import complete_labels, is_complete
from ...register.describing import with_values
from ...register.marking.rule_set import RuleSet
from ...register.marking.steps import find_mentions
from ...register.values.figures import Figures
from ..store.corrections import load_rules
from ..store.database import Database, ProjectRefusal
from ..store.documents import whole_documents
from ..store.guesses import read_final_guesses
from ..store.passages import CONFIRMED, count_passages
from ..store.records import confirmed_by_document
from ..store.types import current_ids, list_types
from ..store.versions import require_settled

_CERTAIN = 1.0


def register_records(db: Database) -> Iterator[Record]:
    require_settled(db)
    if count_passages(db)["unread"]:
        raise ProjectRefusal("project:not_run")
    types = {one.id: one.name for one in list_types(db)}
    names = {old: types[new] for old, new in current_ids(db).items()}
    rules, confirmed = load_rules(db), confirmed_by_document(db)
    examples = (one for own in confirmed.values() for one in own)
    nested = not confirmed or any(inner_entities(one.entities) for one in examples)
    for number, record in whole_documents(db):
        guesses = read_final_guesses(db, number)
        found = [Entity(s, e, names[n], score) for s, e, n, score in guesses if n in names]
        yield _overruled(record, found, confirmed.get(number, []), rules, nested, {*types.values()})


def rules_as_csv(db: Database) -> bytes:
    """For `predict --rules`, which drops the space that keeps a spreadsheet from running a cell."""
    rows = [("label", "text", "rule"), *(rule[:3] for rule in load_rules(db).rules)]
    csv.writer(table := io.StringIO()).writerows(
        [" " * (cell[0] in "=+-@") + cell for cell in row] for row in rows
    )
    return table.getvalue().encode("utf-8-sig")


def _overruled(
    record: Record,
    found: list[Entity],
    passages: list[Record],
    rules: RuleSet,
    nested: bool,
    labels: Collection[str],
) -> Record:
    starts = [one.extra["offset"] for one in passages]
    own = [
        Entity(start + one.start, start + one.end, one.label, _CERTAIN)
        for start, passage in zip(starts, passages, strict=True)
        for one in passage.entities
    ]

    def stands(entity: Entity) -> bool:
        at = bisect_left(starts, entity.end) - 1
        is_outside = at < 0 or starts[at] + len(passages[at].text) <= entity.start
        return is_outside or not is_complete(entity.label, complete_labels(passages[at].extra))

    # The user's marks go through too, since a short name may be defined in a confirmed passage.
    given = {one.key: one for one in [*filter(stands, found), *own]}.values()
    figures = Figures(record.text, record.blocks)
    mentions = {
        m.entity.key: m
        for m in find_mentions(figures, given, rules=rules, nested=nested, cell_labels=labels)
    }
    kept = {
        key: (one.entity.score, one.source) for key, one in mentions.items() if stands(one.entity)
    }
    kept |= {one.key: (_CERTAIN, CONFIRMED) for one in own}
    entities = (Entity(*key, score or _CERTAIN) for key, (score, _) in kept.items())
    details = {
        key: {"source": source, "name": mentions[key].name if key in mentions else None}
        for key, (_, source) in kept.items()
    }
    marked = Record(record.text, in_reading_order(entities), record.extra, details, record.blocks)
    return with_values(marked, figures)
