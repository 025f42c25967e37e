"""What was learned from a user's table, and how it fills in the rows of a document."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ...core.entities import Entity
from ..marking.rule_set import RuleSet
from ..values.figures import Figures
from .candidates import Edges
from .choosing import Offer, offers_of, score_candidates
from .contests import Weights, score
from .features import Evidence
from .grouping import OPENING_PRIOR, PAIRING_PRIOR, Offers, chance, shares_of
from .user_table import UserColumn, UserTable

_RULE_BONUS = 4.0
LEAST = {"anchor": 0.5, "first": 0.2, "cell": 0.3}


class ColumnModel(NamedTuple):
    #: The kinds of candidate that it takes, and the weights that score them.
    kinds: Sequence[str]
    weights: Weights
    #: The share of the user's rows that fill it, and the units of their figures.
    filled: float = 0.0
    units: Sequence[str] = ()


class Draft(NamedTuple):
    """A row before it is judged: its chance, and each column's offers with theirs, best first."""

    chance: float
    cells: Mapping[str, Sequence[tuple[Offer, float]]]
    #: The columns whose first offer is taken.
    taken: frozenset[str]
    anchor: str = ""


@dataclass(frozen=True)
class RowFiller:
    #: Without its rows.
    table: UserTable
    #: A column that is hardly ever in the text has none.
    columns: Mapping[str, ColumnModel]
    #: The column whose offers open the rows, and then those that do so where it has none.
    anchors: Sequence[str]
    edges: Edges = field(default_factory=Edges)
    opening: Weights = field(default_factory=OPENING_PRIOR.copy)
    pairing: Weights = field(default_factory=PAIRING_PRIOR.copy)
    #: A cell's score comes from its chance by these weights. Below `sure` it is flagged.
    calibration: Weights = field(default_factory=dict)
    sure: float = 1.0

    def offers(self, figures: Figures, entities: Sequence[Entity], rules: RuleSet) -> Offers:
        """What a rule forbids is not offered, and what one marks is favoured."""
        ruled = rules.apply(figures.text, ()) if rules.rules else []
        evidence = Evidence(figures, entities, self.edges, ruled)
        marked, offers = {one.entity.key for one in ruled}, {}
        for column in self.table.columns:
            if model := self.columns.get(column.name):
                scores = score_candidates(evidence, column, model.kinds, model.weights)
                scores = {
                    one: own + _RULE_BONUS * (entity.key in marked)
                    for one, own in scores.items()
                    for entity in [Entity(one.start, one.end, column.name)]
                    if not (rules.rules and rules.forbids(figures.text, entity))
                }
                offers[column.name] = offers_of(evidence, scores)
        return Offers(evidence, offers)

    def openings(self, offers: Offers, column: str) -> list[tuple[Offer, float]]:
        """Each offer of an anchoring column, and the chance that it has a row. Best first."""
        chances = (chance(score(self.opening, one)) for one in offers.opening_features(column))
        return sorted(zip(offers.of[column], chances, strict=True), key=lambda one: -one[1])

    def drafts(self, offers: Offers) -> Iterator[Draft]:
        """In the order of the text."""
        anchor, opened = "", []
        for column in self.anchors:
            ranked = self.openings(offers, column)
            if ranked and ranked[0][1] >= LEAST["first"]:
                anchor = column
                opened = [ranked[0], *(one for one in ranked[1:] if one[1] >= LEAST["anchor"])]
                opened.sort(key=lambda one: one[0].candidates[0].start)
                break
        anchors = [offer for offer, _ in opened]
        paired = {
            column: offers.pairing_features(column, anchors)
            for column in offers.of
            if column != anchor
        }
        for own in opened or [None]:
            cells, taken = {}, set()
            for column in offers.of:
                if own and column == anchor:
                    cells[column] = [own, *(one for one in ranked if one[0] not in anchors)]
                    taken.add(column)
                    continue
                shares = shares_of(self.pairing, next(paired[column]))
                cells[column] = sorted(
                    zip(offers.of[column], shares, strict=True), key=lambda one: -one[1]
                )
                if shares and max(shares) >= LEAST["cell"]:
                    taken.add(column)
            if taken:
                yield Draft(
                    own[1] if own and len(opened) > 1 else 1, cells, frozenset(taken), anchor
                )

    def to_json(self) -> dict[str, Any]:
        return vars(self).copy()

    @classmethod
    def from_json(cls, keys: dict[str, Any]) -> Self:
        columns, _, *rest = keys["table"]
        own = {
            "table": UserTable([UserColumn(*one) for one in columns], (), *rest),
            "columns": {name: ColumnModel(*one) for name, one in keys["columns"].items()},
            "edges": Edges(*map(tuple, keys["edges"])),
        }
        return cls(**keys | own)
