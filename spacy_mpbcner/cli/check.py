"""`mpbcner check`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core.languages import CHINESE
from ..core.positions import DEFAULT_MAX_SPAN
from ..corpus.checks import check_corpus
from ..corpus.reading import read_corpus, require_entities
from . import options
from .tables import format_table

SUMMARY = "Describe a labelled corpus and its likely mistakes, before training on it."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help="a labelled corpus in any format, or - for stdin")
    add(
        "other",
        type=Path,
        nargs="*",
        metavar="OTHER",
        help="files that should share no text with IN, such as the test set",
    )
    add(
        "--max-span",
        type=options.positive_integer,
        default=DEFAULT_MAX_SPAN,
        metavar="N",
        help=f"the model's longest entity (default: {DEFAULT_MAX_SPAN})",
    )
    add("--lang", default=CHINESE, metavar="L", help="the texts' language (default: zh)")
    add("--json", action="store_true", help="print JSON")
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    records = read_corpus(arguments.input, options.read_options(arguments))
    report = check_corpus(
        list(require_entities(records, str(arguments.input))),
        max_span=arguments.max_span,
        lang=arguments.lang,
        other_texts=options.texts_in(arguments.other, options.read_options(arguments)),
    )
    as_json = json.dumps(report, ensure_ascii=False, indent=2)
    print(as_json if arguments.json else "\n".join(_lines(report)))


def _lines(report: dict[str, Any]) -> Iterator[str]:
    length = report["text_length"]
    yield (
        f"Texts: {report['texts']:,}, of which {report['texts_without_entities']:,} have no "
        f"entity. Median length {length['median']:,}, longest {length['max']:,}.\n"
    )
    rows = [
        [name, *(f"{n:,}" for n in (label["mentions"], label["nested"], *label["length"].values()))]
        for name, label in report["labels"].items()
    ]
    yield format_table([["label", "mentions", "nested", "median length", "longest"], *rows])
    for kind, finding in report["findings"].items():
        yield f"\n{kind[0].upper()}{kind[1:]}: {finding['count']:,}"
        yield from (f"  {example}" for example in finding["examples"])
    if not report["findings"]:
        yield "\nNo problem found."
