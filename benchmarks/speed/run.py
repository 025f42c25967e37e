"""Time our pipelines and spaCy's on the same texts and threads, and store the figures."""

import argparse
import json
import multiprocessing
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import Any

from spacy_mpbcner.core.entities import Record

from .timing import peak_bytes, prepare, time_pass

_SENTENCES, _DOCUMENT_LENGTH, _K = 300, 10_000, 50


def time_in_turns(
    folders: Mapping[str, Path], gold: Sequence[Record], document: str, repeats: int
) -> dict[str, dict[str, Any]]:
    """A shared machine's speed drifts, so no contender has all its passes at one time."""
    inputs = {"sentences": [record.text for record in gold], "document": [document]}
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        processes = {name: stack.enter_context(ProcessPoolExecutor(1, spawn)) for name in folders}
        timings = {
            name: processes[name].submit(prepare, name, folder, gold).result()
            for name, folder in folders.items()
        }
        for _, kind, name in product(range(repeats), inputs, folders):
            work = name, folders[name], inputs[kind], timings[name]["batch_size"]
            speed = processes[name].submit(time_pass, *work).result()
            timings[name].setdefault(kind, []).append(round(speed, 1))
            print(f"{name}, {kind}: {speed:,.0f} characters a second", flush=True)
        for name in folders.keys() - {"bare"}:
            timings[name]["peak_bytes"] = processes[name].submit(peak_bytes).result()
    return timings


def main(argv: list[str] | None = None) -> None:
    # Each timing process imports this module, and must pay for spaCy's import itself.
    import torch

    from spacy_mpbcner.core.languages import CHINESE_ENCODER

    from ..corpora import load_corpus
    from .contenders import CONTENDERS, build
    from .tables import RESULTS, format_tables

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="the corpora, laid out as docs/accuracy.md shows")
    add("--models", type=Path, default=Path("models/speed"), help="where the pipelines are kept")
    add("--only", nargs="+", choices=CONTENDERS, default=CONTENDERS)
    add("--encoder", default=CHINESE_ENCODER)
    add("--repeats", type=int, default=3, help="the fastest of this many passes counts")
    add("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    corpus = load_corpus(arguments.folder, "msra")
    gold = random.Random(0).sample(corpus.test, min(_SENTENCES, len(corpus.test)))
    document = "".join(record.text for record in corpus.test)[:_DOCUMENT_LENGTH]
    sample = corpus.sample(_K, 0)
    folders = {
        name: build(name, sample, arguments.encoder, arguments.models) for name in arguments.only
    }
    timings = time_in_turns(folders, gold, document, arguments.repeats)
    run = {
        "processor": torch.cpu.get_capabilities().get("cpu_name"),
        "threads": torch.get_num_threads(),
        "timings": timings,
    }
    arguments.results.write_text(json.dumps(run, indent=1) + "\n", encoding="utf-8")
    print(*format_tables(timings).values(), sep="\n\n")


if __name__ == "__main__":
    main()
