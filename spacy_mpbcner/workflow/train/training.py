"""Train a pipeline, through spaCy's own loop."""

import io
import json
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from thinc.api import Config

from ...core.entities import DEFAULT_SPANS_KEY, Record
from ...core.errors import MpbcnerError, MpbcnerWarning
from ...core.labels import LabelWords, read_label_words
from ...core.partial import complete_labels, partial_keys
from ...corpus.label_file import read_label_file
from ...corpus.opening import read_examples, require_entities
from ...corpus.source import ReadOptions
from ...pipeline.sharing import forget_training
from ...pipeline.training import self_training
from ...pipeline.training.plan import PLANNED
from ...project.as_corpus import read_input
from ...register.rows.user_table import UserTable
from ..files.loading import load_pipeline, span_pipes, use_device
from ..files.saving import saving_checkpoints
from ..files.table_file import read_user_table
from ..files.writers import save_records
from ..predict.prediction import predict_records
from .configuration import configure, explaining_config, with_located_encoder
from .from_table import fit_table
from .from_words import from_words
from .presets import find_preset

Examples = str | Path | Iterable[Any]

_CHECKPOINTS = {"@callbacks": "mpbcner.Checkpoints.v1"}


def fit(
    examples: Examples | None = None,
    labels: LabelWords | str | Path | None = None,
    *,
    rows: str | Path | UserTable | None = None,
    preset: str | Path = "default",
    encoder: str | Path | None = None,
    lang: str | None = None,
    dev: Examples | None = None,
    unlabelled: Examples | None = None,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    checkpoints: str | Path | None = None,
    gpu_id: int = -1,
    progress: bool = True,
) -> Language:
    """Train on a few examples, and return the pipeline.

    examples: A file in any supported format, or records as dicts, or spaCy's Docs or Examples.
        With none, the pre-trained start finds the entities from the labels' words alone.
    labels: Each label's words, as in `{"LOC": "地点"}`, or a JSON file of them.
    rows: The user's own table, as a workbook or a CSV file. `examples` are then its documents,
        as a folder, paths or records, and the pipeline fills in its rows.
    preset: "default", "fast", "verified", "paper", "listener", or the path of a config like theirs.
    encoder: A BERT, RoBERTa or ERNIE checkpoint, by hub name or folder.
    lang: The texts' language, by spaCy's code. The presets' is "zh". It chooses the encoder too.
    dev: Examples that choose the best checkpoint. Without them the last is kept.
    unlabelled: More texts of the same kind, as a file, strings, records or Docs. A first model
        labels them, and a second learns from those labels and the examples together.
    seed: One seed gives one result on a CPU. The presets' is 0.
    overrides: Config values by dotted name, as in `{"components.mpbcner.model.depth": 6}`.
    checkpoints: A new folder, for the pipeline as it was before training and after a third and
        two thirds of it.
    """
    if rows is not None:
        if any(one is not None for one in (dev, unlabelled, checkpoints)):
            raise MpbcnerError("rows:other_options")
        table = rows if isinstance(rows, UserTable) else read_user_table(rows)
        options: dict[str, Any] = {"preset": preset, "encoder": encoder, "lang": lang, "seed": seed}
        options |= {"labels": labels, "overrides": overrides, "gpu_id": gpu_id}
        return fit_table(table, examples, progress=progress, **options)
    config = configure(find_preset(preset), encoder, lang, seed, overrides or {})
    key = config["components"]["mpbcner"].get("spans_key", DEFAULT_SPANS_KEY)
    label_words = (
        read_label_file(labels)
        if isinstance(labels, str | Path)
        else read_label_words(labels or {})
    )
    if examples is None:
        if not label_words or any(one is not None for one in (dev, unlabelled, checkpoints)):
            raise MpbcnerError("workflow:labels_alone")
        use_device(gpu_id)
        with explaining_config(preset):
            return from_words(config, label_words)
    records = _records(examples, "examples", key)
    dev_records = None if dev is None else _records(dev, "dev", key)
    passages = [] if unlabelled is None else _passages(unlabelled, records + (dev_records or []))

    def run(lessons: list[Record], *, is_last: bool) -> Language:
        settings, saves = config.copy(), is_last and checkpoints is not None
        if saves:
            settings["training"]["before_update"] = _CHECKPOINTS | {"path": str(checkpoints)}
        with explaining_config(preset):
            nlp = _train(settings, lessons, dev_records, label_words, gpu_id, progress)
        if saves:
            nlp.config["training"]["before_update"] = None
        return nlp

    with nullcontext() if checkpoints is None else saving_checkpoints(Path(checkpoints)):
        nlp = run(records, is_last=not passages)
        if not passages:
            return nlp
        guessed = list(predict_records(nlp, passages))
        given_steps = config["training"].get("max_steps", 0)
        if steps := nlp.config.interpolate()["training"]["max_steps"]:
            config["training"]["max_steps"] = steps + self_training.extra_steps(guessed, nlp)
        del nlp  # The second run needs its memory.
        with warnings.catch_warnings():
            warnings.simplefilter(
                "ignore", MpbcnerWarning
            )  # The first run gave them, rightly counted.
            nlp = run(self_training.mix(records, guessed), is_last=True)
    if steps:
        nlp.meta.setdefault(PLANNED, {})["max_steps"] = given_steps
    return nlp


def _train(
    config: Config,
    records: list[Record],
    dev: list[Record] | None,
    label_words: dict[str, str],
    gpu_id: int,
    progress: bool,
) -> Language:
    with tempfile.TemporaryDirectory() as scratch:
        paths = {name: Path(scratch, f"{name}.jsonl") for name in ("train", "dev", "labels")}
        save_records(records, paths["train"])
        if dev is not None:
            save_records(dev, paths["dev"])
        if label_words:
            paths["labels"].write_text(json.dumps(label_words), encoding="utf-8")
        config["paths"] |= {name: str(path) for name, path in paths.items() if path.exists()}
        use_device(gpu_id)
        nlp = init_nlp(with_located_encoder(config), use_gpu=gpu_id)
        evaluated = None if dev is None else Path(scratch)
        stderr = sys.stderr if progress else io.StringIO()
        train(nlp, evaluated, use_gpu=gpu_id, stdout=io.StringIO(), stderr=stderr)
        for pipe in span_pipes(nlp):
            pipe.finish_training()
        if evaluated is None:
            nlp.meta["performance"] = {}
        else:
            nlp = load_pipeline(evaluated / "model-best")
    nlp.config["paths"] = config["paths"].copy()
    forget_training(nlp)
    return nlp


def _records(examples: Examples, name: str, key: str) -> list[Record]:
    if isinstance(examples, str | Path):
        records, name = read_input(examples, ReadOptions(spans_key=key)), str(examples)
    else:
        records = read_examples(examples, ReadOptions(spans_key=key), name)
    # The other keys play no part in training, and need not be JSON.
    return [
        Record(one.text, one.entities, partial_keys(complete_labels(one.extra)))
        for one in require_entities(records, name)
    ]


def _passages(unlabelled: Examples, labelled: list[Record]) -> list[Record]:
    name = "unlabelled"
    if isinstance(unlabelled, str | Path):
        records, name = read_input(unlabelled, ReadOptions(labelled=False)), str(unlabelled)
    else:
        items = (Record(one) if isinstance(one, str) else one for one in unlabelled)
        records = read_examples(items, ReadOptions(labelled=False), name)
    return self_training.choose_passages((record.text for record in records), labelled, name)
