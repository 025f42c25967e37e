"""What the speed benchmarks take: the pipelines to time, and a file for the figures."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from spacy_mpbcner.core.languages import CHINESE_ENCODER

from ..corpora import Corpus
from .contenders import build, speed_task


def make_parser(
    description: str | None, names: Sequence[str], results: Path, *, repeats: bool = True
) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    add = parser.add_argument
    add("folder", type=Path, help="the corpora, laid out as docs/accuracy.md shows")
    add("--models", type=Path, default=Path("models/speed"), help="where the pipelines are kept")
    add("--only", nargs="+", choices=names, default=names)
    add("--encoder", default=CHINESE_ENCODER)
    if repeats:
        add("--repeats", type=int, default=3, help="the fastest of this many passes counts")
    add("--results", type=Path, default=results)
    return parser


def gather(arguments: Namespace, corpus: Corpus) -> dict[str, Path]:
    """Each contender's folder, built if it is not there yet."""
    task = speed_task(corpus, arguments.encoder)
    return {name: build(name, task, arguments.models) for name in arguments.only}


def store(arguments: Namespace, **figures: Any) -> dict[str, Any]:
    run = {
        "processor": torch.cpu.get_capabilities().get("cpu_name"),
        "threads": torch.get_num_threads(),
        "passes": getattr(arguments, "repeats", 1),
        **figures,
    }
    arguments.results.write_text(json.dumps(run, indent=1) + "\n", encoding="utf-8")
    return run
