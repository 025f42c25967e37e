"""`mpbcner check`."""

import json
import warnings
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.entities import Record
from ..core.errors import MpbcnerWarning, warn
from ..core.languages import CHINESE
from ..core.positions import DEFAULT_MAX_SPAN
from ..corpus.checks import check_corpus
from ..corpus.opening import require_entities
from ..corpus.source import ReadOptions
from ..project.as_corpus import read_input
from . import options
from .terminal import format_table

SUMMARY = "Describe a labelled corpus and its likely mistakes, before training on it."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help="a labelled corpus in any format, or - for stdin")
    add(
        "other",
        type=Path,
        nargs="*",
        metavar="OTHER",
        help="more files to describe, which should share no text, such as the test set",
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
    paths, reading = [arguments.input, *arguments.other], options.read_options(arguments)
    # --format describes IN alone, and the others may be plain texts.
    files = [
        _read(path, replace(reading, format=None) if n else reading) for n, path in enumerate(paths)
    ]
    list(require_entities(files[0][0], str(arguments.input)))
    holders = Counter(text for records, _ in files for text in {one.text for one in records})
    shared = {text for text, count in holders.items() if count > 1}
    reports = []
    for path, (records, notes) in zip(paths, files, strict=True):
        report = check_corpus(
            records, max_span=arguments.max_span, lang=arguments.lang, other_texts=shared
        )
        if notes:
            report["findings"]["warnings from reading"] = {"count": len(notes), "examples": notes}
        reports.append({"file": str(path), **report})
    if arguments.json:
        print(json.dumps({**reports[0], "others": reports[1:]}, ensure_ascii=False, indent=2))
        return
    for number, report in enumerate(reports):
        if arguments.other:
            print("\n" * bool(number) + f"== {report['file']} ==")
        print("\n".join(_lines(report)))


def _read(path: Path, reading: ReadOptions) -> tuple[list[Record], list[str]]:
    """The records, and the warnings about them, which are findings too."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        records = list(read_input(path, reading))
    notes = [str(one.message) for one in caught if one.category is MpbcnerWarning]
    for note in notes:
        warn(note)
    return records, notes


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
    yield format_table(["label", "mentions", "nested", "median length", "longest"], rows)
    for kind, finding in report["findings"].items():
        yield f"\n{kind[0].upper()}{kind[1:]}: {finding['count']:,}"
        yield from (f"  {example}" for example in finding["examples"])
    if not report["findings"]:
        yield "\nNo problem found."
