"""`mpbcner evaluate`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ..corpus.reading import read_corpus, require_entities
from . import options
from .tables import format_table

SUMMARY = "Score a pipeline on labelled texts, by exact matches."


def add_arguments(parser: ArgumentParser) -> None:
    options.add_pipeline(parser)
    parser.add_argument("gold", type=Path, metavar="GOLD", help="a labelled file, in any format")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores from 0 to 1")
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    # Read first: a broken last line should not cost the wait for all the others.
    records = read_corpus(arguments.gold, options.read_options(arguments))
    gold = list(require_entities(records, str(arguments.gold)))

    from ..workflow.prediction import evaluate_records

    scores = evaluate_records(options.open_pipeline(arguments), options.with_progress(gold))
    print(json.dumps(scores, ensure_ascii=False, indent=2) if arguments.json else _table(scores))


def _table(scores: dict[str, Any]) -> str:
    groups = [*scores["labels"].items(), ("(nested)", scores["nested"]), ("(all)", scores)]
    rows = [
        [
            name,
            *(f"{100 * group[key]:.1f}" for key in ("precision", "recall", "f1")),
            *(f"{group[key]:,}" for key in ("gold", "predicted")),
        ]
        for name, group in groups
        # With nothing to find and nothing found, a score of 0 would read as a failure.
        if group["gold"] or group["predicted"]
    ]
    return format_table([["label", "precision", "recall", "F1", "gold", "predicted"], *rows])
