"""95% confidence intervals for precision, recall and F1."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from .scoring import Tally

_RESAMPLES = 1000
_Z = 1.96


def intervals(tallies: Sequence[Tally]) -> dict[str, list[float]]:
    """`tallies` holds one for each passage. Each interval spans two others.

    Resampling passages allows for errors that go together, but is sure of 2 right out of 2.
    Wilson's interval is not.
    """
    kinds = Counter(map(astuple, tallies))
    rows, counts = np.array(list(kinds)), np.array(list(kinds.values()))
    draws = np.random.default_rng(0).multinomial(len(tallies), counts / len(tallies), _RESAMPLES)
    samples = [Tally(*sums) for sums in (draws @ rows).tolist()]
    whole = Tally(*(counts @ rows).tolist())
    found = {}
    for name, trials in _trials(whole).items():
        # A draw with nothing to find has no recall, rather than one of 0.
        values = [one.to_dict()[name] for one in samples if _trials(one)[name]]
        ends = _wilson(whole.to_dict()[name], trials) if trials else [0.0, 1.0]
        ends += np.quantile(values, (0.025, 0.975)).tolist() if values else []
        found[name] = [max(min(ends), 0.0), min(max(ends), 1.0)]
    return found


def _trials(tally: Tally) -> dict[str, int]:
    either = tally.gold + tally.predicted - tally.right
    return {"precision": tally.predicted, "recall": tally.gold, "f1": either}


def _wilson(share: float, trials: int) -> list[float]:
    pull = _Z**2 / trials
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return [(share + pull / 2 + sign * reach) / (1 + pull) for sign in (-1, 1)]
