"""Score what a document offers for one column, with no regard to rows."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from .candidates import Candidate
from .contests import Contests, Features, Weights, pooled
from .features import QUOTE, Evidence

#: What holds for any column before a row is seen. Learning starts from here, and is drawn back.
PRIOR = {
    "bias": -6.2,
    "is figure": 2.5,
    "is date": 3.5,
    "from name": 2.0,
    "repeats": -0.7,
    "first of its repeats": -0.3,
    "model": 0.7,
    "model's start": 0.1,
    "model's end": 0.8,
    "part of a field": -1.5,
    "whole somewhere": 0.7,
    "model elsewhere": 1.0,
    "model for another": -1.0,
    "key is the name": 2.0,
    "name before": 1.7,
    "name earlier": 1.5,
    "name after": 0.7,
    "name of another": -2.0,
    "key of something else": -1.0,
    "position": -0.5,
    "from to the end": 0.5,
    "from cell": 0.5,
    "cuts a name": -2.0,
    "cut before a bracket": -1.0,
    "several clauses": -2.0,
    "open bracket": -2.0,
    "no value": -1.0,
    "role header": -2.0,
    "role key": -2.0,
    "role total": -1.0,
}
_QUOTE_VARIANCE, _BIAS_VARIANCE, _VARIANCE = 2.0, 4.0, 1.0
_FAINT = 0.02
_CUES = {"just before", "just after", "before", "after", "ever before", "ever after", "key"}


@dataclass(frozen=True, eq=False)
class Offer:
    """The candidates that would fill a cell alike, best first, and their scores."""

    candidates: Sequence[Candidate]
    scores: Sequence[float]
    score: float


def offers_of(evidence: Evidence, scores: dict[Candidate, float]) -> list[Offer]:
    """Best first."""
    alike = defaultdict(list)
    for one in sorted(scores, key=scores.__getitem__, reverse=True):
        alike[evidence.alike[one]].append(one)
    offers = [(own, [scores[one] for one in own]) for own in alike.values()]
    return sorted((Offer(*one, pooled(one[1])) for one in offers), key=lambda one: -one.score)


def add_document(
    contests: Contests,
    number: int,
    features: Mapping[Candidate, Features],
    answers: Sequence[Collection[Candidate]],
) -> None:
    """Each answer must beat all that is no answer, and "none of them" must too.

    `answers` has the candidates of each. One with none leaves it open what else is right.
    """
    options = {one: contests.add_option(number, own) for one, own in features.items()}
    right = {one for own in answers for one in own}
    wrong = [option for one, option in options.items() if one not in right]
    for own in sorted({tuple(sorted(options[one] for one in own)) for own in answers if own}):
        contests.add(number, own, wrong)
    if all(answers):
        contests.add(number, (), wrong)


def without_faint_quotes(weights: Weights) -> Weights:
    """They decide nothing, and are most of what a pipeline would hold of its documents."""
    return {name: own for name, own in weights.items() if QUOTE not in name or abs(own) >= _FAINT}


def variance(feature: str, is_in_several: bool, is_on_right: bool) -> float:
    """People share pipelines, so of one document's own words only an answer's cues are learned."""
    kind, is_quote, _ = feature.partition(QUOTE)
    if not is_quote:
        return _BIAS_VARIANCE if feature == "bias" else _VARIANCE
    return _QUOTE_VARIANCE * (is_in_several or (is_on_right and kind in _CUES))
