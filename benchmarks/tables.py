"""The docs' tables, printed from the stored results."""

from collections.abc import Iterator, Mapping
from statistics import mean, stdev

from .grid import ABLATIONS, GRIDS, PAPERS_F1, VERIFIER_ABLATIONS, cells_of
from .markdown import format_markdown
from .results import Result, Run
from .systems import BASELINES

Results = Mapping[Run, Result]
Rows = Iterator[list[str]]

CORPUS_NAMES = {
    "msra": "MSRA",
    "weibo": "Weibo",
    "chinese_nested": "ChiNesE",
    "cmeee": "CMeEE",
    "policy": "policy",
    "genia": "GENIA",
}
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
    """Each corpus at its smallest K."""
    yield ["corpus", "names alone", "K", "`default`", "from plain BERT", "`spancat`", "paper"]
    for corpus, _ in cells_of("no-examples"):
        k = min(k for name, k in cells_of("default") if name == corpus)
        cells = [select(results, "no-examples", "default", corpus, 0)]
        cells += [_compared(results, name, corpus, k) for name in ("default", "cold", "spancat")]
        alone, *figures = (f"{mean(percentages(cell)):.1f}" if cell else "" for cell in cells)
        yield [CORPUS_NAMES[corpus], alone, str(k), *figures, _papers(corpus, k)[0]]


def _default(results: Results) -> Rows:
    yield ["corpus", "K", "characters", *map(_title, _COMPARED), "paper, BERT", "paper, ERNIE"]
    order = list(CORPUS_NAMES)
    for corpus, k in sorted(cells_of("default"), key=lambda cell: order.index(cell[0])):
        cells = [_compared(results, system, corpus, k) for system in _COMPARED]
        size = mean_of(cells[0], "sample_characters")
        yield [CORPUS_NAMES[corpus], str(k), size, *map(f1_of, cells), *_papers(corpus, k)]


def _compared(results: Results, system: str, corpus: str, k: int) -> list[Result]:
    return select(results, "baselines" if system in BASELINES else system, system, corpus, k)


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
    return spread(percentages(cell))


def spread(values: list[float], sign: str = "") -> str:
    if not values:
        return ""
    return f"{mean(values):{sign}.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def mean_of(cell: list[Result], name: str) -> str:
    return f"{mean(result[name] for result in cell):,.0f}" if cell else ""
