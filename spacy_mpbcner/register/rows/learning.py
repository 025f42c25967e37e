"""Learn from the rows that a user filled in. Each step learns from held-out results of the last."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from ...core.entities import Entity, Record
from ...core.matching import Matcher
from ...core.spelling import fold, narrow
from ...documents.tables.vocabulary import find_holds
from ..values.figures import Figures
from . import choosing, grouping
from .candidates import DATE, FIGURE, TEXT, Candidate, Edges
from .choosing import Offer
from .contests import Contests, score
from .features import Evidence
from .filler import ColumnModel, RowFiller
from .grouping import Offers, chance
from .judging import CALIBRATION_PRIOR, doubt_features, judge
from .lessons import Lessons, NotFound
from .locating import nearest_text, stands_as
from .scoring import RowScores, paired, plain
from .user_table import Answers, UserColumn, UserTable

_FOLDS, _FEWEST_TO_JUDGE = 10, 3
#: A column is learned if at least this share of its answers stand in their documents.
_LEAST_FOUND = 1 / 3
#: The share of unflagged cells that should be right, and the least score of any of them.
TARGET, _LEAST_SURE = 0.98, 0.8
_KINDS = {"money": FIGURE, "quantity": FIGURE, "ratio": FIGURE, "date": DATE}


class Taught(NamedTuple):
    """A document, the model's spans in it, and the user's rows for it."""

    record: Record
    entities: Sequence[Entity]
    rows: Sequence[Answers]


class _Located(NamedTuple):
    evidence: Evidence
    answers: Sequence[Answers]
    #: For each row and filled column, the candidates that give the answer. There may be none.
    rows: Sequence[Mapping[str, frozenset[Candidate]]]

    def of(self, column: str) -> list[frozenset[Candidate]]:
        return [row[column] for row in self.rows if column in row]


def learn_rows(table: UserTable, taught: Sequence[Taught]) -> tuple[RowFiller, Lessons]:
    """With no rows, the columns' names alone decide."""
    table = table._replace(rows=())
    if not any(row for one in taught for row in one.rows):
        return _from_names(table), Lessons()
    edges = _learn_edges(taught)
    documents = [_locate(one, edges) for one in taught]
    columns = [one for one in table.columns if _is_in_the_text(one.name, documents)]
    absent = [one.name for one in table.columns if one not in columns]
    count = min(_FOLDS, len(documents))
    folds = [range(first, len(documents), count) for first in range(count)]
    models, held_out = {}, [dict[str, list[Offer]]() for _ in documents]
    for column in columns:
        models[column.name], offers = _learn_column(column, documents, folds)
        for number, own in offers.items():
            held_out[number][column.name] = own
    offered = [Offers(one.evidence, own) for one, own in zip(documents, held_out, strict=True)]
    filler = RowFiller(table, models, _anchors(models, documents), edges)
    filler, fillers = _learn_grouping(filler, documents, offered, folds)
    expected = None
    if len(documents) >= _FEWEST_TO_JUDGE:
        filler, expected = _calibrate(filler, fillers, documents, offered)
    return filler, Lessons([*_not_found(taught, documents, absent)], absent, expected, len(taught))


def _from_names(table: UserTable) -> RowFiller:
    models, anchors = {}, []
    for column in table.columns:
        holds = find_holds(column.name)
        kind = _KINDS.get(holds or "", FIGURE if column.unit else TEXT)
        units = {"money": {"unit CNY": 1.5, "unit %": -4}, "ratio": {"unit %": 2, "bias": -7.5}}
        weights = choosing.PRIOR | units.get(holds or "", {"unit %": -4, "unit None": -1})
        models[column.name] = ColumnModel([kind], weights)
        if holds in ("money", "quantity"):
            anchors.append(column.name)
    return RowFiller(table, models, anchors[:1])


def _learn_edges(taught: Sequence[Taught]) -> Edges:
    before, endings = Counter[str](), Counter[str]()
    for record, entities, rows in taught:
        # The model finds the edges of organisations and people by itself.
        known = {fold(record.text[one.start : one.end]) for one in entities if one.label == "ORG"}
        texts = {fold(one.text) for row in rows for one in row.values() if not one.value} - known
        spans, text = [one[:2] for one in Matcher(texts).find(record.text)], narrow(record.text)
        before.update({text[max(start - 2, 0) : start] for start, _ in spans})
        endings.update({text[max(end - 2, 0) : end] for _, end in spans})
    shared = (
        sorted(words for words, count in own.items() if count > 1 and re.fullmatch(r"\D\D", words))
        for own in (before, endings)
    )
    return Edges(*map(tuple, shared))


def _locate(taught: Taught, edges: Edges) -> _Located:
    record = taught.record
    evidence = Evidence(Figures(record.text, record.blocks), taught.entities, edges)
    places = {
        answer: frozenset(stands_as(answer, record.text, evidence.candidates))
        for answer in {one._replace(address="") for row in taught.rows for one in row.values()}
    }
    rows = [
        {name: places[answer._replace(address="")] for name, answer in row.items()}
        for row in taught.rows
    ]
    return _Located(evidence, taught.rows, rows)


def _is_in_the_text(column: str, documents: Sequence[_Located]) -> bool:
    """A serial number stands somewhere in most documents, by chance."""
    typed = [row[column].text for one in documents for row in one.answers if column in row]
    numbers = [int(one) for one in typed if one.isdecimal() and len(one) < 6]
    is_serial = len(numbers) == len(typed) > 2 and (
        max(numbers) - min(numbers) < len({*numbers}) and len({*numbers}) * 2 > len(numbers)
    )
    found = sum(bool(own) for one in documents for own in one.of(column))
    return found >= max(_LEAST_FOUND * len(typed), 1) and not is_serial


def _not_found(
    taught: Sequence[Taught], documents: Sequence[_Located], absent: Sequence[str]
) -> Iterator[NotFound]:
    for number, (own, (evidence, answers, rows)) in enumerate(zip(taught, documents, strict=True)):
        text, missed = plain(evidence.text), {}
        for given, row in zip(answers, rows, strict=True):
            for name, answer in given.items():
                is_there = row[name] or (not answer.value and plain(answer.text) in text)
                if not is_there and name not in absent:
                    missed.setdefault((name, answer.text), answer)
        for (name, _), answer in missed.items():
            nearest = nearest_text(answer, evidence.candidates)
            yield NotFound(own.record.name(number + 1), name, answer, nearest)


def _learn_column(
    column: UserColumn, documents: Sequence[_Located], folds: Sequence[range]
) -> tuple[ColumnModel, dict[int, list[Offer]]]:
    """Its model, and each document's offers by a model that did not see that document."""
    places = [own for one in documents for own in one.of(column.name)]
    # Bare digits may be a figure or a code, so the other answers decide.
    kinds = {kind for own in places for one in own if len(one.kinds) == 1 for kind in one.kinds}
    kinds = kinds or {TEXT if find_holds(column.name) == "label" else FIGURE}
    contests = Contests()
    for number, one in enumerate(documents):
        answers = [{c for c in own if c.kinds & kinds} for own in one.of(column.name)]
        choosing.add_document(contests, number, one.evidence, column, kinds, answers)
    offers = {}
    for held in folds:
        weights = contests.fit(choosing.PRIOR, choosing.variance, held)
        for number in held:
            evidence = documents[number].evidence
            scores = choosing.score_candidates(evidence, column, kinds, weights)
            offers[number] = choosing.offers_of(evidence, scores)
    weights = contests.fit(choosing.PRIOR, choosing.variance)
    units = {one.value.unit or "" for own in places for one in own if one.value}
    filled = len(places) / sum(len(one.rows) for one in documents)
    return ColumnModel(sorted(kinds), weights, filled, sorted(units)), offers


def _anchors(models: Mapping[str, ColumnModel], documents: Sequence[_Located]) -> list[str]:
    """The columns that tell most rows apart. Of two that do alike, a figure's is surer."""

    def merit(name: str) -> float:
        answers = [{*filter(None, one.of(name))} for one in documents]
        told_apart = sum(max(len(own) - 1, 0) for own in answers)
        return told_apart + models[name].filled + (FIGURE in models[name].kinds) / 2

    def varies(name: str) -> bool:
        return any(len({*filter(None, one.of(name))}) > 1 for one in documents)

    return sorted(filter(varies, models), key=merit, reverse=True)[:2]


def _learn_grouping(
    filler: RowFiller,
    documents: Sequence[_Located],
    offered: Sequence[Offers],
    folds: Sequence[range],
) -> tuple[RowFiller, dict[int, RowFiller]]:
    """The filler, and for each document one that did not see it."""
    opening, pairing = Contests(), Contests()
    for number, (document, offers) in enumerate(zip(documents, offered, strict=True)):
        for column in filler.anchors:
            right = frozenset[Candidate]().union(*document.of(column))
            for offer, own in zip(offers.of[column], offers.opening_features(column), strict=True):
                _add(opening, number, [offer], [own], right)
        _add_pairs(pairing, number, document, offers, filler.anchors)

    def fitted(without: Sequence[int]) -> RowFiller:
        return replace(
            filler,
            opening=opening.fit(grouping.OPENING_PRIOR, grouping.variance, without),
            pairing=pairing.fit(grouping.PAIRING_PRIOR, grouping.variance, without),
        )

    return fitted(()), {n: own for held in folds for own in [fitted(held)] for n in held}


def _add_pairs(
    contests: Contests, number: int, document: _Located, offers: Offers, anchors: Sequence[str]
) -> None:
    anchor = next((name for name in anchors if any(document.of(name))), "")
    opened = [
        (offer, row)
        for offer in offers.of.get(anchor, ())
        for row in [
            next((r for r in document.rows if offer.candidates[0] in r.get(anchor, ())), {})
        ]
        if row
    ]
    rows = [row for _, row in opened] or document.rows[:1] or [{}]
    for column in offers.of:
        if column != anchor or not opened:
            features = offers.pairing_features(column, [offer for offer, _ in opened])
            for row, own in zip(rows, features, strict=True):
                if column not in row or row[column]:
                    _add(contests, number, offers.of[column], own, row.get(column, frozenset()))


def _add(
    contests: Contests,
    number: int,
    offers: Sequence[Offer],
    features: Sequence[Mapping[str, float]],
    right: frozenset[Candidate],
) -> None:
    sides: tuple[list[int], list[int]] = [], []
    for offer, own in zip(offers, features, strict=True):
        sides[offer.candidates[0] not in right].append(contests.add_option(number, own))
    contests.add(number, *sides)


def _calibrate(
    filler: RowFiller,
    fillers: Mapping[int, RowFiller],
    documents: Sequence[_Located],
    offered: Sequence[Offers],
) -> tuple[RowFiller, RowScores]:
    """Fit the scores to how often held-out cells were right, and flag enough of the lowest."""
    contests, cells = Contests(), []
    for number, (document, offers) in enumerate(zip(documents, offered, strict=True)):
        rows = judge(fillers[number], offers).rows
        drafts = dict(zip(map(id, rows), fillers[number].drafts(offers), strict=True))
        for row, _, agreeing in paired(rows, document.answers, offers.evidence.text):
            for column in row:
                cells.append(doubt_features(drafts[id(row)], column))
                option = [contests.add_option(number, cells[-1])]
                contests.add(number, *((option, ()) if column in agreeing else ((), option)))
    weights = contests.fit(CALIBRATION_PRIOR, grouping.variance)
    scores = sorted((chance(score(weights, one)) for one in cells), reverse=True)
    means = (total / count for count, total in enumerate(accumulate(scores), 1))
    sure = min(
        (one for one, mean in zip(scores, means, strict=True) if mean >= TARGET), default=TARGET
    )
    own = {"calibration": weights, "sure": max(sure, _LEAST_SURE)}
    expected = RowScores()
    for number, (document, offers) in enumerate(zip(documents, offered, strict=True)):
        rows = judge(replace(fillers[number], **own), offers).rows
        expected.add(rows, document.answers, offers.evidence.text)
    return replace(filler, **own), expected
