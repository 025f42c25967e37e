"""Train on K-shot samples and score them. Each result is stored as it ends, so a rerun resumes."""

import argparse
import json
import platform
import random
import subprocess
import time
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import torch

from spacy_mpbcner import fit
from spacy_mpbcner.corpus.sampling import sample_k_shot
from spacy_mpbcner.workflow.prediction import evaluate_records

from .corpora import CORPORA, load_corpus
from .results import RESULTS, read_results

_MODEL = "components.mpbcner.model"
#: Each system's preset, and the model settings that it changes.
SYSTEMS: dict[str, tuple[str, dict[str, Any]]] = {
    "default": ("default", {}),
    "fast": ("fast", {}),
    "paper": ("paper", {}),
    "listener": ("listener", {}),
    "no-graph": ("default", {"graph": None}),
    "no-prompts": ("default", {"prompts": "none"}),
    "neither": ("default", {"graph": None, "prompts": "none"}),
    **{f"{kind}-prompts": ("default", {"prompts": kind}) for kind in ("slot", "hard", "soft")},
}
_MAX_TEST_TEXTS = 500


class Run(NamedTuple):
    system: str
    corpus: str
    k: int
    seed: int
    split: str


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="the corpora, laid out as docs/benchmarks.md shows")
    add("--system", nargs="+", choices=SYSTEMS, default=["default"])
    add("--corpus", nargs="+", choices=CORPORA, required=True)
    add("-k", nargs="+", type=int, required=True)
    add("--seeds", nargs="+", type=int, default=[0, 1, 2])
    add(
        "--split",
        choices=("test", "test500", "dev"),
        default="test500",
        help="test500 is a fixed 500 test texts. Choose settings on dev alone",
    )
    add("--encoder", help="instead of bert-base-chinese")
    add("--parser", help="the paper preset's parser, by package or folder")
    add("--results", type=Path, default=RESULTS)
    add("--again", action="store_true", help="rerun stored results, after a change to the model")
    arguments = parser.parse_args(argv)
    commit = _commit()
    for system, corpus, k, seed in product(
        arguments.system, arguments.corpus, arguments.k, arguments.seeds
    ):
        run = Run(system, corpus, k, seed, arguments.split)
        stored = read_results(arguments.results).get(run)
        if stored is None or (arguments.again and stored["commit"] != commit):
            result = run._asdict() | measure(run, arguments) | {"commit": commit}
            with arguments.results.open("a", encoding="utf-8") as file:
                print(json.dumps(result), file=file)
            print(*run, f"F1 {100 * result['f1']:.1f} in {result['train_seconds']} s", flush=True)


def measure(run: Run, arguments: argparse.Namespace) -> dict[str, Any]:
    corpus = load_corpus(arguments.folder, run.corpus)
    sample = sample_k_shot(corpus.pool, run.k, seed=run.seed)
    preset, settings = SYSTEMS[run.system]
    overrides = {f"{_MODEL}.{name}": value for name, value in settings.items()}
    if preset == "paper" and arguments.parser:
        overrides["paths.parser"] = arguments.parser
    started = time.perf_counter()
    nlp = fit(
        sample,
        corpus.label_words,
        preset=preset,
        encoder=arguments.encoder,
        seed=run.seed,
        overrides=overrides,
        progress=False,
    )
    seconds = round(time.perf_counter() - started)
    gold = corpus.dev if run.split == "dev" else corpus.test
    if run.split == "test500" and len(gold) > _MAX_TEST_TEXTS:
        gold = random.Random(0).sample(gold, _MAX_TEST_TEXTS)
    scores = evaluate_records(nlp, gold)
    return {
        **{name: round(scores[name], 4) for name in ("precision", "recall", "f1")},
        "nested_f1": round(scores["nested"]["f1"], 4) if scores["nested"]["gold"] else None,
        "sample_texts": len(sample),
        "sample_characters": sum(len(record.text) for record in sample),
        "scored_texts": len(gold),
        "train_seconds": seconds,
        "processor": torch.cpu.get_capabilities().get("cpu_name", platform.machine()),
        "threads": torch.get_num_threads(),
    }


def _commit() -> str:
    """The last commit that changed the product, marked if there are changes since."""

    def git(*arguments: str) -> str:
        command = ["git", *arguments, "--", "spacy_mpbcner", "configs"]
        return subprocess.run(
            command, cwd=Path(__file__).parent.parent, capture_output=True, text=True
        ).stdout.strip()

    return git("log", "-1", "--format=%h") + ("-dirty" if git("status", "--porcelain") else "")


if __name__ == "__main__":
    main()
