"""The speed page's tables, printed from the stored runs."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..markdown import format_markdown

RESULTS = Path(__file__).with_name("results.json")
STARTUP_RESULTS = Path(__file__).with_name("startup.json")
COMMAND_RESULTS = Path(__file__).with_name("commands.json")

Timings = Mapping[str, Mapping[str, Any]]

_INPUTS = ("sentences", "document")
_NAMES = {
    "ner": "spaCy's `transformer` + `ner`",
    "spancat": "spaCy's `transformer` + `spancat`",
    "core": "`zh_core_web_sm`'s `ner`",
    "cnn": "spaCy's CNN + `spancat`",
    "bare": "`default`'s bare layers",
    "default": "`default`",
    "fp32": "`default`'s fp32 export",
    "int8": "`default`'s int8 export",
    "student": "`default`, distilled",
    "verified": "`verified`",
    "verified-int8": "`verified`'s int8 export",
}
_COLUMNS = {
    "sentences": ("sentences", "{:,.0f}", 1),
    "document": ("document", "{:,.0f}", 1),
    "batch_size": ("batch", "{}", 1),
    "latency_seconds": ("latency", "{:.0f} ms", 1000),
    "peak_bytes": ("memory", "{:,.0f} MB", 1e-6),
    "disk_bytes": ("size", "{:,.0f} MB", 1e-6),
    "f1": ("F1", "{:.1f}", 100),
}
_CHOICES = {"default": "trained", "int8": "`export --int8`", "student": "`distil`"}


def format_tables(run: Mapping[str, Any]) -> dict[str, str]:
    best = {name: _summed_up(own) for name, own in run["timings"].items()}
    tables = {"speeds": _speeds, "choices": _choices}
    return {name: format_markdown(rows(best)) for name, rows in tables.items()}


def format_startup(run: Mapping[str, Any]) -> str:
    rows = [[_NAMES[name], f"{min(own):.1f} s"] for name, own in run["seconds"].items()]
    return format_markdown([["pipeline", "start to finish"], *rows])


def format_commands(run: Mapping[str, Any]) -> dict[str, str]:
    training = [[name, f"{seconds:.1f} s"] for name, seconds in run["training"].items()]
    cores = [[_NAMES[n], *(f"{s:,}" for s in own.values())] for n, own in run["cores"].items()]
    ways = next(iter(run["cores"].values()))
    return {
        "commands": format_markdown([["50-shot MSRA", "time"], *training]),
        "cores": format_markdown([["pipeline", *ways], *cores]),
    }


def _summed_up(own: Mapping[str, Any]) -> dict[str, Any]:
    """The fastest pass counts, since a shared machine only ever adds time."""
    size = own["batch_size"]
    return {
        **own,
        **{kind: max(own[kind]) for kind in _INPUTS},
        "batch_size": size if isinstance(size, int) else "{} × {}".format(*size),
    }


def _speeds(timings: Timings) -> Iterator[list[str]]:
    columns = {key: one for key, one in _COLUMNS.items() if any(key in t for t in timings.values())}
    yield ["pipeline", *(head for head, _, _ in columns.values())]
    for name, own in timings.items():
        cells = [
            form.format(own[key] * scale) if key in own else ""
            for key, (_, form, scale) in columns.items()
        ]
        yield [_NAMES[name], *cells]


def _choices(timings: Timings) -> Iterator[list[str]]:
    yield ["pipeline", "characters a second", "times spaCy's", "F1", "size"]
    for name, title in _CHOICES.items():
        if "ner" in timings and "disk_bytes" in timings.get(name, ()):
            own, speed = timings[name], timings[name]["sentences"]
            yield [
                *(title, f"{speed:,.0f}", f"{speed / timings['ner']['sentences']:.1f}"),
                *(f"{100 * own['f1']:.1f}", f"{own['disk_bytes'] / 1e6:.0f} MB"),
            ]
