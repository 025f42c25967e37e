"""Train a pipeline, through spaCy's own loop."""

import io
import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from thinc.api import Config, ConfigValidationError

from ..core.entities import Record
from ..core.errors import MpbcnerError
from ..core.labels import LabelWords, read_label_words
from ..corpus.label_file import read_label_file
from ..corpus.reading import read_corpus, read_examples, require_entities
from ..pipeline.architectures import shim_of
from .loading import find_component, load_pipeline, use_device
from .outputs import save_records
from .presets import find_preset

Examples = str | Path | Iterable[Any]

_MAX_SEED = 2**32 - 1


def fit(
    examples: Examples,
    labels: LabelWords | str | Path | None = None,
    *,
    preset: str | Path = "default",
    encoder: str | Path | None = None,
    lang: str | None = None,
    dev: Examples | None = None,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    gpu_id: int = -1,
    progress: bool = True,
) -> Language:
    """Train on a few examples, and return the pipeline.

    examples: A file in any supported format, or records as dicts, or spaCy's Docs or Examples.
    labels: Each label's words, as in `{"LOC": "地点"}`, or a JSON file of them.
    preset: "default", "fast", "paper", "listener", or the path of a config like theirs.
    encoder: A BERT, RoBERTa or ERNIE checkpoint, by hub name or folder.
    lang: The language whose tokenizer makes the Docs. The presets' is "zh".
    dev: Examples that choose the best checkpoint. Without them the last is kept.
    seed: One seed gives one result on a CPU. The presets' is 0.
    overrides: Config values by dotted name, as in `{"components.mpbcner.model.depth": 6}`.
    """
    config = _configure(find_preset(preset), encoder, lang, seed, overrides or {})
    label_words = (
        read_label_file(labels)
        if isinstance(labels, str | Path)
        else read_label_words(labels or {})
    )
    with tempfile.TemporaryDirectory() as scratch, _explaining_config(preset):
        paths = {name: Path(scratch, f"{name}.jsonl") for name in ("train", "dev", "labels")}
        save_records(_records(examples, "examples"), paths["train"])
        if dev is not None:
            save_records(_records(dev, "dev"), paths["dev"])
        if label_words:
            paths["labels"].write_text(json.dumps(label_words), encoding="utf-8")
        config["paths"] |= {name: str(path) for name, path in paths.items() if path.exists()}
        use_device(gpu_id)
        nlp = init_nlp(config, use_gpu=gpu_id)
        checkpoints = None if dev is None else Path(scratch)
        stderr = sys.stderr if progress else io.StringIO()
        train(nlp, checkpoints, use_gpu=gpu_id, stdout=io.StringIO(), stderr=stderr)
        shim_of(find_component(nlp).model).forget_training()
        if checkpoints is None:
            nlp.meta["performance"] = {}
        else:
            nlp = load_pipeline(checkpoints / "model-best")
    nlp.config["paths"] |= dict.fromkeys(paths)
    return nlp


def _records(examples: Examples, name: str) -> Iterator[Record]:
    if isinstance(examples, str | Path):
        return require_entities(read_corpus(examples), str(examples))
    return require_entities(read_examples(examples), name)


def _configure(
    path: Path,
    encoder: str | Path | None,
    lang: str | None,
    seed: int | None,
    overrides: Mapping[str, Any],
) -> Config:
    if seed is not None and not 0 <= seed <= _MAX_SEED:
        raise MpbcnerError(f"The seed must be from 0 to {_MAX_SEED}, but is {seed}.")
    with _explaining_config(path):
        config = spacy.util.load_config(path, overrides=dict(overrides))
    config.setdefault("paths", {})
    if encoder is not None:
        if "encoder" not in config["paths"]:
            raise MpbcnerError(f"{path} has no paths.encoder to set. Name the encoder in it.")
        config["paths"]["encoder"] = str(encoder)
    if seed is not None:
        config.setdefault("system", {})["seed"] = seed
    if lang is not None and lang != config["nlp"]["lang"]:
        try:
            spacy.util.get_lang_class(lang)
        except ImportError:
            raise MpbcnerError(f"spaCy has no language {lang!r}. Give a code such as zh.") from None
        config["nlp"]["lang"] = lang
        config["nlp"].pop("tokenizer", None)
    return config


@contextmanager
def _explaining_config(name: str | Path) -> Iterator[None]:
    try:
        yield
    except ConfigValidationError as error:
        raise MpbcnerError(f"The config {name} cannot be used:\n{str(error).strip()}") from None
