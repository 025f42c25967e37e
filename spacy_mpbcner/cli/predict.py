"""`mpbcner predict`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..core.entities import Record
from ..core.errors import MpbcnerError
from ..core.messages import Message, say
from ..corpus.source import STANDARD_STREAM
from ..documents.file_names import DELIMITED, WORKBOOKS
from ..project.as_corpus import read_input
from ..register.own_table.result import Result
from ..workflow.files.inputs import refuse_inputs
from ..workflow.files.table_file import read_whole
from ..workflow.files.writers import is_spreadsheet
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
    parser.add_argument("--rows", type=Path, metavar="TABLE", help=say("help:predict_rows"))
    options.add_rule_flags(parser)
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    if arguments.processes > 1 and arguments.gpu_id >= 0:
        raise MpbcnerError("cli:gpu_processes")
    output, load = arguments.output, cache(lambda: options.open_with_rules(arguments))

    @cache
    def open_result() -> Result | None:
        from ..workflow.predict.own_rows import result_of

        if is_spreadsheet(output, arguments.to):
            return result_of(load(), arguments.rows, arguments.input, output, arguments.headers)
        if arguments.rows:
            raise MpbcnerError("sheet:rows_need_a_sheet")
        return None

    def is_wanted(name: str) -> bool:
        result = open_result() if Path(name).suffix.lower() in WORKBOOKS | DELIMITED else None
        table = result and result.file
        return not table or table.resolve() != (arguments.input / name).resolve()

    def read() -> Iterator[Record]:
        from ..workflow.files.loading import row_pipes

        reading = replace(options.read_options(arguments, labelled=False), is_wanted=is_wanted)
        yield from (read_whole if row_pipes(load()) else read_input)(arguments.input, reading)

    records = read()
    if str(output) != STANDARD_STREAM:
        refuse_inputs(Journal(output).path, [arguments.input])
        count = predict_to_file(
            load,
            records,
            output,
            options.write_options(arguments),
            overwrite=arguments.overwrite,
            resume=arguments.resume,
            processes=arguments.processes,
            progress=options.with_progress,
            open_result=open_result,
        )
        options.report_written(count, output)
    elif arguments.resume:
        raise MpbcnerError("cli:resume_stdout")
    else:
        nlp = load()
        from ..workflow.predict.prediction import predict_records

        predicted = predict_records(nlp, options.with_progress(records), arguments.processes)
        options.save(predicted, arguments, str(nlp.lang), open_result())
    if result := open_result():
        print(result.summary(), file=sys.stderr)
