"""Learn which offers open a row, and which go together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from . import grouping
from .candidates import Candidate
from .choosing import Offer
from .contests import Contests, Features
from .filler import RowFiller
from .grouping import Offers
from .taught import Located


def learn_grouping(
    filler: RowFiller,
    documents: Sequence[Located],
    offered: Sequence[Offers],
    folds: Sequence[range],
) -> tuple[RowFiller, dict[int, RowFiller]]:
    """The filler, and for each document one that did not see it."""
    opening, pairing = Contests(), Contests()
    for number, (document, offers) in enumerate(zip(documents, offered, strict=True)):
        for column in filler.anchors:
            right = frozenset[Candidate]().union(*document.of(column))
            for offer, own in zip(offers.of[column], offers.opening_features(column), strict=True):
                _add(opening, number, {offer: own}, right)
        _add_pairs(pairing, number, document, offers, filler)

    def fitted(without: Sequence[int]) -> RowFiller:
        return replace(
            filler,
            opening=opening.fit(grouping.OPENING_PRIOR, grouping.variance, without),
            pairing=pairing.fit(grouping.PAIRING_PRIOR, grouping.variance, without),
        )

    return fitted(()), {n: own for held in folds for own in [fitted(held)] for n in held}


def _add_pairs(
    contests: Contests, number: int, document: Located, offers: Offers, filler: RowFiller
) -> None:
    told_apart = {name: len({*filter(None, document.of(name))}) for name in filler.anchors}
    anchor = max(told_apart, key=told_apart.__getitem__, default="")
    opened = {
        offer: rows
        for offer in sorted(offers.of.get(anchor, ()), key=lambda one: one.candidates[0].start)
        if (rows := [row for row in document.rows if offer.candidates[0] in row.get(anchor, ())])
    }
    for column in offers.of:
        if column != anchor or not opened:
            anchors = [] if filler.columns[column].is_shared else [*opened]
            features = offers.pairing_features(column, anchor, anchors)
            for rows, own in zip(opened.values() or [[*document.rows]], features, strict=False):
                answers = [row[column] for row in rows if column in row]
                if all(answers):
                    _add(contests, number, own, frozenset().union(*answers))


def _add(
    contests: Contests,
    number: int,
    features: Mapping[Offer, Features],
    right: frozenset[Candidate],
) -> None:
    sides: tuple[list[int], list[int]] = [], []
    for offer, own in features.items():
        sides[offer.candidates[0] not in right].append(contests.add_option(number, own))
    contests.add(number, *sides)
