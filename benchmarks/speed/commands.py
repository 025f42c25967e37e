"""Time training, and `mpbcner predict` on threads and on processes, and store the figures."""

import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import torch

from spacy_mpbcner import fit
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.model.network.pointer.kept_states import keeping_states
from spacy_mpbcner.workflow.files.writers import save_records

from ..corpora import load_corpus
from ..task import Task
from .contenders import build, speed_task
from .options import make_parser, store
from .running import run_command
from .tables import COMMAND_RESULTS, format_commands

# Each reads one test sentence in so many, so that all take about as long.
_ONE_IN = {"default": 7, "int8": 5, "student": 1}


def time_training(task: Task, scratch: Path) -> dict[str, float]:
    save_records(task.sample, sample := scratch / "sample.jsonl")
    words = "train", sample, "--encoder", task.encoder, "--overwrite", "-o"
    seconds = {
        "`train`": run_command(*words, scratch / "default"),
        "`train --preset fast`": run_command(*words, scratch / "fast", "--preset", "fast"),
    }
    with keeping_states():
        for _ in range(2):
            started = time.perf_counter()
            fit(task.sample, task.label_words, preset="fast", encoder=task.encoder, progress=False)
    return seconds | {"`fast` again, as the labelling page does": time.perf_counter() - started}


def time_cores(folder: Path, texts: Sequence[Record], scratch: Path) -> dict[str, int]:
    """Characters a second, with the start-up."""
    save_records([Record(one.text) for one in texts], path := scratch / f"{folder.name}.jsonl")
    words = "predict", folder, path, "--overwrite", "-o", scratch / "found.jsonl"
    cores, speeds = torch.get_num_threads(), {}
    ways = {"one core": (1, 1), f"{cores} threads": (cores, 1), f"{cores} processes": (1, cores)}
    for name, (threads, processes) in ways.items():
        with patch.dict(os.environ, OMP_NUM_THREADS=str(threads)):
            seconds = run_command(*words, "--processes", str(processes))
        speeds[name] = round(sum(len(one.text) for one in texts) / seconds)
    return speeds


def main(argv: list[str] | None = None) -> None:
    arguments = make_parser(__doc__, list(_ONE_IN), COMMAND_RESULTS, repeats=False).parse_args(argv)
    corpus = load_corpus(arguments.folder, "msra")
    task, cores = speed_task(corpus, arguments.encoder), {}
    with tempfile.TemporaryDirectory() as scratch:
        training = time_training(task, Path(scratch))
        for name in arguments.only:
            folder, texts = build(name, task, arguments.models), corpus.test[:: _ONE_IN[name]]
            cores[name] = time_cores(folder, texts, Path(scratch))
    run = store(arguments, training={n: round(s, 1) for n, s in training.items()}, cores=cores)
    print(*format_commands(run).values(), sep="\n\n")


if __name__ == "__main__":
    main()
