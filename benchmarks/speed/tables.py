"""The speed page's tables, printed from the stored run."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..markdown import format_markdown

RESULTS = Path(__file__).with_name("results.json")

Timings = Mapping[str, Mapping[str, Any]]

_INPUTS = ("sentences", "document")
_NAMES = {
    "ner": "spaCy's `transformer` + `ner`",
    "spancat": "spaCy's `transformer` + `spancat`",
    "bare": "`default`'s bare layers",
    "default": "`default`",
    "fp32": "its fp32 export",
    "int8": "its int8 export",
    "verified": "`verified`",
    "verified-int8": "its int8 export",
}
_COLUMNS = {
    "sentences": ("sentences", "{:,.0f}", 1),
    "document": ("document", "{:,.0f}", 1),
    "batch_size": ("batch", "{}", 1),
    "latency_seconds": ("one sentence", "{:.0f} ms", 1000),
    "load_seconds": ("load", "{:.1f} s", 1),
    "peak_bytes": ("memory", "{:,.0f} MB", 1e-6),
    "f1": ("F1", "{:.1f}", 100),
}
_TARGETS = {
    ("default", "ner"): 2,
    ("default", "bare"): 0.85,
    ("int8", "ner"): 4,
    ("int8", "default"): 1.4,
    ("verified", "default"): 0.333,
}


def format_tables(timings: Timings) -> dict[str, str]:
    best = {name: _summed_up(own) for name, own in timings.items()}
    return {"speeds": format_markdown(_speeds(best)), "ratios": format_markdown(_ratios(best))}


def _summed_up(own: Mapping[str, Any]) -> dict[str, Any]:
    """The fastest pass counts, since a shared machine only ever adds time."""
    size = own["batch_size"]
    return {
        **own,
        **{kind: max(own[kind]) for kind in _INPUTS},
        "batch_size": size if isinstance(size, int) else "{} × {}".format(*size),
    }


def _speeds(timings: Timings) -> Iterator[list[str]]:
    yield ["pipeline", *(head for head, _, _ in _COLUMNS.values())]
    for name in _NAMES:
        own = timings.get(name, {})
        cells = [
            form.format(own[key] * scale) if key in own else ""
            for key, (_, form, scale) in _COLUMNS.items()
        ]
        yield [_NAMES[name], cells[0] or "not run", *cells[1:]]


def _ratios(timings: Timings) -> Iterator[list[str]]:
    yield ["pipeline", "against", "sentences", "document", "target"]
    for (ours, theirs), target in _TARGETS.items():
        cells = ["not run", ""]
        if {ours, theirs} <= timings.keys():
            ratios = [timings[ours][on] / timings[theirs][on] for on in _INPUTS]
            cells = [f"{one:.2f}" + ("" if one >= target else ": **missed**") for one in ratios]
        yield [_NAMES[ours].replace("its", "the"), _NAMES[theirs], *cells, str(target)]
