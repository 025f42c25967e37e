"""Score one pipeline on the same names in prose and in lists, and on wrapped sentences."""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_mpbcner.core.entities import Entity, Record, inner_entities
from spacy_mpbcner.core.scoring import Scores
from spacy_mpbcner.workflow.files.loading import load_pipeline
from spacy_mpbcner.workflow.predict.prediction import with_predictions

from .corpora import CORPORA, load_corpus
from .markdown import format_markdown

RESULTS = Path(__file__).with_name("layout.json")
#: What stands before a list, between its names, and after it.
LISTS = {
    "in prose: 其中包括A、B、C等。": ("其中包括", "、", "等。"),
    "in that prose, between spaces": ("其中包括", " ", "等。"),
    "one on each line, after 名单如下：": ("名单如下：\n", "\n", "。"),
    "one on each line": ("", "\n", ""),
    "between tabs": ("", "\t", ""),
    "between blank lines": ("", "\n\n", ""),
    "between full-width spaces": ("", "\u3000", ""),
    "between slashes": ("", "/", ""),
    "between ；": ("", "；", ""),
}
_NAMES_OF_A_LABEL, _NAMES_IN_A_LIST = 96, 6
_SENTENCES, _WIDTHS = 150, (28, 12)


def draw_lists(records: Sequence[Record]) -> Iterator[tuple[str, list[str]]]:
    """Each list's label and names. A lone character, such as 美, is no name on its own."""
    by_label: dict[str, set[str]] = {}
    for record in records:
        for entity in set(record.entities) - inner_entities(record.entities):
            by_label.setdefault(entity.label, set()).add(record.text[entity.start : entity.end])
    for label, own in sorted(by_label.items()):
        names = sorted(name for name in own if len(name) > 1)
        names = random.Random(0).sample(names, min(_NAMES_OF_A_LABEL, len(names)))
        for first in range(0, len(names), _NAMES_IN_A_LIST):
            yield label, names[first : first + _NAMES_IN_A_LIST]


def lay_out(label: str, names: Sequence[str], before: str, between: str, after: str) -> Record:
    entities, start = [], len(before)
    for name in names:
        entities.append(Entity(start, start + len(name), label))
        start += len(name) + len(between)
    return Record(before + between.join(names) + after, entities)


def wrap(record: Record, width: int) -> Record:
    lines = [record.text[start : start + width] for start in range(0, len(record.text), width)]
    entities = [
        Entity(one.start + one.start // width, one.end + (one.end - 1) // width, one.label)
        for one in record.entities
    ]
    return Record("\n".join(lines), entities)


def measure(nlp: Language, records: Sequence[Record]) -> dict[str, dict[str, float]]:
    def score(gold: Sequence[Record], *, outermost: bool) -> dict[str, float]:
        scores = Scores()
        for record, found in with_predictions(nlp, gold):
            unmarked = inner_entities(found) if outermost else set()
            scores.add(record.entities, [one for one in found if one not in unmarked])
        return {name: round(value, 4) for name, value in scores.overall.to_dict().items()}

    lists = list(draw_lists(records))
    sentences = random.Random(0).sample(records, min(_SENTENCES, len(records)))
    results = {
        f"names {name}": score([lay_out(*one, *parts) for one in lists], outermost=True)
        for name, parts in LISTS.items()
    }
    results["sentences as they are"] = score(sentences, outermost=False)
    for width in _WIDTHS:
        wrapped = [wrap(record, width) for record in sentences]
        results[f"sentences wrapped at {width} characters"] = score(wrapped, outermost=False)
    return results


def format_table(results: dict[str, Any]) -> str:
    rows = [["text", "F1"], *([name, f"{100 * own['f1']:.1f}"] for name, own in results.items())]
    return format_markdown(rows)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="the corpora, laid out as docs/accuracy.md shows")
    add("pipeline", type=Path, help="one that was trained on the corpus")
    add("--corpus", choices=CORPORA, default="msra")
    add("--split", choices=("test", "dev"), default="test", help="try changes on dev alone")
    add("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    if arguments.results == RESULTS and (arguments.corpus, arguments.split) != ("msra", "test"):
        parser.error("the manual's table is for MSRA's test set, so name another file in --results")
    records = getattr(load_corpus(arguments.folder, arguments.corpus), arguments.split)
    if not records:
        parser.error(f"{arguments.corpus} has no {arguments.split} set")
    results = measure(load_pipeline(arguments.pipeline), records)
    stored = json.dumps(results, indent=1, ensure_ascii=False)
    arguments.results.write_text(stored + "\n", encoding="utf-8")
    print(format_table(results))


if __name__ == "__main__":
    main()
