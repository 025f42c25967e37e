"""Time our pipelines and spaCy's on the same texts and threads, and store the figures."""

import argparse
import json
import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

_SENTENCES, _DOCUMENT_LENGTH, _K = 300, 10_000, 50


def main(argv: list[str] | None = None) -> None:
    # Each timing process imports this module, and must pay for spaCy's import itself.
    import torch

    from spacy_mpbcner.core.languages import CHINESE_ENCODER

    from ..corpora import load_corpus
    from .contenders import CONTENDERS, build
    from .tables import RESULTS, format_tables
    from .timing import time_pipeline

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="the corpora, laid out as docs/accuracy.md shows")
    add("--models", type=Path, default=Path("models/speed"), help="where the pipelines are kept")
    add("--only", nargs="+", choices=CONTENDERS, default=CONTENDERS)
    add("--encoder", default=CHINESE_ENCODER)
    add("--repeats", type=int, default=2, help="the fastest of this many passes counts")
    add("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    corpus = load_corpus(arguments.folder, "msra")
    gold = random.Random(0).sample(corpus.test, min(_SENTENCES, len(corpus.test)))
    document = "".join(record.text for record in corpus.test)[:_DOCUMENT_LENGTH]
    sample = corpus.sample(_K, 0)
    folders = {
        name: build(name, sample, arguments.encoder, arguments.models) for name in arguments.only
    }
    timings = {}
    for name, folder in folders.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            work = process.submit(time_pipeline, name, folder, gold, document, arguments.repeats)
            timings[name] = work.result()
        print(name, timings[name], flush=True)
    run = {
        "processor": torch.cpu.get_capabilities().get("cpu_name"),
        "threads": torch.get_num_threads(),
        "timings": timings,
    }
    arguments.results.write_text(json.dumps(run, indent=1) + "\n", encoding="utf-8")
    print(*format_tables(timings).values(), sep="\n\n")


if __name__ == "__main__":
    main()
