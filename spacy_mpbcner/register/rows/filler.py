"""What was learned from a user's table, and how it fills in the rows of a document."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, NamedTuple, Self

from ...core.entities import Entity
from ..marking.rule_set import RuleSet
from ..values.figures import Figures
from .candidates import Edges
from .choosing import Offer, offers_of
from .contests import Weights, score
from .features import Evidence
from .grouping import OPENING_PRIOR, PAIRING_PRIOR, Offers, chance, shares_of
from .user_table import UserColumn, UserTable

_RULE_BONUS = 4.0
# The least chance of a first row, of any other, of one that a later anchor opens, and of a cell.
_FIRST_ROW, _OTHER_ROW, _LATER_ROW, _CELL = 0.25, 0.5, 0.7, 0.4

#: Offers and their chances, best first.
Ranked = Sequence[tuple[Offer, float]]


class ColumnModel(NamedTuple):
    #: The kinds of candidate that it takes, and the weights that score them.
    kinds: Sequence[str]
    weights: Weights
    #: The share of the user's rows that fill it, and the units of their figures.
    filled: float = 0.0
    units: Sequence[str] = ()
    #: Whether it is the same in all the rows of a document.
    is_shared: bool = False


class Draft(NamedTuple):
    """A row before it is judged: its chance, and each column's offers with theirs, best first."""

    chance: float
    cells: Mapping[str, Ranked]
    #: The columns whose first offer is taken.
    taken: frozenset[str]
    anchor: str = ""


@dataclass(frozen=True)
class RowFiller:
    #: Without its rows.
    table: UserTable
    #: A column that is hardly ever in the text has none.
    columns: Mapping[str, ColumnModel]
    #: The column whose offers open the rows, and then one that does so where it opens more.
    anchors: Sequence[str]
    edges: Edges = field(default_factory=Edges)
    opening: Weights = field(default_factory=OPENING_PRIOR.copy)
    pairing: Weights = field(default_factory=PAIRING_PRIOR.copy)
    #: A cell's score comes from its chance by these weights. With none, every cell is flagged.
    calibration: Weights = field(default_factory=dict)
    #: Whether the user gives one document several rows that only their figures tell apart.
    has_alike_rows: bool = False

    def offers(self, figures: Figures, entities: Sequence[Entity], rules: RuleSet) -> Offers:
        """What a rule forbids is not offered, and what one marks is favoured."""
        ruled = rules.apply(figures.text, ()) if rules.rules else []
        evidence = Evidence(figures, entities, self.edges, ruled)
        marked, offers = {one.entity.key for one in ruled}, {}
        for column in self.table.columns:
            if model := self.columns.get(column.name):
                scores = {
                    one: score(model.weights, own) + _RULE_BONUS * (entity.key in marked)
                    for one, own in evidence.features(column, model.kinds, self.table.columns)
                    for entity in [Entity(one.start, one.end, column.name)]
                    if not (rules.rules and rules.forbids(figures.text, entity))
                }
                offers[column.name] = offers_of(evidence, scores)
        return Offers(evidence, offers)

    def openings(self, offers: Offers, column: str) -> Ranked:
        """Each offer of an anchoring column, and the chance that it has a row. Best first."""
        chances = (chance(score(self.opening, one)) for one in offers.opening_features(column))
        return _ranked(offers.of[column], chances)

    def drafts(self, offers: Offers) -> list[Draft]:
        """In the order of the text. Where no anchor opens a row, there is one at most."""
        anchor, opened, rivals = self._anchored(offers)
        anchors = [offer for offer, _ in opened]
        rows: list[dict[str, Ranked]] = [{} for _ in range(len(opened) or 1)]
        for column in offers.of:
            if column == anchor:
                ranked = [[one, *rivals] for one in opened]
            else:
                near = [] if self.columns[column].is_shared else anchors
                features = offers.pairing_features(column, anchor, near)
                ranked = [_ranked(one, shares_of(self.pairing, one.values())) for one in features]
            for row, cell in zip(rows, cycle(ranked)):
                row[column] = cell
        drafts = []
        for row in rows:
            likely = (name for name, cell in row.items() if cell and cell[0][1] >= _CELL)
            if taken := frozenset(filter(None, [anchor, *likely])):
                drafts.append(Draft(row[anchor][0][1] if len(rows) > 1 else 1, row, taken, anchor))
        return drafts

    def _anchored(self, offers: Offers) -> tuple[str, Ranked, Ranked]:
        """The first of the anchors that open most rows, its offers that do, and its others."""
        ranked = {column: self.openings(offers, column) for column in self.anchors}
        likely: dict[str, Ranked] = {}
        for column, own in ranked.items():
            least = _LATER_ROW if any(likely.values()) else _OTHER_ROW
            sure = [one for one in own if one[1] >= least]
            likely[column] = sure or [one for one in own[:1] if one[1] >= _FIRST_ROW]
        anchor, rows = "", list[tuple[Offer, float]]()
        for column in likely:
            partners = [one for name in likely if name != column for one, _ in likely[name]]
            found = [
                (at, own) for one, own in likely[column] for at in offers.repeats(one, partners)
            ]
            if len(found) > len(rows):
                anchor, rows = column, sorted(found, key=lambda one: one[0].candidates[0].start)
        return anchor, rows, ranked[anchor][len(likely[anchor]) :] if anchor else []

    def to_json(self) -> dict[str, Any]:
        return vars(self).copy()

    @classmethod
    def from_json(cls, keys: dict[str, Any]) -> Self:
        columns, _, *rest = keys["table"]
        own: dict[str, Any] = {
            "table": UserTable([UserColumn(*one) for one in columns], (), *rest),
            "columns": {name: ColumnModel(*one) for name, one in keys["columns"].items()},
            "edges": Edges(*map(tuple, keys["edges"])),
        }
        return cls(**keys | own)


def _ranked(offers: Iterable[Offer], chances: Iterable[float]) -> list[tuple[Offer, float]]:
    return sorted(zip(offers, chances, strict=True), key=lambda one: -one[1])
