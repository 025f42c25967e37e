"""Simulate the labelling loop on skewed pools: `suggest`'s picks against random ones."""

import argparse
import json
import random
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from statistics import mean
from typing import Any

from spacy_mpbcner import fit
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.core.outcomes import Outcome, score_outcomes
from spacy_mpbcner.corpus.picking.pool import LONGEST_WHOLE_TEXT
from spacy_mpbcner.corpus.sampling import count_mentions
from spacy_mpbcner.model.network.pointer.kept_states import keeping_states
from spacy_mpbcner.workflow.predict.prediction import with_predictions
from spacy_mpbcner.workflow.suggest.suggesting import pick_doubtful

from .corpora import load_corpus
from .markdown import format_markdown
from .systems import COLD
from .tables import CORPUS_NAMES, spread

RESULTS = Path(__file__).with_name("labelling.jsonl")
CORPORA, SEEDS = ("chinese_nested", "msra"), (0, 1, 2)
# One in `_THINNING` of the texts with this label stays. ChiNesE is skewed as it is.
_MADE_RARE, _THINNING = {"msra": "ORG"}, 5
_SOURCE, _POOL, _SCORED_TEXTS = 1000, 700, 300
# The characters read after each round. Both ways share the first, which is random.
_SUGGESTED, _RANDOM = (1500, 3000, 4500, 6000), (6000, 10000)
# More texts than a round has room for.
_OFFERED = 150


class Simulation:
    def __init__(self, arguments: argparse.Namespace, name: str, seed: int) -> None:
        self.encoder, self.seed, self.rare = arguments.encoder, seed, _MADE_RARE.get(name)
        corpus = load_corpus(arguments.folder, name)
        held = corpus.dev + corpus.pool
        dev = held[:_SCORED_TEXTS]
        test = random.Random(0).sample(corpus.test, min(_SCORED_TEXTS, len(corpus.test)))
        # Long texts are left out. `suggest` would cut them, and one of MSRA's is a roster of names.
        self.gold = list(filter(_is_whole, test if arguments.split == "test" else dev))
        whole = [one for one in held[max(_SCORED_TEXTS, len(corpus.dev)) :] if _is_whole(one)]
        thinning = random.Random(0)
        kept = [one for one in whole if self._is_usual(one) or not thinning.randrange(_THINNING)]
        source = list({one.text: one for one in kept}.values())[:_SOURCE]
        self.pool = random.Random(seed).sample(source, min(_POOL, len(source)))
        self.labels = sorted(count_mentions(source))

    def run(self) -> Iterator[dict[str, Any]]:
        sample = _within(self.pool, _SUGGESTED[0])
        nlp = self.train(sample)
        yield self.score("first round", sample, nlp)
        for characters in _SUGGESTED[1:]:
            rest = {one.text: one for one in self.pool if one not in sample}
            picks = pick_doubtful(nlp, map(Record, rest), _OFFERED, sample)
            sample = _within(sample + [rest[one.text] for one in picks], characters)
            nlp = self.train(sample)
            yield self.score("suggested", sample, nlp)
        for characters in _RANDOM:
            sample = _within(self.pool, characters)
            yield self.score("random", sample, self.train(sample))

    def train(self, sample: list[Record]) -> Any:
        options = {"preset": "fast", "encoder": self.encoder, "seed": self.seed, "progress": False}
        return fit(sample, self.labels, overrides=COLD, **options)

    def score(self, picks: str, sample: list[Record], nlp: Any) -> dict[str, Any]:
        """Repeating the usual texts gives the pool's skew, and loses no rare mention."""
        outcomes = [Outcome(*pair) for pair in with_predictions(nlp, self.gold)]
        if self.rare:
            outcomes += [one for one in outcomes if self._is_usual(one.gold)] * (_THINNING - 1)
        scores = score_outcomes(outcomes, 0.5).to_dict()
        by_label = {label: one["f1"] for label, one in scores["labels"].items() if one["gold"]}
        return {
            "picks": picks,
            "texts": len(sample),
            "characters": sum(len(record.text) for record in sample),
            "mentions": dict(sorted(count_mentions(sample).items())),
            "f1": round(scores["f1"], 4),
            "labels": {label: round(f1, 4) for label, f1 in by_label.items()},
        }

    def _is_usual(self, record: Record) -> bool:
        return all(entity.label != self.rare for entity in record.entities)


def _is_whole(record: Record) -> bool:
    return len(record.text) <= LONGEST_WHOLE_TEXT


def _within(records: list[Record], characters: int) -> list[Record]:
    totals = accumulate(len(record.text) for record in records)
    return [record for record, total in zip(records, totals, strict=True) if total <= characters]


def read_results(path: Path = RESULTS) -> list[dict[str, Any]]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return [json.loads(line) for line in lines]


def format_table(results: list[dict[str, Any]]) -> str:
    rows = [["corpus", "seeds", "picks", "characters", "mentions", "macro F1", "micro F1"]]
    for name in CORPORA:
        runs = [one["scores"] for one in results if (one["corpus"], one["split"]) == (name, "test")]
        # The last round of picks, and the random texts that follow it.
        for cell in list(zip(*runs, strict=True))[len(_SUGGESTED) - 1 :]:
            rows.append(
                [
                    *(CORPUS_NAMES[name], str(len(runs)), cell[0]["picks"]),
                    f"{mean(one['characters'] for one in cell):,.0f}",
                    f"{mean(sum(one['mentions'].values()) for one in cell):,.0f}",
                    spread([100 * mean(one["labels"].values()) for one in cell]),
                    spread([100 * one["f1"] for one in cell]),
                ]
            )
    return format_markdown(rows)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="the corpora, laid out as docs/accuracy.md shows")
    add("--corpus", nargs="+", choices=CORPORA, default=CORPORA)
    add("--seeds", nargs="+", type=int, default=SEEDS)
    add("--split", choices=("test", "dev"), default="test", help="try changes on dev alone")
    add("--encoder")
    add("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    with keeping_states():
        for name, seed in product(arguments.corpus, arguments.seeds):
            run = {"corpus": name, "seed": seed, "split": arguments.split}
            if not any(run.items() <= one.items() for one in read_results(arguments.results)):
                line = json.dumps(run | {"scores": list(Simulation(arguments, name, seed).run())})
                with arguments.results.open("a", encoding="utf-8") as file:
                    print(line, file=file)
                print(line, flush=True)


if __name__ == "__main__":
    main()
