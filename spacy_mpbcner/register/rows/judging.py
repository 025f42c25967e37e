"""Turn a document's drafts into rows, with the reasons to check each cell and each gap."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log

from ...core.entities import Entity, Record
from ..describing import describe
from ..mentions import BY_OCR, LOW_SCORE, MAY_COUNT_TWICE, MODEL, NO_UNIT, RULE, SHORT_NAME, Mention
from ..values.value import UNCLEAR_UNIT
from .candidates import DATE, FIGURE, Candidate
from .choosing import Offer
from .contests import Features, score
from .filled import (
    CLOSE_RIVAL,
    DOUBTFUL_ROW,
    ROW_LEFT_OUT,
    TWO_STATEMENTS,
    USUALLY_FILLED,
    Choice,
    FilledRows,
    Gap,
)
from .filler import Draft, Ranked, RowFiller
from .grouping import OWN, Offers, chance
from .user_table import UserColumn

CALIBRATION_PRIOR = {"chance": 0.4, "score": 0.2, "lead": 1.0, "row": 2.5}
#: A cell that scores less is flagged.
SURE = 0.85
_MOST_RIVALS, _FAINTEST_RIVAL, _CLOSE, _LIKELY_ROW, _USUALLY = 3, 0.03, 0.25, 0.25, 0.8


def judge(filler: RowFiller, offers: Offers) -> FilledRows:
    return RowJudge(filler, offers).filled()


class RowJudge:
    def __init__(self, filler: RowFiller, offers: Offers) -> None:
        self._filler, self._offers, self.drafts = filler, offers, filler.drafts(offers)
        self._alike = Counter(map(self._without_figures, self.drafts))
        self._uses = Counter(one.cells[name][0][0] for one in self.drafts for name in one.taken)

    def filled(self) -> FilledRows:
        """A row for each of the `drafts`."""
        rows = [
            {name: self._choice(draft, name) for name in draft.cells if name in draft.taken}
            for draft in self.drafts
        ]
        gaps = [
            Gap(number, name, USUALLY_FILLED, self._rivals(name, own))
            for number, draft in enumerate(self.drafts)
            for name, own in draft.cells.items()
            if name not in draft.taken and self._filler.columns[name].filled >= _USUALLY
        ]
        return FilledRows(rows, [*gaps, *self._left_out()])

    def doubt_features(self, draft: Draft, column: str) -> Features:
        offer, own = draft.cells[column][0]
        own = min(max(own, 0.01), 0.995)
        rival = next((one.score for one in self._offers.of[column] if one is not offer), -9)
        return {
            "bias": 1,
            f"{column}{OWN}bias": 1,
            "chance": log(own / (1 - own)),
            "score": min(max(offer.score, -4), 6) / 2,
            "lead": min(offer.score - rival, 6) / 3 * (len(self.drafts) == 1),
            "row": 0 if column == draft.anchor else log(draft.chance),
        }

    def _choice(self, draft: Draft, column: str) -> Choice:
        filler, ((offer, own), *others) = self._filler, draft.cells[column]
        weights, is_shared = filler.calibration, filler.columns[column].is_shared
        sureness = chance(score(weights or CALIBRATION_PRIOR, self.doubt_features(draft, column)))
        shown = offer
        if len(self.drafts) > 1 and not is_shared:
            shown = self._offers.beside(offer, draft.cells[draft.anchor][0][0])
        mention, checks = self._mention(column, shown, sureness), []
        says_two = bool(len(self.drafts) == 1 and others and _is_said_too(offer, others[0][0]))
        # Rows that only their figures tell apart may be one sum that was amended.
        is_amended = self._alike[self._without_figures(draft)] > 1 and not filler.has_alike_rows
        if says_two or (is_amended and mention.is_amount):
            checks.append(TWO_STATEMENTS)
        elif others and others[0][1] >= _CLOSE * own:
            checks.append(CLOSE_RIVAL)
        elif not weights or sureness < SURE:
            checks.append(DOUBTFUL_ROW if draft.chance < min(own, SURE) else LOW_SCORE)
        # A sum that fills more rows than it has places may be owed by each name, or by all.
        is_money = mention.value and mention.value.is_money and not is_shared
        is_added = is_money or (mention.is_amount and column in filler.anchors[:1])
        if is_added and self._uses[offer] > len(offer.candidates):
            checks.append(MAY_COUNT_TWICE)
        mention = replace(mention, checks=(*dict.fromkeys((*mention.checks, *checks)),))
        return Choice(mention, self._rivals(column, others, shows_first=says_two))

    def _without_figures(self, draft: Draft) -> frozenset[tuple[str, object]]:
        return frozenset(
            (name, draft.cells[name][0][0].candidates[0].identity)
            for name in draft.taken
            if FIGURE not in self._filler.columns[name].kinds
        )

    def _left_out(self) -> Iterator[Gap]:
        for name in self._filler.anchors:
            used = {one.cells[name][0][0].candidates[0] for one in self.drafts if name in one.taken}
            for offer, own in self._filler.openings(self._offers, name):
                if own >= _LIKELY_ROW and offer.candidates[0] not in used:
                    yield Gap(None, name, ROW_LEFT_OUT, (self._mention(name, offer, own),))

    def _rivals(
        self, column: str, ranked: Ranked, shows_first: bool = False
    ) -> tuple[Mention, ...]:
        return tuple(
            self._mention(column, offer, own)
            for rank, (offer, own) in enumerate(ranked[:_MOST_RIVALS])
            if own >= _FAINTEST_RIVAL or (shows_first and not rank)
        )

    def _mention(self, column: str, offer: Offer, own: float) -> Mention:
        figures, model = self._offers.evidence.figures, self._filler.columns[column]
        one = min(offer.candidates, key=lambda one: SHORT_NAME in one.sources)
        entity = Entity(one.start, one.end, column, round(own, 6))
        details = {entity.key: {"source": RULE if RULE in one.sources else MODEL, "name": one.name}}
        [mention] = describe(Record(figures.text, [entity], details=details), figures)
        checks = [check for check in mention.checks if check != LOW_SCORE]
        if DATE in one.kinds and one.value:
            # One end of a range is read as that date alone.
            return replace(
                mention, name=one.name, written=one.name, value=one.value, checks=tuple(checks)
            )
        if FIGURE not in one.kinds or FIGURE not in model.kinds:
            checks = [check for check in checks if check == BY_OCR]
            return replace(mention, name=one.name, written="", value=None, checks=tuple(checks))
        if check := _unit_check(one, column, model.units):
            checks.append(check)
        written = mention.written or one.name
        return replace(
            mention, written=written, value=one.value, checks=tuple(dict.fromkeys(checks))
        )


def _is_said_too(offer: Offer, rival: Offer) -> bool:
    """Whether the rival is an answer in its own right, and no other cut of the same words."""
    return rival.score > 1 and not any(
        one.start < other.end and other.start < one.end
        for one in offer.candidates[:10]
        for other in rival.candidates[:10]
    )


def _unit_check(one: Candidate, column: str, units: Sequence[str]) -> str | None:
    """`units` are those that the column's answers had in their documents."""
    if one.value is None:
        return None
    if not one.value.unit:
        return NO_UNIT if any(units) or UserColumn(column).holds == "money" else None
    return UNCLEAR_UNIT if any(units) and one.value.unit not in units else None
