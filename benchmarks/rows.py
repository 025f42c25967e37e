"""How well a user's table is filled in, from the columns' names alone and from K documents."""

import argparse
import hashlib
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy_mpbcner.core.entities import Entity
from spacy_mpbcner.register.marking.rule_set import RuleSet
from spacy_mpbcner.register.rows.judging import judge
from spacy_mpbcner.register.rows.learning import Taught, learn_rows
from spacy_mpbcner.register.rows.scoring import RowScores
from spacy_mpbcner.register.rows.user_table import UserTable
from spacy_mpbcner.register.values.figures import Figures
from spacy_mpbcner.workflow.train.from_table import make_proposer, propose

from .markdown import format_markdown
from .row_sets import NAMES, Answered, read_set

RESULTS = Path(__file__).with_name("rows.json")
_KS = (0, 5, 20)
_TITLES = {"awards": "award notices", "pledges": "share pledges", "sales": "sales of shares"}


def with_spans(table: UserTable, answered: list[Answered], kept: Path) -> list[Taught]:
    """The model reads only the documents whose spans are not in `kept` yet."""

    def key(text: str) -> str:
        return hashlib.sha256(text.encode()).hexdigest()

    spans = dict(map(json.loads, kept.read_bytes().splitlines())) if kept.exists() else {}
    if new := [one for one in answered if key(one[0].text) not in spans]:
        with kept.open("a", encoding="utf-8") as file:
            for record, entities, _ in propose(make_proposer(table), new, progress=True):
                spans[key(record.text)] = entities
                print(json.dumps([key(record.text), entities]), file=file)
    return [
        Taught(record, [Entity(*one) for one in spans[key(record.text)]], rows)
        for record, rows in answered
    ]


def measure(table: UserTable, taught: list[Taught], scored: list[Taught]) -> dict[str, Any]:
    started = time.process_time()
    filler, lessons = learn_rows(table, taught)
    learned, scores = time.process_time(), RowScores()
    for record, entities, rows in scored:
        offers = filler.offers(Figures(record.text, record.blocks), entities, RuleSet())
        scores.add(judge(filler, offers).rows, rows, record.text)
    return {
        "cells": scores.cell_f1(),
        "rows": scores.row_f1(),
        "flagged": scores.flagged_share(),
        "unflagged": scores.unflagged.total(),
        "unflagged_right": scores.unflagged_right.total(),
        "expected": lessons.expected and lessons.expected.cell_f1(),
        "columns": {one.name: scores.cell_f1(one.name) for one in table.columns},
        "seconds_to_learn": learned - started,
        "characters_a_second": sum(len(one.record.text) for one in scored)
        / (time.process_time() - learned),
    }


def format_tables(results: dict[str, Any]) -> dict[str, str]:
    return {"rows": format_markdown(_cells(results)), "row-flags": format_markdown(_flags(results))}


def _cells(results: dict[str, Any]) -> Iterator[list[str]]:
    yield ["documents", "names alone", "K=5", "K=20", "whole rows, K=20", "foretold for K=20"]
    for name, own in results.items():
        figures = [*(own[str(k)]["cells"] for k in _KS), own["20"]["rows"], own["20"]["expected"]]
        yield [_TITLES[name], *(f"{100 * one:.0f}" for one in figures)]


def _flags(results: dict[str, Any]) -> Iterator[list[str]]:
    yield ["documents", "cells flagged", "of the others, right"]
    for name, own in results.items():
        right, unflagged = own["20"]["unflagged_right"], own["20"]["unflagged"]
        yield [_TITLES[name], f"{own['20']['flagged']:.0%}", f"{right} of {unflagged}"]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="holds awards/ and chfinann/, as docs/rows-method.md says")
    add("--split", choices=("test", "dev"), default="test", help="only the test's are stored")
    add("--spans", type=Path, default=Path("models/rows"), help="delete it if the model changes")
    add("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    arguments.spans.mkdir(parents=True, exist_ok=True)
    results = {}
    for name in NAMES:
        own, kept = read_set(arguments.folder, name), arguments.spans / f"{name}.jsonl"
        table, count = UserTable(own.columns), len(own.teaching)
        read = with_spans(table, own.teaching + getattr(own, arguments.split), kept)
        results[name] = {str(k): measure(table, read[:k], read[count:]) for k in _KS}
    if arguments.split == "test":
        arguments.results.write_text(
            json.dumps(results, ensure_ascii=False, indent=1) + "\n", "utf-8"
        )
    print(*format_tables(results).values(), sep="\n\n")


if __name__ == "__main__":
    main()
