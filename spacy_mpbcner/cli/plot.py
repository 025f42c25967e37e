"""`mpbcner plot`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..core.errors import MpbcnerError
from ..core.messages import Message, say
from ..corpus.opening import require_entities
from ..project.as_corpus import read_input
from ..workflow.files.outputs import new_file
from . import options
from .terminal import format_table

SUMMARY = Message("help:plot")
_SUFFIXES = (".png", ".svg", ".pdf")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pipelines", nargs="+", metavar="DIR", help=say("help:plot_pipelines"))
    add("gold", type=Path, metavar="GOLD", help=say("help:plot_gold"))
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=", ".join(_SUFFIXES))
    add("--overwrite", action="store_true", help=say("help:overwrite"))
    options.add_gpu(parser)
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    suffix = arguments.output.suffix.lower()
    if suffix not in _SUFFIXES:
        raise MpbcnerError("cli:plot_suffix", output=arguments.output)
    records = read_input(arguments.gold, options.read_options(arguments))
    gold = list(require_entities(records, str(arguments.gold)))
    with new_file(arguments.output, overwrite=arguments.overwrite) as stream:
        try:
            from ..view.evaluation.span_plot import draw_maps
            from ..workflow.evaluate.span_map import map_spans
        except ModuleNotFoundError as error:
            raise MpbcnerError("cli:plot_extra", name=error.name) from None
        from ..workflow.files.loading import load_pipeline

        maps = [
            (name, map_spans(load_pipeline(name, gpu_id=arguments.gpu_id), gold))
            for name in arguments.pipelines
        ]
        draw_maps([(Path(name).name, one) for name, one in maps], stream, suffix[1:])
    rows = [[name, f"{one.silhouette:.3f}", f"{one.davies_bouldin:.3f}"] for name, one in maps]
    print(format_table([say("cli:pipeline"), say("cli:silhouette"), "Davies-Bouldin"], rows))
    print(say("cli:saved_plot", output=arguments.output), file=sys.stderr)
