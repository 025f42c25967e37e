"""Make a pipeline that fills in a user's table."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from spacy.language import Language

from ...core.bars import progress_bar
from ...core.entities import Record
from ...core.errors import warn
from ...core.labels import LabelWords, read_label_words
from ...core.messages import say
from ...corpus.label_file import read_label_file
from ...corpus.opening import read_examples
from ...corpus.source import ReadOptions
from ...pipeline.rows_component import FACTORY, MpbcnerRows
from ...pipeline.sharing import forget_training
from ...register.rows.candidates import NAME_LABELS
from ...register.rows.learning import Taught, learn_rows
from ...register.rows.lessons import Lessons
from ...register.rows.pairing_documents import answered
from ...register.rows.user_table import Answers, UserTable
from ..files.loading import find_component, use_device
from ..files.table_file import read_answered
from ..predict.prediction import with_predictions
from .configuration import configure, explaining_config
from .from_words import from_words
from .presets import find_preset

Answered = tuple[Record, Sequence[Answers]]

# The model only proposes, so it keeps its faint spans and its second readings.
_PROPOSING = {"components.mpbcner.threshold": 0.05, "components.mpbcner.overlaps": "any"}


def fit_table(
    table: UserTable,
    documents: str | Path | Iterable[Any] | None,
    *,
    progress: bool,
    **options: Any,
) -> Language:
    """As `fit_rows`, from paths or records. What was not learned is a warning."""
    given = [documents] if isinstance(documents, str | Path) else [*(documents or ())]
    if not table.rows:
        found = []
    elif all(isinstance(one, str | Path) for one in given):
        found = read_answered(table, given)
    else:
        found = answered(table, read_examples(given, ReadOptions(labelled=False), "examples"))
    nlp, lessons = fit_rows(table, found, progress=progress, **options)
    for message in lessons.troubles():
        warn(message)
    if progress:
        print(*lessons.expectations(), sep="\n", file=sys.stderr)
    return nlp


def fit_rows(
    table: UserTable, documents: Sequence[Answered], *, progress: bool = True, **options: Any
) -> tuple[Language, Lessons]:
    """`options` are those of `make_proposer`."""
    nlp = make_proposer(table, **options)
    filler, lessons = learn_rows(table, [*propose(nlp, documents, progress=progress)])
    pipe = nlp.add_pipe(FACTORY, config={"spans_key": find_component(nlp).spans_key})
    cast(MpbcnerRows, pipe).use(filler)
    forget_training(nlp)
    return nlp, lessons


def make_proposer(
    table: UserTable,
    labels: LabelWords | str | Path | None = None,
    *,
    preset: str | Path = "default",
    encoder: str | Path | None = None,
    lang: str | None = None,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    gpu_id: int = -1,
) -> Language:
    """A model that finds candidates by the columns' names, or by their words in `labels`."""
    given = read_label_file(labels) if isinstance(labels, str | Path) else labels or {}
    words = dict.fromkeys(NAME_LABELS, "") | {one.name: one.words for one in table.columns}
    words |= {label: own for label, own in read_label_words(given).items() if own}
    config = configure(find_preset(preset), encoder, lang, seed, _PROPOSING | {**(overrides or {})})
    use_device(gpu_id)
    with explaining_config(preset):
        return from_words(config, words)


def propose(nlp: Language, documents: Sequence[Answered], *, progress: bool) -> Iterable[Taught]:
    found = with_predictions(nlp, (record for record, _ in documents))
    title, count = say("rows:reading"), len(documents)
    shown = progress_bar(found, shown=progress and count > 0, desc=title, total=count)
    return (
        Taught(record, spans, own[1]) for (record, spans), own in zip(shown, documents, strict=True)
    )
