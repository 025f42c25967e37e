"""A linear model that picks one of several options, or none. Every choice here is made by one."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import exp, log

import numpy as np
from numpy.typing import NDArray

Features = Mapping[str, float]
Weights = dict[str, float]
Floats = NDArray[np.float64]

_STEPS, _MEMORY, _SETTLED = 60, 8, 1e-4


def score(weights: Weights, features: Features) -> float:
    return sum([weights[name] * features[name] for name in features.keys() & weights.keys()])


def pooled(scores: Sequence[float]) -> float:
    """The score of several options taken as one."""
    best = max(scores)
    return best + log(sum(exp(one - best) for one in scores))


class Contests:
    """In each, some options compete with "none of them", whose score is 0.

    It is won if any right option is picked, so the model itself finds which of an answer's
    places are the reason for it.
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._features, self._values = array("q"), array("d")
        self._sizes: list[int] = []
        self._documents: list[int] = []
        #: The contest, the option and whether it is right.
        self._entries: list[tuple[int, int, bool]] = []
        self._contest_documents: list[int] = []

    def add_option(self, document: int, features: Features) -> int:
        numbers = self._numbers
        self._features.extend([numbers.setdefault(name, len(numbers)) for name in features])
        self._values.extend(features.values())
        self._sizes.append(len(features))
        self._documents.append(document)
        return len(self._sizes) - 1

    def add(self, document: int, right: Iterable[int], wrong: Iterable[int]) -> None:
        """With no right option, "none of them" is right."""
        number = len(self._contest_documents)
        self._entries += [(number, one, True) for one in right]
        self._entries += [(number, one, False) for one in wrong]
        self._contest_documents.append(document)

    def fit(
        self,
        prior: Weights,
        variance: Callable[[str, bool, bool], float],
        without: Iterable[int] = (),
    ) -> Weights:
        """`variance` says how far a weight may stray from `prior`.

        It is given the feature, whether several documents have it, and whether a right option does.
        """
        without, names = [*without], [*self._numbers]
        is_kept = ~np.isin(self._documents, without)
        options = np.repeat(np.arange(len(self._sizes)), self._sizes)
        is_used, features = is_kept[options], np.array(self._features, int)
        contests, entered, is_right = np.array(self._entries, int).reshape(-1, 3).T
        is_ever_right = np.bincount(entered, is_right, len(is_kept)) > 0

        def has(chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
            return np.bincount(features, chosen & is_used, len(names)) > 0

        documents, one_document = np.array(self._documents, int)[options], np.zeros(len(names))
        one_document[features[is_used]] = documents[is_used]
        facts = has(documents != one_document[features]), has(is_ever_right[options])
        spread = np.sqrt([*map(variance, names, *(one.tolist() for one in facts))]) * has(is_used)
        means, values = np.array([prior.get(name, 0.0) for name in names]), np.array(self._values)
        base = np.bincount(options, means[features] * values, len(self._sizes))
        is_used &= spread[features] > 0
        free, features = np.flatnonzero(spread), (np.cumsum(spread > 0) - 1)[features[is_used]]
        options, values = options[is_used], values[is_used] * spread[free][features]
        is_used = ~np.isin(np.array(self._contest_documents, int)[contests], without)
        loss_of = _loss(contests[is_used], is_right[is_used] > 0)
        entered = entered[is_used]

        def objective(point: Floats) -> tuple[float, Floats]:
            scores = base + np.bincount(options, point[features] * values, len(base))
            loss, slopes = loss_of(scores[entered].astype(float))
            by_option = np.bincount(entered, slopes, len(base))
            gradient = np.bincount(features, by_option[options] * values, len(point))
            return loss + float(point @ point) / 2, gradient + point

        if not len(entered):
            return dict(prior)
        found = means[free] + spread[free] * _minimise(objective, np.zeros(len(free)))
        return prior | dict(zip([names[at] for at in free], found.round(4).tolist(), strict=True))


def _loss(
    contests: NDArray[np.int_], is_right: NDArray[np.bool_]
) -> Callable[[Floats], tuple[float, Floats]]:
    none_is_right = np.bincount(contests, is_right) == 0

    def loss(scores: Floats) -> tuple[float, Floats]:
        odds = np.exp(np.clip(scores, -100, 100))
        every = np.bincount(contests, odds) + 1
        right = np.bincount(contests, odds * is_right) + none_is_right
        slopes = odds / every[contests] - odds * is_right / right[contests]
        return float(np.log(every / right).sum()), slopes

    return loss


def _minimise(objective: Callable[[Floats], tuple[float, Floats]], point: Floats) -> Floats:
    """L-BFGS."""
    loss, gradient = objective(point)
    history: list[tuple[Floats, Floats]] = []
    for _ in range(_STEPS):
        direction = _direction(gradient, history)
        for size in 0.5 ** np.arange(20):
            new_loss, new_gradient = objective(point + size * direction)
            if new_loss <= loss + 1e-4 * size * (gradient @ direction):
                break
        moved, turned = size * direction, new_gradient - gradient
        if moved @ turned > 1e-10:
            history = [*history, (moved, turned)][-_MEMORY:]
        gain, point, loss, gradient = loss - new_loss, point + moved, new_loss, new_gradient
        if gain <= _SETTLED * loss:
            break
    return point


def _direction(gradient: Floats, history: list[tuple[Floats, Floats]]) -> Floats:
    if not history:
        return -gradient / max(float(np.linalg.norm(gradient)), 1)
    direction, shares = -gradient, []
    for moved, turned in reversed(history):
        shares.append(moved @ direction / (moved @ turned))
        direction = direction - shares[-1] * turned
    moved, turned = history[-1]
    direction = direction * (moved @ turned) / (turned @ turned)
    for (moved, turned), share in zip(history, reversed(shares), strict=True):
        direction = direction + (share - turned @ direction / (moved @ turned)) * moved
    return direction
