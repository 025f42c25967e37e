"""`mpbcner suggest`."""

import re
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ..core.entities import Record
from ..core.errors import MpbcnerError, MpbcnerWarning, warn
from ..core.messages import Message, say
from ..corpus.picking.pool import DEFAULT_POOL, draw_pool, pick_varied
from ..corpus.source import ReadOptions
from ..project.as_corpus import read_input
from ..workflow.suggest.suggesting import pick_doubtful
from . import options

SUMMARY = Message("help:suggest")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pipeline", nargs="?", metavar="DIR", help=say("help:suggest_pipeline"))
    add("input", type=Path, metavar="IN", help=say("help:suggest_input"))
    add("-n", type=options.positive_integer, required=True, help=say("help:n"))
    add(
        "--exclude",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help=say("help:suggest_exclude"),
    )
    add(
        "--pool",
        type=options.positive_integer,
        default=DEFAULT_POOL,
        metavar="M",
        help=say("help:pool", default=DEFAULT_POOL),
    )
    options.add_threshold(parser)
    options.add_gpu(parser)
    options.add_reading(parser)
    options.add_writing(parser)


def run(arguments: Namespace) -> None:
    # A generator, so that a refused output is reported before the slow work.
    def picks() -> Iterator[Record]:
        count, excluded = arguments.n, _excluded(arguments.exclude)
        records = read_input(arguments.input, options.read_options(arguments, labelled=False))
        pool = draw_pool(records, excluded, max(arguments.pool, count))
        if not pool:
            raise MpbcnerError("cli:nothing_left", input=arguments.input)
        if len(pool) < count:
            warn("cli:few_left", input=arguments.input, count=len(pool))
        if arguments.pipeline is None:
            yield from pick_varied(pool, count, excluded)
        else:
            nlp = options.open_pipeline(arguments)
            labelled = _with_entities(excluded, arguments.exclude)
            yield from pick_doubtful(nlp, options.with_progress(pool), count, labelled)

    # Picks are there to be corrected, and need neither.
    for dropped in (say("corpus:scores_dropped"), say("corpus:other_keys_dropped")):
        warnings.filterwarnings("ignore", f".*{re.escape(dropped)}")
    options.save(picks(), arguments)


def _excluded(paths: list[Path]) -> set[str]:
    """These are mostly earlier picks, which were written in UTF-8 whatever the input was."""
    try:
        return options.texts_in(paths, ReadOptions())
    except MpbcnerError as error:
        raise MpbcnerError("cli:exclude_unread", error=error) from None


def _with_entities(texts: set[str], paths: list[Path]) -> list[Record]:
    """Faulty spans do not stop a text from being excluded, and `check` reports the small faults."""
    records = {text: Record(text) for text in sorted(texts)}
    for path in paths:
        try:
            with warnings.catch_warnings(action="ignore", category=MpbcnerWarning):
                records |= {one.text: one for one in read_input(path) if one.entities}
        except MpbcnerError as error:
            warn("cli:exclude_entities_unread", error=error)
    return list(records.values())
