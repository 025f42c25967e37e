"""`mpbcner convert`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..core.errors import MpbcnerError
from ..corpus.reading import read_corpus
from ..corpus.relabelling import relabel
from . import options

SUMMARY = "Write a corpus in another format, and rename, merge or drop its labels."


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
    add("--lang", default="zh", metavar="L", help="whose tokens a DocBin gets (default: zh)")
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    renames = dict(arguments.rename)
    for old, new in arguments.rename:
        if renames[old] != new or old in arguments.drop:
            raise MpbcnerError(f"Two options say what becomes of the label {old}. Keep one.")
    records = read_corpus(arguments.input, options.read_options(arguments))
    relabelled = relabel(records, renames, arguments.drop, str(arguments.input))
    options.save(relabelled, arguments, arguments.lang)


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not (old and new.strip()):
        raise ArgumentTypeError(f"{text!r} must look like PER.NAM=PER")
    return old, new
