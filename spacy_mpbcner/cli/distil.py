"""`mpbcner distil`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..core.errors import require_torch
from ..core.scoring import percent
from ..corpus.opening import require_entities
from ..project.as_corpus import read_input
from ..workflow.files.inputs import refuse_inputs
from ..workflow.files.saving import save_pipeline
from . import export, options

SUMMARY = "Teach a small, much faster model on your unlabelled texts, and export it."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pipeline", metavar="DIR", help="the teacher: a trained pipeline's folder or package")
    add("texts", nargs="+", type=Path, metavar="TEXTS", help="documents, or texts in any format")
    add("-o", "--output", type=Path, required=True, metavar="DIR2", help="the student's folder")
    add("--overwrite", action="store_true", help="replace DIR2 if it is a pipeline")
    add(
        "--gold",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="labelled texts to learn from as well, such as the teacher's examples",
    )
    add(
        "--layers",
        type=options.positive_integer,
        metavar="N",
        help="the student's layers. More are slower, and closer to the teacher (default: 3)",
    )
    options.add_rules(parser)
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    output = arguments.output
    export.claim_output(arguments)
    state_file = Path(f"{output.absolute()}.partial")
    refuse_inputs(state_file, [*arguments.texts, *arguments.gold])
    require_torch("Distilling")
    from ..workflow.distil.distilling import Recipe, distil

    nlp = export.open_source(arguments)
    # --format describes the texts, and not the gold.
    labelled = replace(options.read_options(arguments), format=None)
    gold = [
        record
        for path in arguments.gold
        for record in require_entities(read_input(path, labelled), str(path))
    ]
    reading = options.read_options(arguments, labelled=False)
    print("Distilling. If it stops, the same command goes on from there.", file=sys.stderr)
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
    print(f"Saved the student to {output}", file=sys.stderr)
    print(
        f"Speed: {outcome.characters_a_second:,.0f} characters a second.\n"
        f"Agreement with the teacher: F1 {percent(agreement, 'f1')}, on its "
        f"{agreement['gold']:,} entities in {outcome.passages:,} held-out passages."
    )
    for label, own in agreement["labels"].items():
        print(f"  {label}: F1 {percent(own, 'f1')}, on {own['gold']:,}")
