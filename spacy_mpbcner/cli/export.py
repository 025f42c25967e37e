"""`mpbcner export`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import MpbcnerError
from ..workflow.files.saving import claim_folder, save_pipeline
from . import options

if TYPE_CHECKING:
    from spacy.language import Language

SUMMARY = "Write a copy of a pipeline that runs on ONNX Runtime. With --int8 it is much faster."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pipeline", metavar="DIR", help="a trained pipeline's folder or package")
    add("-o", "--output", type=Path, required=True, metavar="DIR2", help="the copy's folder")
    add("--int8", action="store_true", help="8-bit weights: faster, with slightly other scores")
    add("--overwrite", action="store_true", help="replace DIR2 if it is a pipeline")
    options.add_rules(parser)


def run(arguments: Namespace) -> None:
    claim_output(arguments)
    from ..workflow.deploy.exporting import export_pipeline

    nlp = open_source(arguments)
    print("Exporting. This takes up to a minute.", file=sys.stderr)
    export_pipeline(nlp, int8=arguments.int8)
    save_pipeline(nlp, arguments.output, overwrite=arguments.overwrite)
    print(f"Saved the exported pipeline to {arguments.output}", file=sys.stderr)


def claim_output(arguments: Namespace) -> None:
    output = arguments.output
    if Path(os.path.realpath(output)).is_relative_to(os.path.realpath(arguments.pipeline)):
        raise MpbcnerError("An export cannot be turned back, so write it beside its source.")
    claim_folder(output, overwrite=arguments.overwrite)


def open_source(arguments: Namespace) -> "Language":
    from ..workflow.files.loading import load_pipeline
    from ..workflow.predict.adding_rules import add_rules

    nlp = load_pipeline(arguments.pipeline)
    if arguments.rules or arguments.repeats is not None:
        add_rules(nlp, arguments.rules, repeats=arguments.repeats)
    return nlp
