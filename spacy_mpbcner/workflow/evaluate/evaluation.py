"""Run a pipeline on labelled texts, or cross-validate its settings on them."""

import random
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from thinc.api import Config

from ...core.entities import Record
from ...core.errors import MpbcnerError, MpbcnerWarning, warn
from ...core.messages import say
from ...core.outcomes import Outcome
from ...core.passages import PASSAGE_LENGTH, split_passages
from ...corpus.sampling import count_mentions
from ...pipeline.component import Mpbcner
from ...pipeline.training.plan import unplanned
from ..files.loading import find_component, rule_pipes, span_pipes
from ..predict.prediction import lowered_threshold, with_predictions
from ..train.training import fit

#: Candidates are kept from here up, so that other thresholds can be scored too.
LOWEST_THRESHOLD = 0.05


def read_outcomes(nlp: Language, gold: Iterable[Record]) -> list[Outcome]:
    with lowered_threshold(nlp, LOWEST_THRESHOLD):
        outcomes = [Outcome(*pair) for pair in with_predictions(nlp, gold)]
    known = set(find_component(nlp).labels).union(*(one.labels for one in rule_pipes(nlp)))
    for label, count in sorted(count_mentions(one.gold for one in outcomes).items()):
        if label not in known:
            warn("workflow:unknown_label_missed", label=label, count=count)
    return outcomes


def cross_validate(
    nlp: Language, gold: Sequence[Record], folds: int, *, gpu_id: int, tell: Callable[[str], None]
) -> list[Outcome]:
    """Each text is read by a new model that has `nlp`'s settings, and has not seen that text."""
    records = _enough_texts(gold, folds)
    fold_of = assign_folds(records, folds)
    words = {
        label: words
        for pipe in span_pipes(nlp)
        if isinstance(pipe, Mpbcner)
        for label, words in pipe.label_data.items()
    }
    by_fold: list[Iterator[Outcome]] = []
    with tempfile.TemporaryDirectory() as scratch:
        _settings_of(nlp).to_disk(preset := Path(scratch, "settings.cfg"), interpolate=False)
        for fold in range(folds):
            tell(say("workflow:fold", number=fold + 1, folds=folds))
            seen = [record for record in records if fold_of[record.text] != fold]
            unseen = [record for record in records if fold_of[record.text] == fold]
            own = {label: words[label] for label in count_mentions(seen) if label in words}
            with warnings.catch_warnings():
                if fold:
                    warnings.simplefilter("ignore", MpbcnerWarning)  # Much the same each time.
                model = fit(seen, own, preset=preset, gpu_id=gpu_id)
            find_component(model).threshold = find_component(nlp).threshold
            by_fold.append(iter(read_outcomes(model, unseen)))
            del model
    return [next(by_fold[fold_of[record.text]]) for record in records]


def _enough_texts(gold: Sequence[Record], folds: int) -> Sequence[Record]:
    def count(records: Sequence[Record]) -> int:
        return len({record.text for record in records if record.entities})

    if folds < 2:
        raise MpbcnerError("workflow:too_few_folds")
    if count(gold) >= folds:
        return gold
    passages = [one for record in gold for one in split_passages(record, PASSAGE_LENGTH)]
    if count(passages) < folds:
        raise MpbcnerError("workflow:too_many_folds", folds=folds, count=count(passages))
    warn("workflow:folds_of_passages")
    return passages


def assign_folds(records: Sequence[Record], folds: int) -> dict[str, int]:
    """Deal the texts out rarest label first, to spread each label. Repeats stay together."""
    totals = count_mentions(records)
    shuffled = random.Random(0).sample(list(records), len(records))

    def rarest(record: Record) -> tuple[float, str]:
        return min(
            ((totals[e.label], e.label) for e in record.entities), default=(float("inf"), "")
        )

    texts = dict.fromkeys(record.text for record in sorted(shuffled, key=rarest))
    return {text: index % folds for index, text in enumerate(texts)}


def _settings_of(nlp: Language) -> Config:
    config = unplanned(nlp)
    config["paths"] |= dict.fromkeys({"train", "dev", "labels"} & config["paths"].keys())
    config["training"]["before_update"] = None
    return config
