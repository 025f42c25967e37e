"""The docs' tables, printed from the stored results."""

from collections.abc import Iterator, Mapping
from statistics import mean, stdev

from .grid import ABLATIONS, GAINS, GENIA_TARGET, GRIDS, LEADS, TARGETS, VERIFIER_ABLATIONS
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
}
_NOT_RUN = "not run"
_PROCESSOR_MARKS = {"EPYC": "‡", "Xeon 2.00GHz": "§"}


def format_tables(results: Results) -> dict[str, str]:
    rows = {
        "targets": _targets(results),
        "baselines": _baselines(results),
        "roster": _without_roster(results),
        "ablations": _ablations(results, "ablations", ABLATIONS),
        "presets": _systems(results, "presets"),
        "self-training": _systems(results, "self-training"),
        "int8": _systems(results, "int8"),
        "verifier": _verifier(results),
        "verifier-ablations": _ablations(results, "verifier-ablations", VERIFIER_ABLATIONS),
        "genia": _genia(results),
    }
    return {name: format_markdown(table) for name, table in rows.items()}


def select(results: Results, grid: str, system: str, corpus: str, k: int) -> list[Result]:
    """One cell's results. It has none until all its samples are in, so a mean is never partial."""
    runs = [run for run in GRIDS[grid] if run[:3] == (system, corpus, k)]
    return [results[run] for run in runs] if all(run in results for run in runs) else []


def percentages(cell: list[Result], name: str = "f1") -> list[float]:
    return [100 * result[name] for result in cell if result.get(name) is not None]


def _targets(results: Results) -> Rows:
    yield [
        *("corpus", "K", "F1", "nested F1", "target", "paper, BERT", "paper, ERNIE"),
        *("texts", "characters", "training"),
    ]
    for corpus, k in dict.fromkeys(run[1:3] for run in GRIDS["targets"]):
        cell = select(results, "targets", "default", corpus, k)
        target, *paper = TARGETS.get((corpus, k), (None, None, None))
        yield [
            *(CORPUS_NAMES[corpus], str(k), _f1(cell), spread(percentages(cell, "nested_f1"))),
            _verdict(mean(percentages(cell)) if cell else None, target),
            *(f"{figure:.1f}" if figure else "" for figure in paper),
            *(_mean(cell, "sample_texts"), _mean(cell, "sample_characters"), _time(cell)),
        ]


def _baselines(results: Results) -> Rows:
    systems = ("default", *BASELINES)
    yield ["corpus", "K", *(f"`{name}`" for name in systems), "lead", "target", "training"]
    for (corpus, k), target in LEADS.items():
        cells = [select(results, "baselines", system, corpus, k) for system in systems]
        lead = None
        if all(cells):
            ours, *theirs = (mean(percentages(cell)) for cell in cells)
            lead = ours - max(theirs)
        yield [
            *(CORPUS_NAMES[corpus], str(k), *map(_f1, cells)),
            *("" if lead is None else f"{lead:+.1f}", _verdict(lead, target)),
            ", ".join(_time(cell) for cell in cells if cell),
        ]


def _without_roster(results: Results) -> Rows:
    systems = ("default", *BASELINES)
    yield ["corpus", "K", *(f"`{name}`" for name in systems)]
    for k in (k for corpus, k in LEADS if corpus == "msra"):
        cells = [select(results, "baselines", system, "msra", k) for system in systems]
        figures = (spread(percentages(cell, "f1_without_densest_text")) for cell in cells)
        yield ["MSRA, without it", str(k), *figures]


def _ablations(results: Results, grid: str, descriptions: dict[str, str]) -> Rows:
    """The first system is the one that the others are changes to."""
    first, cells = next(iter(descriptions)), dict.fromkeys(run[1:3] for run in GRIDS[grid])
    yield ["model", *(head for corpus, _ in cells for head in (CORPUS_NAMES[corpus], "change"))]
    for system, description in descriptions.items():
        row = [description]
        for corpus, k in cells:
            cell, base = (select(results, grid, name, corpus, k) for name in (system, first))
            row += [_f1(cell), "" if system == first else spread(_changes(cell, base), "+")]
        yield row


def _verifier(results: Results) -> Rows:
    systems = ("default", "verified")
    yield ["corpus", "K", "`default`", "`verified`", "gain", "target", "training"]
    for (corpus, k), target in GAINS.items():
        base, cell = (select(results, "verifier", system, corpus, k) for system in systems)
        gains = _changes(cell, base)
        yield [
            *(CORPUS_NAMES[corpus], str(k), _f1(base), _f1(cell), spread(gains, "+")),
            _verdict(mean(gains) if gains else None, target),
            f"{_time(base)}, {_time(cell)}" if gains else "",
        ]


def _genia(results: Results) -> Rows:
    yield ["preset", "share", "sentences", "F1", "nested F1", "target", "training"]
    for run in GRIDS["genia"]:
        cell = select(results, "genia", *run[:3])
        target = GENIA_TARGET if run.k == 100 else None
        yield [
            *(f"`{run.system}`", f"{run.k}%", _mean(cell, "sample_texts"), _f1(cell)),
            spread(percentages(cell, "nested_f1")),
            *(_verdict(mean(percentages(cell)) if cell else None, target), _time(cell)),
        ]


def _systems(results: Results, grid: str) -> Rows:
    systems = dict.fromkeys(run.system for run in GRIDS[grid])
    yield ["corpus", "K", *(f"`{name}`" for name in systems), "training"]
    for corpus, k in dict.fromkeys(run[1:3] for run in GRIDS[grid]):
        cells = [select(results, grid, system, corpus, k) for system in systems]
        times = ", ".join(_time(cell) for cell in cells if cell)
        yield [CORPUS_NAMES[corpus], str(k), *map(_f1, cells), times]


def _changes(cell: list[Result], base: list[Result]) -> list[float]:
    """Sample by sample, since samples differ more than systems do."""
    return [one - other for one, other in zip(percentages(cell), percentages(base), strict=False)]


def _verdict(figure: float | None, target: float | None) -> str:
    if figure is None or target is None:
        return str(target or "")
    return f"{target}: {'met' if figure >= target else '**missed**'}"


def _f1(cell: list[Result]) -> str:
    return spread(percentages(cell)) or _NOT_RUN


def spread(values: list[float], sign: str = "") -> str:
    if not values:
        return ""
    return f"{mean(values):{sign}.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def _mean(cell: list[Result], name: str) -> str:
    return f"{mean(result[name] for result in cell):,.0f}" if cell else ""


def _time(cell: list[Result]) -> str:
    """With the marks that docs/accuracy.md explains, since times compare only on one machine."""
    marks = "†" * any(result.get("threads") == 1 for result in cell)
    for name, mark in _PROCESSOR_MARKS.items():
        marks += mark * any(name in result.get("processor", "") for result in cell)
    return f"{_mean(cell, 'train_seconds')} s{marks}" if cell else ""
