"""Fit the scores to how often held-out cells were right."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .contests import Contests
from .filler import RowFiller
from .grouping import Offers
from .judging import CALIBRATION_PRIOR, RowJudge, judge
from .scoring import RowScores, paired
from .taught import Located


def calibrate(
    filler: RowFiller,
    fillers: Mapping[int, RowFiller],
    documents: Sequence[Located],
    offered: Sequence[Offers],
) -> tuple[RowFiller, RowScores]:
    """`fillers` has, for each document, one that did not see it. The scores are theirs too."""
    contests, expected = Contests(), RowScores()
    for number, (document, offers) in enumerate(zip(documents, offered, strict=True)):
        own = RowJudge(fillers[number], offers)
        rows = own.filled().rows
        drafts = dict(zip(map(id, rows), own.drafts, strict=True))
        for row, _, agreeing in paired(rows, document.answers, offers.evidence.text):
            for column in row:
                option = [contests.add_option(number, own.doubt_features(drafts[id(row)], column))]
                contests.add(number, *((option, ()) if column in agreeing else ((), option)))
    weights = contests.fit(CALIBRATION_PRIOR, _variance)
    for number, (document, offers) in enumerate(zip(documents, offered, strict=True)):
        rows = judge(replace(fillers[number], calibration=weights), offers).rows
        answers = [{k: row[k] for k in row if k in filler.columns} for row in document.answers]
        expected.add(rows, answers, offers.evidence.text)
    return replace(filler, calibration=weights), expected


def _variance(feature: str, is_in_several: bool, is_on_right: bool) -> float:
    return 0.5 if feature.endswith("bias") else 0.05
