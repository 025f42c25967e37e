"""The docs' tables, printed from the stored results."""

from collections.abc import Iterable, Iterator, Mapping
from statistics import mean, stdev

from .grid import ABLATIONS, GRIDS, LEADS, TARGETS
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


def format_tables(results: Results) -> dict[str, str]:
    rows = {
        "targets": _targets(results),
        "baselines": _baselines(results),
        "ablations": _ablations(results),
        "presets": _systems(results, "presets"),
        "self-training": _systems(results, "self-training"),
    }
    return {name: _markdown(table) for name, table in rows.items()}


def select(results: Results, grid: str, system: str, corpus: str, k: int) -> list[Result]:
    """One cell's results. It has none until all its samples are in, so a mean is never partial."""
    runs = [run for run in GRIDS[grid] if run[:3] == (system, corpus, k)]
    return [results[run] for run in runs] if all(run in results for run in runs) else []


def percentages(cell: list[Result], name: str = "f1") -> list[float]:
    return [100 * result[name] for result in cell if result[name] is not None]


def _targets(results: Results) -> Rows:
    yield [
        *("corpus", "K", "F1", "nested F1", "target", "paper, BERT", "paper, ERNIE"),
        *("texts", "characters", "training"),
    ]
    for corpus, k in dict.fromkeys(run[1:3] for run in GRIDS["targets"]):
        cell = select(results, "targets", "default", corpus, k)
        target, *paper = TARGETS.get((corpus, k), (None, None, None))
        yield [
            *(CORPUS_NAMES[corpus], str(k), _f1(cell), _spread(percentages(cell, "nested_f1"))),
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


def _ablations(results: Results) -> Rows:
    yield ["model", "MSRA", "change", "ChiNesE", "change"]
    for system, description in ABLATIONS.items():
        row = [description]
        for corpus in ("msra", "chinese_nested"):
            cell, base = (
                select(results, "ablations", name, corpus, 10) for name in (system, "default")
            )
            pairs = zip(percentages(cell), percentages(base), strict=False)
            changes = [one - other for one, other in pairs if system != "default"]
            row += [_f1(cell), _spread(changes, "+")]
        yield row


def _systems(results: Results, grid: str) -> Rows:
    systems = dict.fromkeys(run.system for run in GRIDS[grid])
    yield ["corpus", "K", *(f"`{name}`" for name in systems), "training"]
    for corpus, k in dict.fromkeys(run[1:3] for run in GRIDS[grid]):
        cells = [select(results, grid, system, corpus, k) for system in systems]
        times = ", ".join(_time(cell) for cell in cells if cell)
        yield [CORPUS_NAMES[corpus], str(k), *map(_f1, cells), times]


def _verdict(figure: float | None, target: float | None) -> str:
    if figure is None or target is None:
        return str(target or "")
    return f"{target}: {'met' if figure >= target else '**missed**'}"


def _f1(cell: list[Result]) -> str:
    return _spread(percentages(cell)) or _NOT_RUN


def _spread(values: list[float], sign: str = "") -> str:
    if not values:
        return ""
    return f"{mean(values):{sign}.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def _mean(cell: list[Result], name: str) -> str:
    return f"{mean(result[name] for result in cell):,.0f}" if cell else ""


def _time(cell: list[Result]) -> str:
    return f"{_mean(cell, 'train_seconds')} s" if cell else ""


def _markdown(rows: Iterable[list[str]]) -> str:
    head, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *body])
