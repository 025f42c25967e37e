"""Train on K-shot samples and score them. Each result is stored as it ends, so a rerun resumes."""

import argparse
import json
import platform
import subprocess
import time
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

import torch

from spacy_mpbcner.core.languages import default_encoder

from . import systems
from .corpora import CORPORA, fixed_draw, load_corpus
from .grid import GRIDS
from .results import RESULTS, SPLITS, Run, read_results
from .task import Task, score
from .verifying import Verified, compare

_UNLABELLED_TEXTS = 500
_OFFSETS = (-3, -2, -1, -0.5, 0, 0.5, 1, 2, 3)


def main(argv: list[str] | None = None) -> None:
    arguments, runs = _parse(argv)
    commit = _commit()
    for run in runs:
        stored = read_results(arguments.results).get(run)
        if stored is None or (arguments.again and stored["commit"] != commit):
            result = run._asdict() | measure(run, arguments) | {"commit": commit}
            with arguments.results.open("a", encoding="utf-8") as file:
                print(json.dumps(result), file=file)
            print(*run, f"F1 {100 * result['f1']:.1f} in {result['train_seconds']} s", flush=True)


def _parse(argv: list[str] | None) -> tuple[argparse.Namespace, list[Run]]:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="the corpora, laid out as docs/accuracy.md shows")
    add("--grid", nargs="+", choices=GRIDS, help="whole tables, in place of the next six options")
    add("--corpus", nargs="+", choices=CORPORA)
    add("-k", nargs="+", type=int, help="the mentions of each label, or GENIA's percent of texts")
    add("--system", nargs="+", choices=systems.SYSTEMS, default=["default"])
    add("--seeds", nargs="+", type=int, default=[0, 1, 2])
    add(
        "--split",
        choices=SPLITS,
        default="test500",
        help="test500 is a fixed 500 test texts. Choose settings on dev alone",
    )
    add(
        "--set",
        nargs="+",
        type=json.loads,
        default=[{}],
        help="settings to try, one run for each, as in '{\"depth\": 6}'",
    )
    add("--encoder", help="default: bert-base-chinese, or bert-base-cased for GENIA")
    add("--parser", help="zh_core_web_sm's folder, if it is not installed")
    add("--gpu-id", type=int, default=-1, help="for our own systems. The baselines take the CPU")
    add("--results", type=Path, default=RESULTS)
    add("--again", action="store_true", help="rerun stored results, after a change to the model")
    arguments = parser.parse_args(argv)
    if arguments.grid:
        for name in ("corpus", "k", "system", "seeds", "split", "set"):
            if getattr(arguments, name) != parser.get_default(name):
                parser.error(f"--grid fixes its runs, so leave out {name}")
        return arguments, [run for name in arguments.grid for run in GRIDS[name]]
    if not (arguments.corpus and arguments.k):
        parser.error("give --grid, or else --corpus and -k")
    if any(arguments.set) and arguments.split != "dev":
        parser.error("settings are tried with --split dev, never on a test set")
    trials = [json.dumps(one, sort_keys=True) if one else "" for one in arguments.set]
    cells = product(arguments.system, arguments.corpus, arguments.k, arguments.seeds)
    return arguments, [Run(*cell, arguments.split, one) for cell in cells for one in trials]


def measure(run: Run, arguments: argparse.Namespace) -> dict[str, Any]:
    corpus = load_corpus(arguments.folder, run.corpus)
    sample = corpus.sample(run.k, run.seed) if run.k else []
    sampled = {record.text for record in sample}
    rest = [record for record in corpus.pool if record.text not in sampled]
    unlabelled = [record.text for record in rest[:_UNLABELLED_TEXTS]]
    encoder = arguments.encoder or default_encoder(corpus.lang)
    words = corpus.label_words
    if not (sample or words):
        words = dict.fromkeys(sorted({one.label for r in corpus.pool for one in r.entities}), "")
    task = Task(sample, words, unlabelled, encoder, run.seed, corpus.lang, arguments.gpu_id)
    started = time.perf_counter()
    read = systems.train(run.system, task, json.loads(run.changes or "{}"), arguments.parser)
    seconds = round(time.perf_counter() - started)
    gold = (corpus.dev or rest) if run.split == "dev" else corpus.test
    if run.split != "test":
        gold = fixed_draw(gold)
    started = time.perf_counter()
    decode = read([record.text for record in gold])
    reading_seconds = round(time.perf_counter() - started, 1)
    found = decode(0)
    scores = score(gold, found)
    # MSRA's test draw has a roster that holds a fifth of its entities.
    densest = max(range(len(gold)), key=lambda index: len(gold[index].entities))
    others = score(gold[:densest] + gold[densest + 1 :], found[:densest] + found[densest + 1 :])
    result = {
        **{name: round(scores[name], 4) for name in ("precision", "recall", "f1")},
        "macro_f1": round(mean(one["f1"] for one in scores["labels"].values() if one["gold"]), 4),
        "f1_by_label": {label: round(one["f1"], 4) for label, one in scores["labels"].items()},
        "nested_f1": round(scores["nested"]["f1"], 4) if scores["nested"]["gold"] else None,
        "f1_without_densest_text": round(others["f1"], 4),
        "sample_texts": len(sample),
        "sample_characters": sum(len(record.text) for record in sample),
        "scored_texts": len(gold),
        "train_seconds": seconds,
        "predict_seconds": reading_seconds,
        "processor": _processor(-1 if run.system in systems.BASELINES else arguments.gpu_id),
        "threads": torch.get_num_threads(),
    }
    if isinstance(decode, Verified):
        result |= compare(gold, decode)
    if run.split == "dev":
        result["f1_by_offset"] = {n: round(score(gold, decode(n))["f1"], 4) for n in _OFFSETS}
    return result


def _processor(gpu_id: int) -> str:
    if gpu_id >= 0:
        return torch.cuda.get_device_name(gpu_id)
    return torch.cpu.get_capabilities().get("cpu_name", platform.machine())


def _commit() -> str:
    """The last commit that changed a system, marked if there are changes since."""

    def git(*arguments: str) -> str:
        command = ["git", *arguments, "--", "spacy_mpbcner", "configs", "benchmarks/baselines"]
        return subprocess.run(
            command, cwd=Path(__file__).parent.parent, capture_output=True, text=True
        ).stdout.strip()

    return git("log", "-1", "--format=%h") + ("-dirty" if git("status", "--porcelain") else "")


if __name__ == "__main__":
    main()
