"""Score a pipeline's spans with and without the repeats of those that it is sure of."""

import argparse
import json
import random
import statistics
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from spacy_mpbcner import fit
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.scoring import Scores
from spacy_mpbcner.corpus.sampling import sample_k_shot
from spacy_mpbcner.model.network.pointer.kept_states import keeping_states
from spacy_mpbcner.register.marking.steps import find_mentions
from spacy_mpbcner.register.values.figures import Figures
from spacy_mpbcner.workflow.predict.prediction import with_predictions

from .corpora import policy_documents, read_in_order
from .markdown import format_markdown
from .systems import COLD

RESULTS = Path(__file__).with_name("repeats.json")
CONFIDENCES = (0.5, 0.7, 0.8, 0.9, 0.95)
_K = 10
_SEEDS = 3
_POLICY_DEV_DOCUMENTS = 15
# MSRA keeps its articles' order, but does not mark where one ends.
_MSRA_STRETCHES, _MSRA_SENTENCES = 10, 25

Documents = list[list[Record]]


def split(folder: Path, corpus: str) -> tuple[list[Record], dict[str, Documents]]:
    """The pool to sample from, and the documents to score."""
    if corpus == "policy":
        rest, test = policy_documents(folder)
        dev, rest = rest[:_POLICY_DEV_DOCUMENTS], rest[_POLICY_DEV_DOCUMENTS:]
    else:
        rest, test = map(_stretches, read_in_order(folder, corpus))
        dev, rest, test = rest[:_MSRA_STRETCHES], rest[_MSRA_STRETCHES:], test[:_MSRA_STRETCHES]
    held_out = {record.text for record in chain(*dev, *test)}
    return [one for one in chain(*rest) if one.text not in held_out], {"dev": dev, "test": test}


def _stretches(records: list[Record]) -> Documents:
    starts = range(0, len(records), _MSRA_SENTENCES)
    return [
        records[at : at + _MSRA_SENTENCES] for at in random.Random(0).sample(starts, len(starts))
    ]


def join(sentences: Sequence[Record]) -> Record:
    starts = accumulate((len(one.text) + 2 for one in sentences), initial=0)
    entities = [
        entity._replace(start=start + entity.start, end=start + entity.end)
        for start, one in zip(starts, sentences, strict=False)
        for entity in one.entities
    ]
    return Record("\n\n".join(one.text for one in sentences), entities)


def compare(
    gold: Sequence[Record], found: Sequence[Sequence[Entity]], *, nested: bool
) -> Iterator[tuple[str, dict[str, float]]]:
    for setting in ("model", "short names", *CONFIDENCES):
        scores, confidence = Scores(), setting if isinstance(setting, float) else None
        for record, own in zip(gold, found, strict=True):
            mentions = find_mentions(
                Figures(record.text), own, confidence=confidence, nested=nested
            )
            scores.add(record.entities, own if setting == "model" else [m.entity for m in mentions])
        yield str(setting), scores.overall.to_dict()


def measure(folder: Path, corpus: str, kept: Path) -> dict[str, Any]:
    pool, splits = split(folder, corpus)
    gold = {name: [*map(join, documents)] for name, documents in splits.items()}
    results: dict[str, Any] = {}
    for seed in range(_SEEDS):
        if not (path := kept / f"{corpus}-{seed}.json").exists():
            sample = sample_k_shot(pool, _K, seed=seed)
            nlp = fit(sample, preset="fast", overrides=COLD, progress=False)
            found = {n: [own for _, own in with_predictions(nlp, one)] for n, one in gold.items()}
            path.write_text(json.dumps({"nested": nlp.get_pipe("mpbcner").nests, **found}))
        stored = json.loads(path.read_bytes())
        for name, records in gold.items():
            entities = [[Entity(*one) for one in own] for own in stored[name]]
            row = results.setdefault(f"{corpus}, {name}", {})
            for setting, scores in compare(records, entities, nested=stored["nested"]):
                row["entities"] = scores["gold"]
                row.setdefault(setting, []).append(round(100 * scores["f1"], 2))
    return results


def format_table(results: dict[str, Any]) -> str:
    """The other confidences are stored, and chose the default on the development rows."""
    rows = [["texts", "entities", "without", "with repeats"]]
    for name, own in results.items():
        means = (statistics.mean(own[key]) for key in ("model", "0.7"))
        rows.append([name, str(own["entities"]), *(f"{mean:.1f}" for mean in means)])
    return format_markdown(rows)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="the corpora, laid out as docs/accuracy.md shows")
    add("--predictions", type=Path, default=Path("models/repeats"), help="they are made only once")
    add("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    arguments.predictions.mkdir(parents=True, exist_ok=True)
    results = {}
    with keeping_states():
        for corpus in ("policy", "msra"):
            results |= measure(arguments.folder, corpus, arguments.predictions)
    arguments.results.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    print(format_table(results))


if __name__ == "__main__":
    main()
