"""`mpbcner suggest`."""

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ..core.entities import Record
from ..core.errors import MpbcnerError, MpbcnerWarning, warn
from ..corpus.source import ReadOptions
from ..project.as_corpus import read_input
from ..workflow.suggest.suggesting import DEFAULT_POOL, draw_pool, pick_doubtful, pick_varied
from . import options

SUMMARY = "Pick the texts most worth labelling next, with the model's guesses marked in them."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pipeline", nargs="?", metavar="DIR", help="a pipeline. With none, the picks are varied")
    add("input", type=Path, metavar="IN", help="texts in any format. Their spans are ignored")
    add("-n", type=options.positive_integer, required=True, help="how many texts to pick")
    add(
        "--exclude",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="skip the texts in these UTF-8 files, such as those already labelled and the test "
        "set. Their entities tell which labels are rare",
    )
    add(
        "--pool",
        type=options.positive_integer,
        default=DEFAULT_POOL,
        metavar="M",
        help=f"pick among a draw of this many texts (default: {DEFAULT_POOL:,})",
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
            raise MpbcnerError(f"{arguments.input} has no text left to label. Give other texts.")
        if len(pool) < count:
            warn(f"{arguments.input} has only {len(pool):,} texts left to label. All were taken.")
        if arguments.pipeline is None:
            yield from pick_varied(pool, count, excluded)
        else:
            nlp = options.open_pipeline(arguments)
            labelled = _with_entities(excluded, arguments.exclude)
            yield from pick_doubtful(nlp, options.with_progress(pool), count, labelled)

    # Picks are there to be corrected, and need neither.
    warnings.filterwarnings("ignore", ".*: (scores|records whose other keys were) dropped")
    options.save(picks(), arguments)


def _excluded(paths: list[Path]) -> set[str]:
    """These are mostly earlier picks, which were written in UTF-8 whatever the input was."""
    try:
        return options.texts_in(paths, ReadOptions())
    except MpbcnerError as error:
        raise MpbcnerError(
            f"{error}\nThe reading options describe IN alone. If a file in --exclude needs them, "
            "rewrite it first with `mpbcner convert`."
        ) from None


def _with_entities(texts: set[str], paths: list[Path]) -> list[Record]:
    """Faulty spans do not stop a text from being excluded, and `check` reports the small faults."""
    records = {text: Record(text) for text in sorted(texts)}
    for path in paths:
        try:
            with warnings.catch_warnings(action="ignore", category=MpbcnerWarning):
                records |= {one.text: one for one in read_input(path) if one.entities}
        except MpbcnerError as error:
            warn(f"{error}\nIts texts are skipped, but its entities do not steer the picks.")
    return list(records.values())
