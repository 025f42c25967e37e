"""The tables that set the two papers' figures beside ours."""

from statistics import mean

from .grid import GENIA_F1, GRIDS, PAPER_ABLATIONS, PAPERS_F1, cells_of
from .markdown import format_markdown
from .results import Result
from .tables import (
    CORPUS_NAMES,
    Results,
    Rows,
    changes_from,
    f1_of,
    mean_of,
    percentages,
    select,
    spread,
)
from .verifying import MISTAKES


def format_tables(results: Results) -> dict[str, str]:
    rows = {
        "papers": _papers(results),
        "paper-ablations": _ablations(results),
        "verifier": _verifier(results),
        "ceiling": _ceiling(results),
    }
    return {name: format_markdown(table) for name, table in rows.items()}


def _papers(results: Results) -> Rows:
    yield ["method", "corpus", "training data", "ours", "the paper's"]
    for system, corpus, k in dict.fromkeys(run[:3] for run in GRIDS["papers"]):
        cell = select(results, "papers", system, corpus, k)
        method = f"{'MPBCNER' if system == 'paper' else 'prototypes'}, `{system}`"
        theirs = str(PAPERS_F1[corpus, k][0]) if system == "paper" else ""
        yield [method, *_data(corpus, k, cell), f1_of(cell), theirs]
    yield ["prototypes", "GENIA", "about 15,000 sentences", "not run", str(GENIA_F1)]


def _ablations(results: Results) -> Rows:
    cells = cells_of("paper-ablations")
    yield ["model", *(head for _, k in cells for head in (f"K={k}", "change", "the paper's"))]
    for system, (description, theirs) in PAPER_ABLATIONS.items():
        row = [description]
        for index, one in enumerate(cells):
            cell, base = (select(results, "paper-ablations", n, *one) for n in (system, "paper"))
            ours = spread(changes_from(cell, base), "+")
            row += [f1_of(cell), *([ours, f"{theirs[index]:+}"] if theirs else ["", ""])]
        yield row


def _verifier(results: Results) -> Rows:
    yield ["corpus", "training data", "pointer alone", "verifier's gain", "false hits"]
    for names, cell in _verified(results):
        alone = [{"f1": result["unverified_f1"]} for result in cell]
        counts = [result["false_hits"] for result in cell]
        false_hits = ""
        if cell and all(before and after is not None for before, after in counts):
            false_hits = f"{mean(after / before - 1 for before, after in counts):+.0%}"
        yield [*names, f1_of(alone), spread(changes_from(cell, alone), "+"), false_hits]


def _ceiling(results: Results) -> Rows:
    kinds = (*MISTAKES, "all")
    yield ["corpus", "training data", *kinds]
    for names, cell in _verified(results):
        if cell:
            alone = mean(percentages(cell, "unverified_f1"))
            best = [result["ceiling"] for result in cell]
            yield [*names, *(f"{mean(percentages(best, kind)) - alone:+.1f}" for kind in kinds)]


def _verified(results: Results) -> list[tuple[list[str], list[Result]]]:
    cells = {one: select(results, "verifier", "verified", *one) for one in cells_of("verifier")}
    return [(_data(*one, cell), cell) for one, cell in cells.items()]


def _data(corpus: str, k: int, cell: list[Result]) -> list[str]:
    sentences = f"{mean_of(cell, 'sample_texts')} sentences" if cell else f"{k}%"
    return [CORPUS_NAMES[corpus], sentences if corpus == "genia" else f"K={k}"]
