"""`mpbcner convert`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..core.errors import MpbcnerError
from ..corpus.known_names import mark_names, read_names
from ..corpus.relabelling import mark_partial, relabel
from ..project.as_corpus import read_input
from . import options

SUMMARY = "Write a corpus in another format, change its labels, or mark it as partly labelled."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help="a corpus in any format, or - for stdin")
    add(
        "--rename",
        type=_renaming,
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="rename a label. Give several the same NEW to merge them",
    )
    add("--drop", action="append", default=[], metavar="LABEL", help="drop a label's entities")
    add("--partial", action="store_true", help="say that unmarked text may hold entities too")
    add(
        "--complete",
        nargs="+",
        action="extend",
        default=[],
        metavar="LABEL",
        help="say that only these labels are marked in full, as in a file that predates a label",
    )
    add(
        "--names",
        type=_name_list,
        action="append",
        default=[],
        metavar="LABEL=FILE",
        help="mark the names in FILE, one a line, wherever they stand. Implies --partial",
    )
    add("--lang", default="zh", metavar="L", help="whose tokens a DocBin gets (default: zh)")
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    renames = dict(arguments.rename)
    for old, new in arguments.rename:
        if renames[old] != new or old in arguments.drop:
            raise MpbcnerError(f"Two options say what becomes of the label {old}. Keep one.")
    name, reading = str(arguments.input), options.read_options(arguments)
    records = read_input(arguments.input, reading)
    records = relabel(records, renames, arguments.drop, name)
    if arguments.names:
        records = mark_names(records, read_names(arguments.names, arguments.encoding), name)
    if arguments.partial or arguments.complete or arguments.names:
        records = mark_partial(records, arguments.complete, name)
    options.save(records, arguments, arguments.lang)


def _name_list(text: str) -> tuple[str, Path]:
    label, _, path = text.partition("=")
    if not (label.strip() and path):
        raise ArgumentTypeError(f"{text!r} must look like ORG=banks.txt")
    return label.strip(), Path(path)


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not (old and new.strip()):
        raise ArgumentTypeError(f"{text!r} must look like PER.NAM=PER")
    return old, new
