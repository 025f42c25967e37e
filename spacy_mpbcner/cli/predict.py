"""`mpbcner predict`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ..core.entities import Record
from ..corpus.reading import read_corpus
from . import options

SUMMARY = "Find the entities in texts. One record comes out for each that goes in."


def add_arguments(parser: ArgumentParser) -> None:
    options.add_pipeline(parser)
    parser.add_argument(
        "input", type=Path, metavar="IN", help="texts in any format, or - for stdin"
    )
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    # A generator, so that a refused output is reported before the slow load.
    def predictions() -> Iterator[Record]:
        from ..workflow.prediction import predict_records

        records = read_corpus(arguments.input, options.read_options(arguments, labelled=False))
        yield from options.with_progress(predict_records(options.open_pipeline(arguments), records))

    options.save(predictions(), arguments)
