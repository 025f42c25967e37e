"""`mpbcner plot`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..core.errors import MpbcnerError
from ..corpus.opening import require_entities
from ..project.as_corpus import read_input
from ..workflow.files.outputs import new_file
from . import options
from .terminal import format_table

SUMMARY = "Map a verifier's span vectors and prototypes, to see which labels blur together."
_SUFFIXES = (".png", ".svg", ".pdf")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pipelines", nargs="+", metavar="DIR", help="verified pipelines or checkpoints, a map each")
    add("gold", type=Path, metavar="GOLD", help="labelled texts, best not those it trained on")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=", ".join(_SUFFIXES))
    add("--overwrite", action="store_true", help="replace OUT if it exists")
    options.add_gpu(parser)
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    suffix = arguments.output.suffix.lower()
    if suffix not in _SUFFIXES:
        raise MpbcnerError(f"The name {arguments.output} must end in {' or '.join(_SUFFIXES)}.")
    records = read_input(arguments.gold, options.read_options(arguments))
    gold = list(require_entities(records, str(arguments.gold)))
    with new_file(arguments.output, overwrite=arguments.overwrite) as stream:
        try:
            from ..workflow.evaluate.span_map import map_spans
            from ..workflow.evaluate.span_plot import draw_maps
        except ModuleNotFoundError as error:
            raise MpbcnerError(f"Plots need {error.name}. Install the plot extra.") from None
        from ..workflow.files.loading import load_pipeline

        maps = [
            (name, map_spans(load_pipeline(name, gpu_id=arguments.gpu_id), gold))
            for name in arguments.pipelines
        ]
        draw_maps([(Path(name).name, one) for name, one in maps], stream, suffix[1:])
    rows = [[name, f"{one.silhouette:.3f}", f"{one.davies_bouldin:.3f}"] for name, one in maps]
    print(format_table(["pipeline", "silhouette", "Davies-Bouldin"], rows))
    print(f"Saved the plot to {arguments.output}", file=sys.stderr)
