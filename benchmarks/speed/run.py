"""Time our pipelines and spaCy's on the same texts and threads, and store the figures."""

import multiprocessing
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .timing import find_spans, peak_bytes, prepare, time_pass

if TYPE_CHECKING:
    from spacy_mpbcner.core.entities import Record

_UNTRAINED = ("ner", "spancat", "bare")


def time_in_turns(
    contenders: Mapping[str, Path], gold: Sequence["Record"], document: str, repeats: int
) -> dict[str, dict[str, Any]]:
    """A shared machine's speed drifts, so no contender has all its passes at one time."""
    texts = [record.text for record in gold]
    inputs = {"sentences": texts, "document": [document]}
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        processes, timings = {}, {}
        for name, folder in contenders.items():
            process = ProcessPoolExecutor(1, spawn)
            processes[name] = stack.enter_context(process)
            timings[name] = process.submit(prepare, name, folder, texts).result()
            if name not in _UNTRAINED:
                timings[name]["f1"] = f1_of(
                    gold, process.submit(find_spans, folder, texts).result()
                )
        for _, kind, name in product(range(repeats), inputs, contenders):
            work = name, contenders[name], inputs[kind], timings[name]["batch_size"]
            speed = processes[name].submit(time_pass, *work).result()
            timings[name].setdefault(kind, []).append(round(speed, 1))
            print(f"{name}, {kind}: {speed:,.0f} characters a second", flush=True)
        for name in contenders.keys() - {"bare"}:
            files = (one for one in contenders[name].rglob("*") if one.is_file())
            timings[name]["disk_bytes"] = sum(one.stat().st_size for one in files)
            timings[name]["peak_bytes"] = processes[name].submit(peak_bytes).result()
    return timings


def f1_of(gold: Sequence["Record"], found: Sequence[Sequence[tuple[int, int, str]]]) -> float:
    from spacy_mpbcner.core.entities import Entity

    from ..task import score

    return score(gold, [[Entity(*span) for span in spans] for spans in found])["f1"]


def main(argv: list[str] | None = None) -> None:
    # Each timing process imports this module, and these would count towards its memory.
    from ..corpora import load_corpus
    from .contenders import CONTENDERS
    from .options import gather, make_parser, store
    from .tables import RESULTS, format_tables

    parser = make_parser(__doc__, CONTENDERS, RESULTS)
    parser.add_argument("--sentences", type=int, default=300)
    parser.add_argument("--document", type=int, default=10_000, help="its length in characters")
    arguments = parser.parse_args(argv)
    corpus = load_corpus(arguments.folder, "msra")
    gold = random.Random(0).sample(corpus.test, min(arguments.sentences, len(corpus.test)))
    document = "".join(record.text for record in corpus.test)[: arguments.document]
    timings = time_in_turns(gather(arguments, corpus), gold, document, arguments.repeats)
    run = store(arguments, sentences=len(gold), document_length=len(document), timings=timings)
    print(*format_tables(run).values(), sep="\n\n")


if __name__ == "__main__":
    main()
