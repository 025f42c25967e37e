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
from ..core.messages import Message, say
from ..core.positions import DEFAULT_MAX_SPAN
from ..corpus.checks import check_corpus
from ..corpus.opening import require_entities
from ..corpus.source import ReadOptions
from ..project.as_corpus import read_input
from . import options
from .terminal import format_table

SUMMARY = Message("help:check")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help=say("help:labelled_input"))
    add(
        "other",
        type=Path,
        nargs="*",
        metavar="OTHER",
        help=say("help:check_other"),
    )
    add(
        "--max-span",
        type=options.positive_integer,
        default=DEFAULT_MAX_SPAN,
        metavar="N",
        help=say("help:max_span", default=DEFAULT_MAX_SPAN),
    )
    add("--lang", default=CHINESE, metavar="L", help=say("help:check_lang"))
    add("--json", action="store_true", help=say("help:check_json"))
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
            report["findings"][Message("cli:reading_warnings")] = {
                "count": len(notes),
                "examples": notes,
            }
        reports.append({"file": str(path), **report})
    if arguments.json:
        first, *others = map(_in_english, reports)
        print(json.dumps({**first, "others": others}, ensure_ascii=False, indent=2))
        return
    for number, report in enumerate(reports):
        if arguments.other:
            print("\n" * bool(number) + f"== {report['file']} ==")
        print("\n".join(_lines(report)))


def _read(path: Path, reading: ReadOptions) -> tuple[list[Record], list[Message]]:
    """The records, and the warnings about them, which are findings too."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        records = list(read_input(path, reading))
    notes = [one.message.message for one in caught if isinstance(one.message, MpbcnerWarning)]
    for note in notes:
        warn(note)
    return records, notes


def _in_english(report: dict[str, Any]) -> dict[str, Any]:
    """Programs look a finding up by its words, so these do not follow the user's language."""
    findings = {
        kind.words("en"): {**own, "examples": [one.words("en") for one in own["examples"]]}
        for kind, own in report["findings"].items()
    }
    return {**report, "findings": findings}


def _lines(report: dict[str, Any]) -> Iterator[str]:
    length = report["text_length"]
    yield (
        say(
            "cli:texts",
            texts=report["texts"],
            empty=report["texts_without_entities"],
            median=length["median"],
            longest=length["max"],
        )
    )
    rows = [
        [name, *(f"{n:,}" for n in (label["mentions"], label["nested"], *label["length"].values()))]
        for name, label in report["labels"].items()
    ]
    heads = ("cli:label", "cli:mentions", "cli:nested", "cli:median_length", "cli:longest")
    yield format_table([*map(say, heads)], rows)
    for kind, finding in report["findings"].items():
        line = say("cli:finding", kind=kind, count=finding["count"])
        yield f"\n{line[0].upper()}{line[1:]}"
        yield from (f"  {example}" for example in finding["examples"])
    if not report["findings"]:
        yield say("cli:no_problem")
