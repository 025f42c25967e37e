"""Score what a document offers for one column, with no regard to rows."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from .candidates import Candidate
from .contests import Contests, Weights, pooled, score
from .features import QUOTE, Evidence
from .user_table import UserColumn

#: What holds for any column before a row is seen. Learning starts from here, and is drawn back.
PRIOR = {
    "bias": -5.5,
    "model": 1.5,
    "model elsewhere": 1.0,
    "model for another": -0.5,
    "model's best": 0.5,
    "key is the name": 2.0,
    "name before": 2.5,
    "name in the sentence": 1.0,
    "position": -0.5,
    "from field": 0.5,
    "from to the end": 0.5,
    "from cell": 0.5,
    "cuts a name": -2.0,
    "several clauses": -2.0,
    "open bracket": -2.0,
    "no value": -1.0,
    "role header": -2.0,
    "role key": -2.0,
    "role total": -1.0,
}
VARIANCE = {"quote": 1.0, "plain": 1.0, "bias": 4.0}
#: Words that fewer documents share are not learned, and so not saved.
FEWEST_DOCUMENTS = 2


class Offer(NamedTuple):
    """The candidates that would fill a cell alike, best first, and their scores."""

    candidates: Sequence[Candidate]
    scores: Sequence[float]
    score: float


def admitted(evidence: Evidence, kinds: Collection[str]) -> list[Candidate]:
    return [one for one in evidence.candidates if not one.kinds.isdisjoint(kinds)]


def offers_of(evidence: Evidence, scores: dict[Candidate, float]) -> list[Offer]:
    """Best first."""
    alike = defaultdict(list)
    for one in sorted(scores, key=scores.__getitem__, reverse=True):
        alike[evidence.alike[one]].append(one)
    offers = [(own, [scores[one] for one in own]) for own in alike.values()]
    return sorted((Offer(*one, pooled(one[1])) for one in offers), key=lambda one: -one.score)


def score_candidates(
    evidence: Evidence, column: UserColumn, kinds: Collection[str], weights: Weights
) -> dict[Candidate, float]:
    return {
        one: score(weights, evidence.features(one, column)) for one in admitted(evidence, kinds)
    }


def add_document(
    contests: Contests,
    number: int,
    evidence: Evidence,
    column: UserColumn,
    kinds: Collection[str],
    answers: Sequence[Collection[Candidate]],
) -> None:
    """Each answer must beat all that is no answer, and "none of them" must too.

    `answers` has the candidates of each. One with none leaves it open what else is right.
    """
    options = {
        one: contests.add_option(number, evidence.features(one, column))
        for one in admitted(evidence, kinds)
    }
    right = {one for own in answers for one in own}
    wrong = [option for one, option in options.items() if one not in right]
    for own in sorted({tuple(sorted(options[one] for one in own)) for own in answers if own}):
        contests.add(number, own, wrong)
    if all(answers):
        contests.add(number, (), wrong)


def variance(feature: str, documents: int) -> float:
    if QUOTE not in feature:
        return VARIANCE["bias" if feature == "bias" else "plain"]
    return VARIANCE["quote"] * (documents >= FEWEST_DOCUMENTS)
