"""`mpbcner distil`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..core.errors import require_torch
from ..core.messages import Message, say
from ..core.scoring import percent
from ..corpus.opening import require_entities
from ..project.as_corpus import read_input
from ..workflow.files.inputs import refuse_inputs
from ..workflow.files.saving import save_pipeline
from . import export, options

SUMMARY = Message("help:distil")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pipeline", metavar="DIR", help=say("help:teacher"))
    add("texts", nargs="+", type=Path, metavar="TEXTS", help=say("help:distil_texts"))
    add("-o", "--output", type=Path, required=True, metavar="DIR2", help=say("help:student_folder"))
    add("--overwrite", action="store_true", help=say("help:overwrite_copy"))
    add(
        "--gold",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=say("help:distil_gold"),
    )
    add(
        "--layers",
        type=options.positive_integer,
        metavar="N",
        help=say("help:layers"),
    )
    options.add_rule_flags(parser)
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    output = arguments.output
    export.claim_output(arguments)
    state_file = Path(f"{output.absolute()}.partial")
    refuse_inputs(state_file, [*arguments.texts, *arguments.gold])
    require_torch("cli:the_distilling")
    from ..workflow.distil.distilling import Recipe, distil

    nlp = export.open_original(arguments)
    # --format describes the texts, and not the gold.
    labelled = replace(options.read_options(arguments), format=None)
    gold = [
        record
        for path in arguments.gold
        for record in require_entities(read_input(path, labelled), str(path))
    ]
    reading = options.read_options(arguments, labelled=False)
    print(say("cli:distilling"), file=sys.stderr)
    outcome = distil(
        nlp,
        (record.text for path in arguments.texts for record in read_input(path, reading)),
        gold,
        recipe=Recipe(arguments.layers) if arguments.layers else Recipe(),
        state_file=state_file,
        overwrite=arguments.overwrite,
    )
    save_pipeline(nlp, output, overwrite=arguments.overwrite)
    state_file.unlink()
    agreement = outcome.agreement
    print(say("cli:saved_student", output=output), file=sys.stderr)
    print(
        say(
            "cli:student_scores",
            speed=outcome.characters_a_second,
            f1=percent(agreement, "f1"),
            entities=agreement["gold"],
            passages=outcome.passages,
        )
    )
    for label, own in agreement["labels"].items():
        print(say("cli:student_label", label=label, f1=percent(own, "f1"), entities=own["gold"]))
