"""Scores for `spacy train` and `spacy evaluate`.

spaCy's own span scorer undercounts nested output and drops spans that cut a gold token.
"""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..core.partial import complete_labels
from ..core.scoring import Scores, Tally
from ..corpus.docs import example_record, read_group

#: spaCy fixes score weights for each factory, so this name must not depend on the spans key.
MAIN_SCORE = "mpbcner_f"


def score_examples(examples: Iterable[Example], spans_key: str) -> dict[str, Any]:
    scores = Scores()
    for example in examples:
        group = example.predicted.spans.get(spans_key)
        gold = example_record(example, spans_key)
        scores.add(gold.entities, read_group(group) if group else [], complete_labels(gold.extra))
    overall = _prf(scores.overall)
    return {
        MAIN_SCORE: overall["f"],
        **{f"spans_{spans_key}_{name}": value for name, value in overall.items()},
        f"spans_{spans_key}_per_type": {
            label: _prf(tally) for label, tally in sorted(scores.by_label.items())
        },
    }


def _prf(tally: Tally) -> dict[str, float]:
    values = tally.to_dict()
    return {"p": values["precision"], "r": values["recall"], "f": values["f1"]}
