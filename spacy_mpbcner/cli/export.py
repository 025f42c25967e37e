"""`mpbcner export`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import MpbcnerError
from ..core.messages import Message, say
from ..workflow.files.saving import claim_folder, save_pipeline
from . import options

if TYPE_CHECKING:
    from spacy.language import Language

SUMMARY = Message("help:export")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pipeline", metavar="DIR", help=say("help:pipeline"))
    add("-o", "--output", type=Path, required=True, metavar="DIR2", help=say("help:copy_folder"))
    add("--int8", action="store_true", help=say("help:int8"))
    add("--overwrite", action="store_true", help=say("help:overwrite_copy"))
    options.add_rule_flags(parser)


def run(arguments: Namespace) -> None:
    claim_output(arguments)
    from ..workflow.deploy.exporting import export_pipeline

    nlp = open_original(arguments)
    print(say("cli:exporting"), file=sys.stderr)
    export_pipeline(nlp, int8=arguments.int8)
    save_pipeline(nlp, arguments.output, overwrite=arguments.overwrite)
    print(say("cli:saved_export", output=arguments.output), file=sys.stderr)


def claim_output(arguments: Namespace) -> None:
    output = arguments.output
    if Path(os.path.realpath(output)).is_relative_to(os.path.realpath(arguments.pipeline)):
        raise MpbcnerError("cli:export_inside_source")
    claim_folder(output, overwrite=arguments.overwrite)


def open_original(arguments: Namespace) -> "Language":
    from ..workflow.files.loading import load_pipeline
    from ..workflow.predict.adding_rules import add_rules

    nlp = load_pipeline(arguments.pipeline)
    if arguments.rules or arguments.repeats is not None:
        add_rules(nlp, arguments.rules, repeats=arguments.repeats)
    return nlp
