"""`mpbcner predict`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..core.errors import MpbcnerError
from ..core.messages import Message, say
from ..corpus.source import STANDARD_STREAM
from ..project.as_corpus import read_input
from ..workflow.files.inputs import refuse_inputs
from ..workflow.predict.journal import Journal
from ..workflow.predict.resuming import predict_to_file
from . import options

SUMMARY = Message("help:predict")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_pipeline(parser)
    parser.add_argument("input", type=Path, metavar="IN", help=say("help:predict_input"))
    parser.add_argument("--resume", action="store_true", help=say("help:resume"))
    parser.add_argument(
        "--processes",
        type=options.positive_integer,
        default=1,
        metavar="N",
        help=say("help:processes"),
    )
    options.add_rules(parser)
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    if arguments.processes > 1 and arguments.gpu_id >= 0:
        raise MpbcnerError("cli:gpu_processes")
    reading = options.read_options(arguments, labelled=False)
    records = read_input(arguments.input, reading)
    if str(arguments.output) != STANDARD_STREAM:
        refuse_inputs(Journal(arguments.output).path, [arguments.input])
        count = predict_to_file(
            lambda: options.open_with_rules(arguments),
            records,
            arguments.output,
            options.write_options(arguments),
            overwrite=arguments.overwrite,
            resume=arguments.resume,
            processes=arguments.processes,
            progress=options.with_progress,
        )
        options.report_written(count, arguments.output)
    elif arguments.resume:
        raise MpbcnerError("cli:resume_stdout")
    else:
        nlp = options.open_with_rules(arguments)
        from ..workflow.predict.prediction import predict_records

        predicted = predict_records(nlp, options.with_progress(records), arguments.processes)
        options.save(predicted, arguments, nlp.vocab.lang)
