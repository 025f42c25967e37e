"""`mpbcner convert`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..core.errors import MpbcnerError
from ..core.messages import Message, say
from ..corpus.known_names import mark_names, read_names
from ..corpus.relabelling import mark_partial, relabel
from ..project.as_corpus import read_input
from . import options

SUMMARY = Message("help:convert")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help=say("help:convert_input"))
    add(
        "--rename",
        type=_renaming,
        action="append",
        default=[],
        metavar="OLD=NEW",
        help=say("help:rename"),
    )
    add("--drop", action="append", default=[], metavar="LABEL", help=say("help:drop"))
    add("--partial", action="store_true", help=say("help:partial"))
    add(
        "--complete",
        nargs="+",
        action="extend",
        default=[],
        metavar="LABEL",
        help=say("help:complete"),
    )
    add(
        "--names",
        type=_name_list,
        action="append",
        default=[],
        metavar="LABEL=FILE",
        help=say("help:names"),
    )
    add("--lang", default="zh", metavar="L", help=say("help:convert_lang"))
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    renames = dict(arguments.rename)
    for old, new in arguments.rename:
        if renames[old] != new or old in arguments.drop:
            raise MpbcnerError("cli:two_fates", label=old)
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
        raise ArgumentTypeError(say("cli:must_look_like", text=text, example="ORG=banks.txt"))
    return label.strip(), Path(path)


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not (old and new.strip()):
        raise ArgumentTypeError(say("cli:must_look_like", text=text, example="PER.NAM=PER"))
    return old, new
