"""Fit the scores and flags to how often held-out cells were right."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from . import grouping
from .contests import Contests, score
from .filler import RowFiller
from .grouping import Offers, chance
from .judging import CALIBRATION_PRIOR, doubt_features, judge
from .scoring import RowScores, paired
from .taught import Located

#: The share of unflagged cells that should be right, and the least score of any of them.
_TARGET, _LEAST_SURE = 0.96, 0.85


def calibrate(
    filler: RowFiller,
    fillers: Mapping[int, RowFiller],
    documents: Sequence[Located],
    offered: Sequence[Offers],
) -> tuple[RowFiller, RowScores]:
    """Fit the scores to how often held-out cells were right, and flag enough of the lowest."""
    contests, cells = Contests(), []
    for number, (document, offers) in enumerate(zip(documents, offered, strict=True)):
        rows = judge(fillers[number], offers).rows
        drafts = dict(zip(map(id, rows), fillers[number].drafts(offers), strict=True))
        for row, _, agreeing in paired(rows, document.answers, offers.evidence.text):
            for column in row:
                cells.append((doubt_features(drafts[id(row)], column), column in agreeing))
                option = [contests.add_option(number, cells[-1][0])]
                contests.add(number, *((option, ()) if column in agreeing else ((), option)))
    weights = contests.fit(CALIBRATION_PRIOR, grouping.variance)
    sure = _least_sure([(chance(score(weights, one)), is_right) for one, is_right in cells])
    # A few documents can all be alike by chance.
    sure = max(sure, 1 - len(documents) / 100)
    judged = replace(filler, calibration=weights, sure=sure)
    expected = RowScores()
    for number, (document, offers) in enumerate(zip(documents, offered, strict=True)):
        rows = judge(replace(fillers[number], calibration=weights, sure=sure), offers).rows
        expected.add(rows, document.answers, offers.evidence.text)
    return judged, expected


def _least_sure(cells: Sequence[tuple[float, bool]]) -> float:
    """So few cells say little of their rate of errors, so their scores count as much."""
    ranked = sorted(cells, reverse=True)
    totals = accumulate((own + is_right) / 2 for own, is_right in ranked)
    enough = (ranked[at][0] for at, total in enumerate(totals) if total >= _TARGET * (at + 1))
    return max(min(enough, default=_TARGET), _LEAST_SURE)
