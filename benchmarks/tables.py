"""The docs' tables, printed from the stored results."""

from collections.abc import Iterator, Mapping
from statistics import mean, stdev

from .grid import ABLATIONS, GRIDS, HEADLINE_CELLS, PAPERS_F1, VERIFIER_ABLATIONS, cells_of
from .markdown import format_markdown
from .results import Result, Run
from .systems import BASELINES

Results = Mapping[Run, Result]
Rows = Iterator[list[str]]

CORPUS_NAMES = {
    "msra": "MSRA",
    "weibo": "Weibo",
    "weibo8": "Weibo, eight labels",
    "chinese_nested": "ChiNesE",
    "cmeee": "CMeEE",
    "policy": "policy",
    "genia": "GENIA",
}
_NOT_RUN = "not run"
_COMPARED = ("default", "cold", *BASELINES)
_TIMED = [
    *(("default", "msra", k) for k in (10, 50, 100, 500)),
    *(("default", "weibo", k) for k in (10, 50)),
    *(("fast", "msra", k) for k in (10, 50)),
]


def format_tables(results: Results) -> dict[str, str]:
    rows = {
        "headline": _headline(results),
        "default": _default(results),
        "no-examples": _no_examples(results),
        "unbalanced": _unbalanced(results),
        "baselines": _baselines(results),
        "roster": _without_roster(results),
        "ablations": _ablations(results, "ablations", ABLATIONS),
        **{grid: _against_first(results, grid) for grid in ("presets", "self-training", "int8")},
        "verifier-ablations": _ablations(results, "verifier-ablations", VERIFIER_ABLATIONS),
        "training": _training(results),
    }
    return {name: format_markdown(table) for name, table in rows.items()}


def select(results: Results, grid: str, system: str, corpus: str, k: int) -> list[Result]:
    """One cell's results. It has none until all its samples are in, so a mean is never partial."""
    runs = [run for run in GRIDS[grid] if run[:3] == (system, corpus, k)]
    return [results[run] for run in runs] if all(run in results for run in runs) else []


def percentages(cell: list[Result], name: str = "f1") -> list[float]:
    return [100 * result[name] for result in cell if result.get(name) is not None]


def _headline(results: Results) -> Rows:
    yield ["corpus", "K", "`default`", "`fast`", "cold `default`", "tuned `spancat`", "paper"]
    order = list(CORPUS_NAMES)
    for corpus, k in sorted(
        cells_of("no-examples") + HEADLINE_CELLS, key=lambda c: order.index(c[0])
    ):
        cells = [
            select(results, "default" if k else "no-examples", "default", corpus, k),
            select(results, "presets", "fast", corpus, k),
            select(results, "cold", "cold", corpus, k),
            select(results, "baselines", "spancat", corpus, k),
        ]
        figures = (f"{mean(percentages(cell)):.1f}" if cell else "" for cell in cells)
        yield [CORPUS_NAMES[corpus], str(k), *figures, _papers(corpus, k)[0]]


def _default(results: Results) -> Rows:
    yield ["corpus", "K", "`default`", "cold", "paper, BERT", "paper, ERNIE", "texts", "characters"]
    for corpus, k in cells_of("cold"):
        warm, cold = (select(results, name, name, corpus, k) for name in ("default", "cold"))
        yield [
            *(CORPUS_NAMES[corpus], str(k), f1_of(warm), f1_of(cold), *_papers(corpus, k)),
            *(mean_of(cold, "sample_texts"), mean_of(cold, "sample_characters")),
        ]


def _no_examples(results: Results) -> Rows:
    yield ["corpus", "F1", "precision", "recall", "macro F1"]
    for corpus, k in cells_of("no-examples"):
        cell = select(results, "no-examples", "default", corpus, k)
        others = (spread(percentages(cell, name)) for name in ("precision", "recall", "macro_f1"))
        yield [CORPUS_NAMES[corpus], f1_of(cell), *others]


def _unbalanced(results: Results) -> Rows:
    labels = ("ORG", "PER", "LOC")
    yield ["model", "F1", "macro F1", *labels]
    for run in GRIDS["unbalanced"]:
        if cell := select(results, "unbalanced", *run[:3]):
            by_label = [result["f1_by_label"] for result in cell]
            figures = [percentages(cell, "macro_f1"), *(percentages(by_label, n) for n in labels)]
            yield [_title(run.system), f1_of(cell), *map(spread, figures)]


def _baselines(results: Results) -> Rows:
    yield ["corpus", "K", *map(_title, _COMPARED), "lead"]
    for corpus, k in cells_of("baselines"):
        cells = [select(results, "baselines", system, corpus, k) for system in _COMPARED]
        lead = ""
        if all(cells):
            ours, _, *theirs = (mean(percentages(cell)) for cell in cells)
            lead = f"{ours - max(theirs):+.1f}"
        yield [CORPUS_NAMES[corpus], str(k), *map(f1_of, cells), lead]


def _without_roster(results: Results) -> Rows:
    yield ["corpus", "K", *map(_title, _COMPARED)]
    for k in (k for corpus, k in cells_of("baselines") if corpus == "msra"):
        cells = [select(results, "baselines", system, "msra", k) for system in _COMPARED]
        figures = (spread(percentages(cell, "f1_without_densest_text")) for cell in cells)
        yield ["MSRA, without it", str(k), *figures]


def _ablations(results: Results, grid: str, descriptions: dict[str, str]) -> Rows:
    """The first system is the one that the others are changes to."""
    first, cells = next(iter(descriptions)), cells_of(grid)
    yield ["model", *(head for corpus, _ in cells for head in (CORPUS_NAMES[corpus], "change"))]
    for system, description in descriptions.items():
        row = [description]
        for corpus, k in cells:
            cell, base = (select(results, grid, name, corpus, k) for name in (system, first))
            row += [f1_of(cell), "" if system == first else spread(changes_from(cell, base), "+")]
        yield row


def _against_first(results: Results, grid: str) -> Rows:
    first, system, *others = dict.fromkeys(run.system for run in GRIDS[grid])
    yield ["corpus", "K", _title(system), f"change from {_title(first)}", *map(_title, others)]
    for corpus, k in cells_of(grid):
        base, cell, *rest = (select(results, grid, n, corpus, k) for n in (first, system, *others))
        changes = spread(changes_from(cell, base), "+")
        yield [CORPUS_NAMES[corpus], str(k), f1_of(cell), changes, *map(f1_of, rest)]


def _training(results: Results) -> Rows:
    """Times compare only on one machine, so a run from another than the first's is left out."""
    runs = (Run(*cell, 0, "test500") for cell in _TIMED)
    timed = [(run, results[run]) for run in runs if run in results]
    machines = ["{processor}, threads: {threads}".format_map(own) for _, own in timed]
    yield ["preset", "corpus", "K", "characters", " on ".join(["time", *machines[:1]])]
    for (run, own), machine in zip(timed, machines, strict=True):
        if machine == machines[0]:
            yield [
                *(f"`{run.system}`", CORPUS_NAMES[run.corpus], str(run.k)),
                *(f"{own['sample_characters']:,}", f"{own['train_seconds']:,} s"),
            ]


def changes_from(cell: list[Result], base: list[Result]) -> list[float]:
    """Sample by sample, since samples differ more than systems do."""
    return [one - other for one, other in zip(percentages(cell), percentages(base), strict=False)]


def _title(system: str) -> str:
    cold, _, preset = system.partition("-")
    return f"cold `{preset or 'default'}`" if cold == "cold" else f"`{system}`"


def _papers(corpus: str, k: int) -> list[str]:
    return list(map(str, PAPERS_F1.get((corpus, k), ("", ""))))


def f1_of(cell: list[Result]) -> str:
    return spread(percentages(cell)) or _NOT_RUN


def spread(values: list[float], sign: str = "") -> str:
    if not values:
        return ""
    return f"{mean(values):{sign}.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def mean_of(cell: list[Result], name: str) -> str:
    return f"{mean(result[name] for result in cell):,.0f}" if cell else ""
