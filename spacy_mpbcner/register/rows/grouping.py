"""Make rows of what a document offers: one column opens them, and the others are paired with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations
from math import exp, log1p

import numpy as np

from ...core.blocks import meaning_at
from ...core.meaning import Meaning
from ...documents.tables.heading_words import names_total
from ..mentions import SHORT_NAME
from .candidates import Candidate
from .choosing import Offer
from .contests import Features, Floats, Weights, pooled, score
from .features import Evidence

OPENING_PRIOR = {
    "bias": -0.5,
    "score": 0.6,
    "behind the best": -0.3,
    "is the best": 1.5,
    "worded as the best": 1.5,
    "overlaps a better": -4.0,
    "adds up others": -3.0,
    "adds up to another": 2.5,
    "taken by another column": -1.5,
}
PAIRING_PRIOR = {
    "bias": 1.0,
    "score": 1.0,
    "is the best": 0.5,
    "taken by another column": -1.5,
    "is the anchor": -4.0,
    "same sentence": 1.0,
    "another row's sentence": -1.5,
    "same table row": 3.0,
    "other table row": -2.0,
    "distance": -0.3,
    "anchors between": -1.0,
    "nearest anchor": 0.5,
    "next before": 1.0,
    "next after": 0.3,
    "same rank": 2.5,
}
#: Between a column's name and a feature's, for the weight that only this column has.
OWN = "|"
# Under 1, so that an offer's lesser places still count in pairing.
_EVENNESS = 0.3
#: A place or an offer that is this far behind the best is hardly the answer, wherever it stands.
_FAR_BEHIND = 3.0
_UNLIKELY, _FEWEST_OFFERS, _MOST_PAIRED, _MOST_PLACES, _MOST_ADDED = -3.0, 6, 16, 8, 8


def chance(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -100)))


def variance(feature: str, is_in_several: bool, is_on_right: bool) -> float:
    return 1.0 if feature.endswith("bias") else 0.3


@dataclass(frozen=True)
class _Whereabouts:
    """Where the likeliest candidates of some offers stand. Each array has an item for each."""

    offers: np.ndarray
    shares: Floats
    starts: np.ndarray
    ends: np.ndarray
    tables: np.ndarray
    columns: np.ndarray
    lines: np.ndarray
    sentences: np.ndarray


class Offers:
    """A document's likeliest offers for each column, and the features that group them."""

    def __init__(self, evidence: Evidence, offers: Mapping[str, Sequence[Offer]]) -> None:
        self.evidence = evidence
        self.of = {
            name: own[: sum(one.score > _UNLIKELY for one in own) + _FEWEST_OFFERS]
            for name, own in offers.items()
        }
        self._claims: dict[int, dict[str, float]] = {}
        for name, own in self.of.items():
            for offer in own:
                self._claims.setdefault(self._number(offer), {})[name] = offer.score

    def opening_features(self, column: str) -> list[Features]:
        """For each of the column's offers, what says whether it has a row of its own."""
        offers, found = self.of[column], []
        totals, parts = _sums_among(offers)
        covered: set[int] = set()
        for rank, offer in enumerate(offers):
            first = offer.candidates[0]
            # A table says which of its cells are totals. The others add up by chance.
            is_listed = self.evidence.spot(first).table and self._meaning(first).role == "data"
            features = self._alone(column, rank) | {
                "behind the best": min(offers[0].score - offer.score, 8),
                "worded as the best": rank and self._worded_alike(first, offers[0].candidates[0]),
                "overlaps a better": not covered.isdisjoint(range(first.start, first.end)),
                "adds up others": rank in totals and not is_listed,
                "adds up to another": rank in parts,
            }
            covered.update(at for one in offer.candidates for at in range(one.start, one.end))
            found.append(_with_own(features, column))
        return found

    def pairing_features(
        self, column: str, anchor: str, anchors: Sequence[Offer]
    ) -> Iterator[dict[Offer, Features]]:
        """For each anchor, the column's offers that may be in its row, and what says so.

        The anchors are in the order of the text. With none, there is one row.
        """
        offers = self.of[column]
        alone = [self._alone(column, rank) for rank in range(len(offers))]
        if not (anchors and offers):
            same = {o: _with_own(one, column) for o, one in zip(offers, alone, strict=True)}
            yield from [same] * max(len(anchors), 1)
            return
        own, theirs = self._places(offers), self._places(anchors, _MOST_PLACES)
        ranks, scores = self._ranks(offers, len(anchors)), np.array([o["score"] for o in alone])
        trust = [chance(_FAR_BEHIND + one.score - offers[0].score) for one in offers]
        for number, opener in enumerate(anchors):
            near = _nearness(own, theirs, number, len(offers), several=len(anchors) > 1)
            fit = scores + sum(PAIRING_PRIOR.get(name, 0) * values for name, values in near.items())
            found: dict[Offer, Features] = {}
            for rank in np.argsort(-fit, kind="stable")[:_MOST_PAIRED].tolist():
                pair = {name: values[rank] * trust[rank] for name, values in near.items()}
                pair["same rank"] = (ranks.get(rank) == number) * trust[rank]
                pair["is the anchor"] = self._number(offers[rank]) == self._number(opener)
                found[offers[rank]] = {
                    **_with_own(alone[rank], column),
                    **_with_own(pair, f"{column}{OWN}{anchor}"),
                }
            yield found

    def beside(self, offer: Offer, anchor: Offer) -> Offer:
        """With only the place that is on the anchor's line, if one is."""
        line = self._line(anchor.candidates[0])
        for one, own in zip(offer.candidates, offer.scores, strict=True):
            if self._line(one) == line and SHORT_NAME not in one.sources:
                return Offer([one], [own], offer.score)
        return offer

    def repeats(self, offer: Offer, partners: Iterable[Offer]) -> list[Offer]:
        """It, once for each row that it opens. `partners` are the other anchor's likely offers.

        Two rows of a table may hold the same figure, and two sentences may give it to two names.
        """
        on_lines = defaultdict(set)
        for partner in partners:
            for one in partner.candidates:
                on_lines[self._line(one)].add(partner)
        first, met = self.evidence.spot(offer.candidates[0]), set[Offer]()
        found: dict[tuple[int, int], Offer] = {}
        for one, own in zip(offer.candidates, offer.scores, strict=True):
            spot, line = self.evidence.spot(one), self._line(one)
            is_below = one.value and spot.table and spot[:2] == first[:2]
            is_anothers = met and on_lines[line] and met.isdisjoint(on_lines[line])
            is_likely = own > offer.scores[0] - _FAR_BEHIND
            is_total = names_total(self._meaning(one).row_name)
            if not found or ((is_below or is_anothers) and is_likely and not is_total):
                found.setdefault(line, Offer([one], [own], offer.score))
                met |= on_lines[line]
        return [*found.values()] if len(found) > 1 else [offer]

    def _line(self, one: Candidate) -> tuple[int, int]:
        spot = self.evidence.spot(one)
        return spot.table, spot.line

    def _meaning(self, one: Candidate) -> Meaning:
        return meaning_at(self.evidence.figures.blocks, one.start)

    def _ranks(self, offers: Sequence[Offer], count: int) -> dict[int, int]:
        """If just as many are likely, or worded as the best, as there are rows: their order."""
        best = offers[0].candidates[0]
        alike = {
            rank: min(starts)
            for rank, offer in enumerate(offers)
            for own in [offer.candidates[:_MOST_PLACES]]
            if (starts := [one.start for one in own if self._worded_alike(one, best) > 0.6])
        }
        places = {start: at for at, start in enumerate(sorted({*alike.values()}))}
        if len(places) == count > 1:
            return {rank: places[start] for rank, start in alike.items()}
        likely = [rank for rank, offer in enumerate(offers) if offer.score > 0]
        likely.sort(key=lambda rank: offers[rank].candidates[0].start)
        return {rank: at for at, rank in enumerate(likely)} if len(likely) == count > 1 else {}

    def _alone(self, column: str, rank: int) -> dict[str, float]:
        offer = self.of[column][rank]
        claims = self._claims[self._number(offer)]
        other = max((one for name, one in claims.items() if name != column), default=-100)
        return {
            "bias": 1,
            "score": min(max(offer.score, -10), 6),
            "is the best": rank == 0,
            "taken by another column": chance(other) * chance(other - offer.score),
        }

    def _number(self, offer: Offer) -> int:
        return self.evidence.alike[offer.candidates[0]]

    def _worded_alike(self, one: Candidate, other: Candidate) -> float:
        first, second = self.evidence.spot(one), self.evidence.spot(other)
        if first.table and second.table:
            return first[:2] == second[:2]
        before = [self.evidence.outline.before(at.start)[:-7:-1] for at in (one, other)]
        return sum(a == b for a, b in zip(*before, strict=False)) / 6

    def _places(self, offers: Sequence[Offer], most: int | None = None) -> _Whereabouts:
        places = []
        for number, offer in enumerate(offers):
            scores = offer.scores[:most]
            for one, own in zip(offer.candidates, scores, strict=False):
                share = exp((own - scores[0]) * _EVENNESS)
                places.append((number, share, one.start, one.end, *self.evidence.spot(one)))
        return _Whereabouts(*map(np.array, zip(*places, strict=True)))


def _nearness(
    own: _Whereabouts, anchors: _Whereabouts, number: int, count: int, *, several: bool
) -> dict[str, Floats]:
    """How each offer stands to one anchor, by the two places of theirs that fit best."""
    mine = anchors.offers == number
    starts, ends = anchors.starts[mine][:, None], anchors.ends[mine][:, None]
    gaps = np.maximum(np.maximum(own.starts - ends, starts - own.ends), 0)
    same_table = (anchors.tables[mine][:, None] == own.tables) & (own.tables > 0)
    same_row = same_table & (anchors.lines[mine][:, None] == own.lines)
    facts = {
        "same sentence": anchors.sentences[mine][:, None] == own.sentences,
        "same table row": same_row,
        "before": (own.starts < starts) * np.exp(-gaps / 100),
        "after": (own.starts > starts) * np.exp(-gaps / 100),
        "other table row": same_table & ~same_row,
        "distance": np.log1p(gaps) - log1p(50),
    }
    if several:
        is_other = ~mine & (anchors.shares > 0.5)
        others = np.sort(anchors.starts[is_other])
        passed = np.searchsorted(others, own.starts)
        between = abs(passed - np.searchsorted(others, starts))
        to_others = abs(own.starts - others.take([passed - 1, passed], mode="clip")).min(axis=0)
        facts |= {
            "another row's sentence": ~facts["same sentence"]
            & np.isin(own.sentences, anchors.sentences[is_other]),
            "anchors between": np.minimum(between, 2),
            "nearest anchor": abs(own.starts - starts) < to_others,
            "next before": (between == 0) & (own.starts < starts),
            "next after": (between == 0) & (own.starts > starts),
        }
    fit = sum(PAIRING_PRIOR.get(name, 0) * values for name, values in facts.items())
    fit = fit + np.log(anchors.shares[mine][:, None] * own.shares + 1e-9)
    best_anchor = fit.argmax(axis=0)
    order = np.lexsort((-fit.max(axis=0), own.offers))
    best = order[np.searchsorted(own.offers[order], np.arange(count))]
    return {name: values[best_anchor[best], best] for name, values in facts.items()}


def _sums_among(offers: Sequence[Offer]) -> tuple[set[int], set[int]]:
    """The ranks of the figures that are the sum of others, and of those others."""
    values = {
        rank: value.value
        for rank, offer in enumerate(offers[:_MOST_ADDED])
        if (value := offer.candidates[0].value)
        and isinstance(value.value, Decimal)
        and value.value > 0
    }
    totals, parts = set[int](), set[int]()
    for size in range(2, len(values)):
        for added in combinations(values, size):
            total = sum(values[rank] for rank in added)
            for rank in values.keys() - added:
                if abs(values[rank] - total) * 10_000 <= min(values[one] for one in added):
                    totals.add(rank)
                    parts.update(added)
    return totals, parts - totals


def _with_own(features: Features, column: str) -> Features:
    features = {name: float(value) for name, value in features.items() if value}
    return features | {f"{column}{OWN}{name}": value for name, value in features.items()}


def shares_of(weights: Weights, options: Iterable[Features]) -> list[float]:
    """Each option's chance. What is left is that of "none of them"."""
    scores = [score(weights, one) for one in options]
    whole = pooled([0, *scores])
    return [exp(one - whole) for one in scores]
