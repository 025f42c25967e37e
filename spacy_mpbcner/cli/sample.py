"""`mpbcner sample`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..core.messages import Message, say
from ..corpus.opening import require_entities
from ..corpus.sampling import describe_corpus, sample_k_shot
from ..project.as_corpus import read_input
from . import options

SUMMARY = Message("help:sample")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN", help=say("help:labelled_input"))
    add("-k", type=options.positive_integer, required=True, help=say("help:k"))
    add("--seed", type=int, default=0, metavar="N", help=say("help:seed"))
    add(
        "--exclude",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=say("help:sample_exclude"),
    )
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    exclude = options.texts_in(arguments.exclude, options.read_options(arguments))
    records = read_input(arguments.input, options.read_options(arguments))
    labelled = require_entities(records, str(arguments.input))
    sample = sample_k_shot(labelled, arguments.k, seed=arguments.seed, exclude=exclude)
    options.save(sample, arguments)
    print(describe_corpus(sample), file=sys.stderr)
