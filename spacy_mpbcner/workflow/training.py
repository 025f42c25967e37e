"""Train a pipeline, through spaCy's own loop."""

import io
import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from ..core.entities import DEFAULT_SPANS_KEY, Record
from ..core.labels import LabelWords, read_label_words
from ..corpus.label_file import read_label_file
from ..corpus.reading import read_corpus, read_examples, require_entities
from ..corpus.source import ReadOptions
from ..pipeline.architectures import shim_of
from .configuration import configure, explaining_config
from .loading import find_component, load_pipeline, use_device
from .outputs import save_records
from .presets import find_preset

Examples = str | Path | Iterable[Any]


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
    config = configure(find_preset(preset), encoder, lang, seed, overrides or {})
    key = config["components"]["mpbcner"].get("spans_key", DEFAULT_SPANS_KEY)
    label_words = (
        read_label_file(labels)
        if isinstance(labels, str | Path)
        else read_label_words(labels or {})
    )
    with tempfile.TemporaryDirectory() as scratch, explaining_config(preset):
        paths = {name: Path(scratch, f"{name}.jsonl") for name in ("train", "dev", "labels")}
        save_records(_records(examples, "examples", key), paths["train"])
        if dev is not None:
            save_records(_records(dev, "dev", key), paths["dev"])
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


def _records(examples: Examples, name: str, key: str) -> Iterator[Record]:
    if isinstance(examples, str | Path):
        records, name = read_corpus(examples, ReadOptions(spans_key=key)), str(examples)
    else:
        records = read_examples(examples, key)
    # The other keys play no part in training, and need not be JSON.
    return (Record(one.text, one.entities) for one in require_entities(records, name))
