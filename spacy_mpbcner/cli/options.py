"""The arguments that several commands share."""

import gc
import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..core.bars import progress_bar
from ..core.entities import Record
from ..core.errors import MpbcnerError
from ..core.messages import say
from ..core.user_language import LANGUAGES, user_language
from ..corpus.formats.tools.doccano import COUNTINGS
from ..corpus.opening import INPUT_FORMATS
from ..corpus.sink import WriteOptions
from ..corpus.source import STANDARD_STREAM, ReadOptions
from ..project.as_corpus import read_texts
from ..register.own_table.result import Result
from ..web import DEFAULT_HOST, TOKEN_VARIABLE
from ..workflow.files.rule_file import read_rule_file
from ..workflow.files.writers import WRITERS, format_of, save_records

if TYPE_CHECKING:
    from spacy.language import Language

    from ..pipeline.plain_pipeline import Pipeline

_Opened = TypeVar("_Opened", bound="Pipeline")


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(say("help:reading"))
    group.add_argument(
        "--format",
        choices=INPUT_FORMATS,
        metavar="NAME",
        help=say("help:format", formats=INPUT_FORMATS),
    )
    group.add_argument("--encoding", help=say("help:encoding"))
    group.add_argument("--column", metavar="NAME", help=say("help:column"))
    group.add_argument("--skip-bad", action="store_true", help=say("help:skip_bad"))
    group.add_argument(
        "--doccano-offsets",
        choices=COUNTINGS,
        help=say("help:doccano_offsets"),
    )


def read_options(arguments: Namespace, *, labelled: bool = True) -> ReadOptions:
    return ReadOptions(
        format=arguments.format,
        encoding=arguments.encoding,
        column=arguments.column,
        doccano_offsets=arguments.doccano_offsets,
        labelled=labelled,
        skip_bad=arguments.skip_bad,
    )


def texts_in(paths: Iterable[Path], reading: ReadOptions) -> set[str]:
    """The texts of files to compare with. --format describes the main input, and not these."""
    return {text for path in paths for text in read_texts(path, replace(reading, format=None))}


def add_writing(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(say("help:writing"))
    group.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help=say("help:output")
    )
    group.add_argument(
        "--to",
        choices=WRITERS,
        metavar="NAME",
        help=say("help:to", formats=[*WRITERS]),
    )
    group.add_argument(
        "--headers",
        choices=LANGUAGES,
        help=say("help:headers"),
    )
    group.add_argument("--overwrite", action="store_true", help=say("help:overwrite"))


def write_options(arguments: Namespace, lang: str = "zh") -> WriteOptions:
    # Programs take a CSV file's columns by their titles, which must not depend on the machine.
    usual = "en" if format_of(arguments.output, arguments.to) == "csv" else user_language()
    return WriteOptions(arguments.to, lang, arguments.doccano_offsets, arguments.headers or usual)


def save(
    records: Iterable[Record], arguments: Namespace, lang: str = "zh", result: Result | None = None
) -> None:
    output, writing = arguments.output, write_options(arguments, lang)
    count = save_records(records, output, writing, overwrite=arguments.overwrite, result=result)
    report_written(count, output)


def report_written(count: int, output: Path) -> None:
    if str(output) != STANDARD_STREAM:
        print(say("cli:records_written", output=output, count=count), file=sys.stderr)


def add_listening(parser: ArgumentParser, port: int) -> None:
    parser.add_argument(
        "--port",
        type=int,
        default=port,
        metavar="N",
        help=say("help:port", port=port),
    )
    parser.add_argument(
        "--host",
        default=DEFAULT_HOST,
        metavar="H",
        help=say("help:host", default=DEFAULT_HOST, variable=TOKEN_VARIABLE),
    )


def add_overrides(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        type=_override,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=say("help:set"),
    )


def add_gpu(parser: ArgumentParser) -> None:
    parser.add_argument("--gpu-id", type=int, default=-1, metavar="N", help=say("help:gpu_id"))


def add_pipeline(parser: ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="DIR", help=say("help:pipeline"))
    add_threshold(parser)
    add_gpu(parser)


def add_threshold(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--threshold",
        type=_probability,
        metavar="P",
        help=say("help:threshold"),
    )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Importing torch makes a great many objects, which Python would search again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_paused()
def open_pipeline(arguments: Namespace) -> "Pipeline":
    from ..workflow.files.loading import load_to_predict

    return _with_threshold(load_to_predict(arguments.pipeline, gpu_id=arguments.gpu_id), arguments)


def open_in_spacy(arguments: Namespace) -> "Language":
    """For a command that may also train."""
    from ..workflow.files.loading import load_pipeline

    return _with_threshold(load_pipeline(arguments.pipeline, gpu_id=arguments.gpu_id), arguments)


def _with_threshold(nlp: _Opened, arguments: Namespace) -> _Opened:
    from ..workflow.files.loading import find_component

    if arguments.threshold is not None:
        find_component(nlp).threshold = arguments.threshold
    return nlp


def refuse_with_rows(arguments: Namespace, *names: str) -> None:
    for name in names:
        if getattr(arguments, name):
            raise MpbcnerError("sheet:not_with_rows", option=f"--{name}")


def add_rule_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        type=Path,
        metavar="FILE",
        help=say("help:rules"),
    )
    parser.add_argument(
        "--repeats",
        action=BooleanOptionalAction,
        help=say("help:repeats"),
    )


def open_with_rules(arguments: Namespace) -> "Pipeline":
    """The pipeline as `predict` runs it. A fault in the rules is told before the slow loading."""
    rules = arguments.rules and read_rule_file(arguments.rules)
    nlp = open_pipeline(arguments)
    from ..workflow.predict.adding_rules import add_rules

    add_rules(nlp, rules, repeats=arguments.repeats)
    return nlp


def with_progress(records: Iterable[Record]) -> Iterator[Record]:
    """Count the texts, once the work has taken a moment."""
    yield from progress_bar(records, unit=say("cli:unit_texts"), delay=2, leave=False)


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(say("cli:not_positive", text=text))
    return int(text)


def _probability(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(say("cli:not_probability", text=text))


def _override(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals or "." not in key:
        raise ArgumentTypeError(say("cli:must_look_like", text=text, example="section.key=value"))
    try:
        return key, json.loads(value)
    except json.JSONDecodeError:
        return key, value
