"""Learn from the rows that a user filled in. Each step learns from held-out results of the last."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from . import choosing, grouping
from .calibrating import calibrate
from .candidates import DATE, FIGURE, TEXT, Edges
from .choosing import Offer
from .contests import Contests, score
from .filler import ColumnModel, RowFiller
from .grouping import Offers
from .learning_to_group import learn_grouping
from .lessons import Lessons
from .taught import Located, Taught, is_in_the_text, learn_edges, locate, not_found
from .user_table import UserColumn, UserTable, is_answered

_FOLDS, _FEWEST_TO_JUDGE = 7, 3
_KINDS = {"money": FIGURE, "quantity": FIGURE, "ratio": FIGURE, "date": DATE}


def learn_rows(table: UserTable, taught: Sequence[Taught]) -> tuple[RowFiller, Lessons]:
    """With no rows, the columns' names alone decide."""
    table = table._replace(rows=())
    if not any(row for one in taught for row in one.rows):
        return _from_names(table), Lessons()
    edges = learn_edges(taught)
    documents = [locate(one, edges) for one in taught]
    columns = [one for one in table.columns if is_in_the_text(one.name, documents)]
    absent = [one.name for one in table.columns if one not in columns]
    done = [one for one in taught if is_answered(one.rows, [own.name for own in columns])]
    if any(one.rows for one in done) and len(done) < len(taught):
        return learn_rows(table, done)
    count = min(_FOLDS, len(documents))
    folds = [range(first, len(documents), count) for first in range(count)]
    models, held_out = {}, [dict[str, list[Offer]]() for _ in documents]
    for column in columns:
        models[column.name], offers = _learn_column(column, table.columns, documents, folds)
        for number, own in offers.items():
            held_out[number][column.name] = own
    filler = RowFiller(table, models, _anchors(models, documents), edges)
    filler = replace(filler, has_alike_rows=_has_alike_rows(models, documents))
    offered = [Offers(one.evidence, own) for one, own in zip(documents, held_out, strict=True)]
    filler, fillers = learn_grouping(filler, documents, offered, folds)
    expected = None
    if len(documents) >= _FEWEST_TO_JUDGE:
        filler, expected = calibrate(filler, fillers, documents, offered)
    return filler, Lessons([*not_found(taught, documents, absent)], absent, expected, len(taught))


def _from_names(table: UserTable) -> RowFiller:
    models, anchors = {}, []
    for column in (one for one in table.columns if not one.counts_rows):
        holds = column.holds
        kind = _KINDS.get(holds or "", TEXT)
        units = {"money": {"unit CNY": 1.5, "unit %": -4}, "ratio": {"unit %": 2, "bias": -8.5}}
        weights = choosing.PRIOR | units.get(holds or "", {"unit %": -4, "unit None": -1})
        if holds == "label":
            weights |= {"from name": -2, "from code": 2}
        models[column.name] = ColumnModel([kind], weights)
        if holds in ("money", "quantity"):
            anchors.append(column.name)
    # Untaught scores are faint, so the best offer is taken more readily, and a second row less.
    opening = grouping.OPENING_PRIOR | {"bias": -2.5, "is the best": 4.0}
    pairing = grouping.PAIRING_PRIOR | {"bias": 2.5}
    return RowFiller(table, models, anchors[:1], Edges(), opening, pairing)


def _learn_column(
    column: UserColumn,
    columns: Sequence[UserColumn],
    documents: Sequence[Located],
    folds: Sequence[range],
) -> tuple[ColumnModel, dict[int, list[Offer]]]:
    """Its model, and each document's offers by a model that did not see that document."""
    places = [own for one in documents for own in one.of(column.name)]
    # Bare digits may be a figure or a code, so the other answers decide.
    found = [{kind for one in own for kind in one.kinds} for own in places]
    kinds = {kind for own in found if len(own) == 1 for kind in own}
    kinds = kinds or {TEXT if column.holds == "label" else FIGURE}
    contests = Contests()
    features = [dict(one.evidence.features(column, kinds, columns)) for one in documents]
    for number, one in enumerate(documents):
        answers = [{c for c in own if c.kinds & kinds} for own in one.of(column.name)]
        choosing.add_document(contests, number, features[number], answers)
    offers = {}
    for held in folds:
        weights = contests.fit(choosing.PRIOR, choosing.variance, held)
        for number in held:
            scores = {one: score(weights, own) for one, own in features[number].items()}
            offers[number] = choosing.offers_of(documents[number].evidence, scores)
    weights = choosing.without_faint_quotes(contests.fit(choosing.PRIOR, choosing.variance))
    units = {one.value.unit or "" for own in places for one in own if one.value}
    filled = len(places) / sum(len(one.rows) for one in documents)
    several = [own for one in documents if len(own := one.of(column.name)) > 1]
    is_shared = len(several) >= _FEWEST_TO_JUDGE and all(len({*own}) == 1 for own in several)
    return ColumnModel(sorted(kinds), weights, filled, sorted(units), is_shared), offers


def _has_alike_rows(models: Mapping[str, ColumnModel], documents: Sequence[Located]) -> bool:
    names = [name for name, one in models.items() if FIGURE not in one.kinds]
    return any(
        len({(*map(row.get, names),) for row in one.rows}) < len(one.rows) for one in documents
    )


def _anchors(models: Mapping[str, ColumnModel], documents: Sequence[Located]) -> list[str]:
    """The columns that tell most rows apart. Of two that do alike, a figure's is surer."""

    def merit(name: str) -> float:
        answers = [{*filter(None, one.of(name))} for one in documents]
        told_apart = sum(max(len(own) - 1, 0) for own in answers)
        return told_apart + models[name].filled + (FIGURE in models[name].kinds) / 2

    def varies(name: str) -> bool:
        return any(len({*filter(None, one.of(name))}) > 1 for one in documents)

    ranked = sorted(models, key=merit, reverse=True)
    return [*ranked[:1], *filter(varies, ranked[1:])][:2]
