"""`mpbcner convert`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..corpus.reading import read_corpus
from . import options

SUMMARY = "Write a corpus in another format."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help="a corpus in any format, or - for stdin")
    add("--lang", default="zh", metavar="L", help="whose tokens a DocBin gets (default: zh)")
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    records = read_corpus(arguments.input, options.read_options(arguments))
    options.save(records, arguments, arguments.lang)
