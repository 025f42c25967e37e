"""Score the columns' names alone on award notices, with and without each window's lead."""

import argparse
import warnings
from dataclasses import replace
from pathlib import Path

from spacy.language import Language

from spacy_mpbcner import MpbcnerWarning, fit
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.register.rows.scoring import plain
from spacy_mpbcner.workflow.files.loading import find_component
from spacy_mpbcner.workflow.predict.prediction import predict_records

from .markdown import format_markdown
from .row_sets import read_award_rows

_SPLITS = {"dev": slice(0, 40), "test": slice(40, None)}
Answer = tuple[str, str, str | float]


def read_answers(folder: Path) -> set[Answer]:
    return {
        (file, column, round(float(one.text), 2) if column == "中标金额" else plain(one.text))
        for file, rows in read_award_rows(folder)[1].items()
        for row in rows
        for column, one in row.items()
    }


def find_answers(nlp: Language, records: list[Record]) -> set[Answer]:
    """Each document's distinct texts and values, under their labels."""
    found: set[Answer] = set()
    for record in predict_records(nlp, records):
        for entity in record.entities:
            answer: str | float = plain(record.text[entity.start : entity.end])
            value = record.details[entity.key].get("value")
            if entity.label == "中标金额" and isinstance(value, int | float):
                answer = round(value, 2)
            found.add((record.extra["file"], entity.label, answer))
    return found


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with rows.csv and documents/")
    parser.add_argument("--split", choices=_SPLITS, default="dev")
    parser.add_argument("--start", default="bundled")
    arguments = parser.parse_args(argv)
    warnings.simplefilter("ignore", MpbcnerWarning)
    answers = read_answers(arguments.folder)
    names = sorted({name for name, _, _ in answers})[_SPLITS[arguments.split]]
    right = {one for one in answers if one[0] in names}
    records = [r for r in read_corpus(arguments.folder / "documents") if r.extra["file"] in names]
    labels = sorted({column for _, column, _ in answers})
    start = {"components.mpbcner.model.start": arguments.start}
    nlp = fit(None, {label: label for label in labels}, overrides=start, progress=False)
    holder, rows = find_component(nlp).holder, [["leads", "precision", "recall", "F1"]]
    weights = holder.network.state_dict()
    for reads_leads in (False, True):
        holder.build(replace(holder.blueprint, reads_leads=reads_leads)).load_state_dict(weights)
        found = find_answers(nlp, records)
        hits = len(found & right)
        scores = hits / len(found), hits / len(right), 2 * hits / (len(found) + len(right))
        rows.append(["yes" if reads_leads else "no", *(f"{100 * one:.1f}" for one in scores)])
    print(format_markdown(rows))


if __name__ == "__main__":
    main()
