"""Distil a 50-shot `default`, and score it beside its teacher and a CNN on the same lessons."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import spacy

from spacy_mpbcner.core.languages import CHINESE_ENCODER

from .corpora import CORPORA, fixed_draw, load_corpus
from .markdown import format_markdown
from .speed.contenders import DISTILLING, build, speed_task
from .speed.run import f1_of
from .speed.timing import find_spans
from .tables import CORPUS_NAMES

RESULTS = Path(__file__).with_name("distilling.json")
_SYSTEMS = {"default": "teacher", "student": "student", "cnn": "CNN `spancat`"}


def format_table(results: dict[str, Any]) -> str:
    rows = [["corpus", "characters", *_SYSTEMS.values(), "agreement", "time"]]
    for corpus, own in results.items():
        names = (*_SYSTEMS, "agreement")
        scores = (f"{100 * own[name]:.1f}" if name in own else "" for name in names)
        minutes = f"{own['seconds'] / 60:.0f} min"
        rows.append([CORPUS_NAMES[corpus], f"{own['characters']:,}", *scores, minutes])
    return format_markdown(rows)


def main(argv: list[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="the corpora, laid out as docs/accuracy.md shows")
    add("--corpus", choices=CORPORA, default="msra")
    add("--models", type=Path, required=True, help="where this corpus's pipelines are kept")
    add("--no-cnn", action="store_true", help="it takes as long as the student")
    add("--encoder", default=CHINESE_ENCODER)
    add("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    corpus = load_corpus(arguments.folder, arguments.corpus)
    task, gold = speed_task(corpus, arguments.encoder), fixed_draw(corpus.test)
    result = {}
    for name in (one for one in _SYSTEMS if one != "cnn" or not arguments.no_cnn):
        folder = build(name, task, arguments.models)
        result[name] = round(f1_of(gold, find_spans(folder, [one.text for one in gold])), 4)
        print(f"{name}: F1 {100 * result[name]:.1f}", flush=True)
    result |= spacy.util.load_meta(arguments.models / "student" / "meta.json")[DISTILLING]
    results = json.loads(arguments.results.read_bytes()) if arguments.results.exists() else {}
    results[arguments.corpus] = result
    arguments.results.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    print(format_table(results))


if __name__ == "__main__":
    main()
