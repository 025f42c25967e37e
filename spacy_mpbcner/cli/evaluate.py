"""`mpbcner evaluate`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ..core.errors import MpbcnerError, warn
from ..core.messages import Message, say
from ..core.outcomes import describe_unjudged, score_outcomes
from ..core.scoring import percent
from ..corpus.opening import require_entities
from ..project.as_corpus import read_input
from ..workflow.files.outputs import new_file
from ..workflow.files.table_file import read_answered, read_user_table
from . import options
from .terminal import format_table, hide_loading_bars

SUMMARY = Message("help:evaluate")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_pipeline(parser)
    parser.add_argument(
        "gold", nargs="+", type=Path, metavar="GOLD", help=say("help:evaluate_gold")
    )
    parser.add_argument("--json", action="store_true", help=say("help:evaluate_json"))
    add = parser.add_argument
    add("--rows", type=Path, metavar="TABLE", help=say("help:evaluate_rows"))
    add("--html", type=Path, metavar="PAGE", help=say("help:html"))
    add("--overwrite", action="store_true", help=say("help:overwrite_page"))
    add(
        "--folds",
        type=options.positive_integer,
        metavar="N",
        help=say("help:folds"),
    )
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    (_score_rows if arguments.rows else _score_spans)(arguments)


def _score_rows(arguments: Namespace) -> None:
    options.refuse_with_rows(arguments, "html")
    table = read_user_table(arguments.rows)
    if not (answered := read_answered(table, arguments.gold, options.read_options(arguments))):
        raise MpbcnerError("sheet:no_rows", table=arguments.rows)
    from ..workflow.evaluate.row_evaluation import cross_validate_rows, row_report, score_rows

    nlp = options.open_in_spacy(arguments)
    if arguments.folds:
        scores = cross_validate_rows(nlp, table, answered, arguments.folds, _tell)
    else:
        scores = score_rows(nlp, table, answered, options.with_progress)
    report = row_report(scores, table)
    as_json = json.dumps(report, ensure_ascii=False, indent=2)
    print(as_json if arguments.json else _row_table(report))


def _row_table(report: dict[str, Any]) -> str:
    shares, counts = ("precision", "recall", "f1"), ("gold", "predicted")
    flags = ("flagged", "unflagged_precision")
    groups = [
        *report["columns"].items(),
        (say("sheet:all_cells"), report),
        (say("sheet:whole_rows"), report["rows"]),
    ]
    rows = [
        [
            name,
            *(percent(group, key) for key in shares),
            *(f"{group[key]:,}" for key in counts),
            *("" if group.get(key) is None else f"{100 * group[key]:.1f}" for key in flags),
        ]
        for name, group in groups
    ]
    heads = [say("sheet:column"), say("cli:precision"), say("cli:recall"), "F1"]
    heads += [say("sheet:yours"), say("sheet:filled_in"), say("sheet:amber"), say("sheet:others")]
    return format_table(heads, rows)


def _score_spans(arguments: Namespace) -> None:
    # Read first: a broken last line should not cost the wait for all the others.
    reading, names = options.read_options(arguments), [one.name for one in arguments.gold]
    gold = [
        record
        for file in arguments.gold
        for record in require_entities(read_input(file, reading), str(file))
    ]
    path, folds = arguments.html, arguments.folds
    with new_file(path, overwrite=arguments.overwrite) if path else nullcontext() as page:
        from ..view.evaluation.report import render_report
        from ..workflow.evaluate.evaluation import cross_validate, read_outcomes
        from ..workflow.files.loading import find_component

        nlp = options.open_in_spacy(arguments)
        threshold = find_component(nlp).threshold
        title = Message("cli:report_title", pipeline=Path(arguments.pipeline).name, files=names)
        if folds:
            hide_loading_bars()
            outcomes = cross_validate(nlp, gold, folds, gpu_id=arguments.gpu_id, tell=_tell)
            title = Message("cli:cross_validated", title=title, folds=folds)
        else:
            outcomes = read_outcomes(nlp, options.with_progress(gold))
        # Before the page, so that a page that cannot be saved does not cost the scores.
        scores = score_outcomes(outcomes, threshold).to_dict()
        as_json = json.dumps(scores, ensure_ascii=False, indent=2)
        print(as_json if arguments.json else _table(scores), flush=True)
        if page:
            parts = render_report(outcomes, threshold, title=str(title), lang=nlp.vocab.lang)
            page.writelines(part.encode("utf-8", "backslashreplace") for part in parts)
    if unjudged := describe_unjudged(outcomes, threshold):
        warn(unjudged)
    if path:
        _tell(say("cli:saved_report", path=path))


def _tell(message: Message | str) -> None:
    print(message, file=sys.stderr)


def _table(scores: dict[str, Any]) -> str:
    groups = [
        *scores["labels"].items(),
        (say("cli:nested_row"), scores["nested"]),
        (say("cli:all_row"), scores),
    ]
    rows = [
        [
            name,
            *(percent(group, key) for key in ("precision", "recall", "f1")),
            *(f"{group[key]:,}" for key in ("gold", "predicted")),
        ]
        for name, group in groups
        if group["gold"] or group["predicted"]
    ]
    shares = [say("cli:precision"), say("cli:recall"), "F1"]
    return format_table([say("cli:label"), *shares, say("cli:gold"), say("cli:predicted")], rows)
