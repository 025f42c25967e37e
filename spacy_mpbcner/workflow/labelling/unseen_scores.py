"""Score each confirmed passage by a model that has not seen it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...core.entities import Entity, Record
from ...core.intervals import intervals
from ...core.partial import complete_labels, judgeable
from ...core.scoring import Scores
from ...project.learner.models import TrainFold
from ...project.store.guesses import Disputes
from ...project.store.types import Type
from ..evaluate.evaluation import assign_folds, read_outcomes
from ..files.loading import find_component

_FOLDS = 3
# A weaker disagreement is mostly the model's own fault.
_SURE = 0.8


def judge_unseen(
    types: Sequence[Type], records: Mapping[int, Record], train: TrainFold
) -> tuple[dict[str, Any], Disputes]:
    fold_of, ids = assign_folds([*records.values()], _FOLDS), {one.name: one.id for one in types}
    scores, tallies, disputes = Scores(), [], {}
    for fold in range(_FOLDS):
        unseen = {n: one for n, one in records.items() if fold_of[one.text] == fold}
        model = train([one for n, one in records.items() if n not in unseen], fold, _FOLDS)
        threshold = find_component(model.nlp).threshold
        outcomes = read_outcomes(model.nlp, unseen.values())
        for number, (gold, candidates) in zip(unseen, outcomes, strict=True):
            candidates = judgeable(candidates, gold.entities, complete_labels(gold.extra))
            marked = [one for one in candidates if (one.score or 0) >= threshold]
            for counted in (scores, own := Scores()):
                counted.add(gold.entities, marked)
            tallies.append(own.overall)
            if _disagrees([one for one in gold.entities if one.label in model.ids], candidates):
                disputes[number] = [(*one[:2], ids[one.label]) for one in marked]
        del model
    score = {
        "passages": len(records),
        "f1": scores.overall.to_dict()["f1"],
        "interval": intervals(tallies)["f1"],
        "types": {ids[name]: one.to_dict()["f1"] for name, one in scores.by_label.items()},
    }
    return score, disputes


def _disagrees(gold: Sequence[Entity], candidates: Sequence[Entity]) -> bool:
    """It is sure of a span that the user left out, or has no thought of one that they marked."""
    wanted = {one.key for one in gold}
    sure = {one.key for one in candidates if (one.score or 0) >= _SURE}
    return bool(sure - wanted or wanted - {one.key for one in candidates})
