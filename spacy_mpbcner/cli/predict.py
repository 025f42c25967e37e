"""`mpbcner predict`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..core.errors import MpbcnerError
from ..corpus.reading import read_corpus
from ..corpus.source import STANDARD_STREAM
from . import options

SUMMARY = "Find the entities in texts. One record comes out for each that goes in."


def add_arguments(parser: ArgumentParser) -> None:
    options.add_pipeline(parser)
    parser.add_argument(
        "input", type=Path, metavar="IN", help="texts in any format, or - for stdin"
    )
    parser.add_argument(
        "--resume", action="store_true", help="go on from OUT.partial, which a stopped run leaves"
    )
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    reading = options.read_options(arguments, labelled=False)
    records = options.with_progress(read_corpus(arguments.input, reading))
    if str(arguments.output) != STANDARD_STREAM:
        from ..workflow.resuming import predict_to_file

        count = predict_to_file(
            lambda: options.open_pipeline(arguments),
            records,
            arguments.output,
            options.write_options(arguments),
            overwrite=arguments.overwrite,
            resume=arguments.resume,
        )
        options.report_written(count, arguments.output)
    elif arguments.resume:
        raise MpbcnerError("Standard output cannot be resumed. Name a file with -o.")
    else:
        from ..workflow.prediction import predict_records

        nlp = options.open_pipeline(arguments)
        options.save(predict_records(nlp, records), arguments, nlp.vocab.lang)
