"""`mpbcner train`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.entities import DEFAULT_SPANS_KEY, Record
from ..core.errors import MpbcnerError
from ..core.messages import Message, say
from ..corpus.label_file import read_label_file
from ..corpus.opening import require_entities
from ..corpus.sampling import describe_corpus
from ..project.as_corpus import project_words, read_input
from ..workflow.files.inputs import refuse_inputs
from ..workflow.files.saving import claim_folder, save_pipeline
from ..workflow.files.table_file import read_answered, read_user_table
from ..workflow.train.presets import PRESETS, find_preset
from . import options
from .terminal import hide_loading_bars

if TYPE_CHECKING:
    from spacy.language import Language

SUMMARY = Message("help:train")
_NAMES_A_PATH = re.compile(r"^paths\.|\.(source|path)$")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "train",
        nargs="*",
        type=Path,
        metavar="TRAIN",
        help=say("help:train_files"),
    )
    add("-o", "--output", type=Path, required=True, metavar="DIR", help=say("help:train_output"))
    add("--overwrite", action="store_true", help=say("help:overwrite_pipeline"))
    add("--rows", type=Path, metavar="TABLE", help=say("help:train_rows"))
    add("--labels", type=Path, metavar="FILE", help=say("help:labels"))
    add(
        "--preset",
        default="default",
        metavar="NAME",
        help=say("help:preset", presets=[*PRESETS]),
    )
    add(
        "--encoder",
        metavar="NAME_OR_DIR",
        help=say("help:encoder"),
    )
    add("--lang", metavar="L", help=say("help:train_lang"))
    add("--dev", type=Path, metavar="FILE", help=say("help:dev"))
    add(
        "--unlabelled",
        type=Path,
        metavar="FILE",
        help=say("help:unlabelled"),
    )
    add(
        "--checkpoints",
        type=Path,
        metavar="NEW_DIR",
        help=say("help:checkpoints"),
    )
    add("--seed", type=int, metavar="N", help=say("help:seed"))
    options.add_overrides(parser)
    options.add_gpu(parser)
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    output, steps = arguments.output, arguments.checkpoints
    if steps and Path(os.path.realpath(steps)).is_relative_to(os.path.realpath(output)):
        raise MpbcnerError("cli:checkpoints_inside")
    named = [str(value) for key, value in arguments.set if _NAMES_A_PATH.search(key)]
    refuse_inputs(output, [find_preset(arguments.preset), *map(Path, filter(None, named))])
    claim_folder(output, overwrite=arguments.overwrite)
    nlp = _learn_rows(arguments) if arguments.rows else _learn_spans(arguments)
    save_pipeline(nlp, output, overwrite=arguments.overwrite)
    print(say("cli:saved_pipeline", output=output), file=sys.stderr)


def _learn_rows(arguments: Namespace) -> "Language":
    options.refuse_with_rows(arguments, "dev", "unlabelled", "checkpoints")
    table = read_user_table(arguments.rows)
    if table.rows and not arguments.train:
        raise MpbcnerError("sheet:no_documents", table=arguments.rows)
    reading = options.read_options(arguments)
    answered = read_answered(table, arguments.train, reading) if table.rows else []
    columns, rows = [one.name for one in table.columns], sum(len(own) for _, own in answered)
    print(say("sheet:read", rows=rows, documents=len(answered), columns=columns), file=sys.stderr)

    from ..workflow.predict.own_rows import remember_table
    from ..workflow.train.from_table import fit_rows

    hide_loading_bars()
    nlp, lessons = fit_rows(table, answered, labels=arguments.labels, **_settings(arguments))
    remember_table(nlp, arguments.rows, (record for record, _ in answered), arguments.output)
    print(*lessons.messages(), sep="\n", file=sys.stderr)
    return nlp


def _learn_spans(arguments: Namespace) -> "Language":
    def read(paths: list[Path]) -> list[Record]:
        key = dict(arguments.set).get("components.mpbcner.spans_key", DEFAULT_SPANS_KEY)
        reading = replace(options.read_options(arguments), spans_key=key)
        return [r for path in paths for r in require_entities(read_input(path, reading), str(path))]

    records = read(arguments.train)
    dev = read([arguments.dev]) if arguments.dev else None
    labels = (
        read_label_file(arguments.labels) if arguments.labels else project_words(arguments.train)
    )
    unlabelled = _read_unlabelled(arguments) if arguments.unlabelled else None
    if not (records or labels):
        raise MpbcnerError("cli:nothing_to_train")
    print(
        describe_corpus(records) if records else say("cli:no_examples"),
        file=sys.stderr,
    )

    from ..workflow.train.training import fit

    hide_loading_bars()
    more = {"dev": dev, "unlabelled": unlabelled, "checkpoints": arguments.checkpoints}
    return fit(records or None, labels, **more, **_settings(arguments))


def _settings(arguments: Namespace) -> dict[str, Any]:
    names = ("preset", "encoder", "lang", "seed", "gpu_id")
    return {name: getattr(arguments, name) for name in names} | {"overrides": dict(arguments.set)}


def _read_unlabelled(arguments: Namespace) -> Iterator[Record]:
    """--format describes the labelled files, and not this one."""
    reading = replace(options.read_options(arguments, labelled=False), format=None)
    return read_input(arguments.unlabelled, reading)
