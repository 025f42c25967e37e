"""The tables that set the two papers' figures beside ours."""

from statistics import mean

from .grid import GRIDS, PAPER_ABLATIONS, PAPERS_F1, cells_of
from .markdown import format_markdown
from .results import Result
from .tables import (
    CORPUS_NAMES,
    Results,
    Rows,
    changes_from,
    f1_of,
    mean_of,
    select,
    spread,
)


def format_tables(results: Results) -> dict[str, str]:
    rows = {
        "papers": _papers(results),
        "paper-ablations": _ablations(results),
        "verifier": _verifier(results),
    }
    return {name: format_markdown(table) for name, table in rows.items()}


def _papers(results: Results) -> Rows:
    yield ["method", "corpus", "training data", "ours", "the paper's"]
    for system, corpus, k in dict.fromkeys(run[:3] for run in GRIDS["papers"]):
        cell = select(results, "papers", system, corpus, k)
        method = f"{'MPBCNER' if system == 'paper' else 'prototypes'}, `{system}`"
        theirs = str(PAPERS_F1[corpus, k][0]) if system == "paper" else ""
        yield [method, *_data(corpus, k, cell), f1_of(cell), theirs]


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
    yield ["corpus", "training data", "verifier's gain", "false hits", "a perfect one's gain"]
    for corpus, k in cells_of("verifier"):
        cell = select(results, "verifier", "verified", corpus, k)
        alone = [{"f1": result["unverified_f1"]} for result in cell]
        perfect = [{"f1": result["ceiling"]["all"]} for result in cell]
        gain, ceiling = (spread(changes_from(one, alone), "+") for one in (cell, perfect))
        counts = [result["false_hits"] for result in cell]
        false_hits = ""
        if cell and all(before and after is not None for before, after in counts):
            false_hits = f"{mean(after / before - 1 for before, after in counts):+.0%}"
        yield [*_data(corpus, k, cell), gain, false_hits, ceiling]


def _data(corpus: str, k: int, cell: list[Result]) -> list[str]:
    sentences = f"{mean_of(cell, 'sample_texts')} sentences" if cell else f"{k}%"
    return [CORPUS_NAMES[corpus], sentences if corpus == "genia" else f"K={k}"]
