"""spaCy's `spancat` on its own CNN, as another student of a teacher's labels."""

from collections.abc import Sequence

import numpy as np
import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.docs import gold_doc
from spacy_mpbcner.pipeline.training.schedule import Schedule
from spacy_mpbcner.pipeline.training.student_steps import steps_over

_CHARACTERS = 1_500_000
_RATE = 0.002
_HELD_OUT = 20
_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)


def train(lessons: Sequence[Record], characters: int = _CHARACTERS) -> Language:
    """It reads what our student reads, swapped names included, and twice as much of it."""
    fix_random_seed(0)
    held, lessons = lessons[::_HELD_OUT], [r for n, r in enumerate(lessons) if n % _HELD_OUT]
    nlp = spacy.blank("zh", config={"nlp.tokenizer": {"@tokenizers": "mpbcner.Characters.v1"}})
    lengths = [one.end - one.start for record in lessons for one in record.entities]
    sizes = {"min_size": 1, "max_size": int(np.percentile(lengths, 99))}
    suggester = {"@misc": "spacy.ngram_range_suggester.v1", **sizes}
    spancat = nlp.add_pipe("spancat", config={"suggester": suggester})

    def examples(records: Sequence[Record]) -> list[Example]:
        docs = ((nlp.make_doc(record.text), record.entities) for record in records)
        return [Example(doc, gold_doc(doc, entities)) for doc, entities in docs]

    def f1_at(threshold: float) -> float:
        spancat.cfg["threshold"] = threshold
        return nlp.evaluate(examples(held), batch_size=16)["spans_sc_f"]

    nlp.initialize(lambda: examples(lessons))
    steps = list(steps_over(lessons, characters))
    optimizer = Adam(Schedule(_RATE, len(steps)), L2=0.01, use_averages=False)
    for step in steps:
        nlp.update(examples(step), drop=0.1, sgd=optimizer)
        optimizer.step_schedules()
    spancat.cfg["threshold"] = max(_THRESHOLDS, key=f1_at)
    return nlp
