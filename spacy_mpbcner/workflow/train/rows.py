"""Make a pipeline that fills in a user's table."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from spacy.language import Language
from tqdm import tqdm

from ...core.entities import Record
from ...core.labels import LabelWords, read_label_words
from ...core.messages import say
from ...corpus.label_file import read_label_file
from ...pipeline.rows_component import FACTORY, MpbcnerRows
from ...pipeline.sharing import forget_training
from ...register.rows.candidates import NAME_LABELS
from ...register.rows.learning import Taught, learn_rows
from ...register.rows.lessons import Lessons
from ...register.rows.user_table import Answers, UserTable
from ..files.loading import find_component, use_device
from ..predict.prediction import with_predictions
from .configuration import configure, explaining_config
from .from_words import from_words
from .presets import find_preset

Answered = tuple[Record, Sequence[Answers]]

# The model only proposes, so it keeps its faint spans and its second readings.
_PROPOSING = {"components.mpbcner.threshold": 0.05, "components.mpbcner.overlaps": "any"}


def fit_rows(
    table: UserTable, answered: Sequence[Answered], *, progress: bool = True, **options: Any
) -> tuple[Language, Lessons]:
    """`options` are those of `make_proposer`."""
    nlp = make_proposer(table, **options)
    filler, lessons = learn_rows(table, [*propose(nlp, answered, progress=progress)])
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
        return from_words(config, {label: own or None for label, own in words.items()})


def propose(nlp: Language, answered: Sequence[Answered], *, progress: bool) -> Iterable[Taught]:
    found = with_predictions(nlp, (record for record, _ in answered))
    shown = tqdm(found, say("rows:reading"), len(answered), disable=not (progress and answered))
    return (Taught(*one, rows) for one, (_, rows) in zip(shown, answered, strict=True))
