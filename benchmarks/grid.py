"""The runs behind each of the docs' tables."""

from collections.abc import Sequence
from itertools import product

from .results import Run

Cell = tuple[str, int]

#: The paper's F1 with BERT and with ERNIE.
PAPERS_F1: dict[Cell, tuple[float, float]] = {
    ("msra", 10): (54.3, 58.3),
    ("msra", 20): (65.1, 69.1),
    ("msra", 50): (71.3, 74.7),
    ("msra", 100): (77.2, 80.0),
    ("msra", 200): (80.4, 82.3),
    ("msra", 500): (82.9, 84.9),
    ("weibo", 10): (43.5, 45.1),
    ("weibo", 20): (50.2, 52.3),
    ("weibo", 50): (59.8, 62.5),
}
_NESTED = [("chinese_nested", 10), ("chinese_nested", 50)]
_FIELDS = [("cmeee", 20), ("policy", 20)]
HEADLINE_CELLS = [*product(("msra", "weibo"), (10, 50)), *_NESTED, *_FIELDS]
ABLATIONS = {
    "cold": "cold `default`: full prompts, rjieba's words",
    "no-graph": "no boundary branch",
    "no-prompts": "no prompts",
    "neither": "neither",
    "slot-prompts": "slot prompts",
    "hard-prompts": "hard prompts",
    "soft-prompts": "soft prompts",
    "parser-graph": "zh_core_web_sm's arcs",
}
#: Each with the paper's change in F1 at K=10 and K=50, on its GA corpus.
PAPER_ABLATIONS = {
    "paper": ("`paper`", None),
    "paper-no-graph": ("no GAT", (-1.9, -2.1)),
    "paper-no-prompts": ("no prompts", (-7.6, -8.9)),
    "paper-neither": ("neither", (-15.0, -18.8)),
    "paper-slot": ("slot prompts", (-0.3, -1.2)),
    "paper-hard": ("hard prompts", (-4.8, -6.4)),
}
VERIFIER_ABLATIONS = {
    "whole-verifier": "all four terms, `[CLS]` + `[S]` + `[E]`",
    "no-cross-entropy": "no cross-entropy",
    "no-separation": "no separation",
    "no-instance-contrast": "no instance contrast",
    "no-prototype-contrast": "no prototype contrast",
    "no-contrast": "neither contrast",
    "cls+s": "`[CLS]` + `[S]`",
    "cls+e": "`[CLS]` + `[E]`",
    "cls+unk+unk": "`[CLS]` + `[UNK]` + `[UNK]`",
    "cold": "no verifier",
}
_PAPERS_KS = (10, 20, 50, 100, 200, 500)
_LARGEST_K_WITH_THREE_SAMPLES = 50


def _runs(systems: Sequence[str], cells: Sequence[Cell], samples: int = 3) -> list[Run]:
    return [
        Run(system, corpus, k, seed, "test500")
        for (corpus, k), system in product(cells, systems)
        for seed in range(samples if k <= _LARGEST_K_WITH_THREE_SAMPLES else 1)
    ]


_GENIA = [Run("verified", "genia", percent, 0, "test") for percent in (10, 30, 100)]
GRIDS = {
    "papers": _runs(["paper"], [*product(("msra", "weibo"), (10, 20, 50))]) + _GENIA,
    "paper-ablations": _runs(list(PAPER_ABLATIONS), [("msra", 10), ("msra", 50)]),
    "default": _runs(["default"], [*HEADLINE_CELLS, *product(["msra"], (100, 200, 500))]),
    "cold": _runs(["cold"], [*PAPERS_F1, ("weibo8", 50), *_NESTED, *_FIELDS]),
    "unbalanced": _runs(["default", "cold"], [("msra_unbalanced", 200)]),
    "no-examples": _runs(
        ["default"],
        [(corpus, 0) for corpus in ("msra", "weibo", "chinese_nested", "cmeee", "policy")],
        samples=1,
    ),
    "baselines": _runs(
        ["default", "cold", "bert-crf", "spancat"], [("msra", 10), ("msra", 50), *_NESTED, *_FIELDS]
    ),
    "ablations": _runs(list(ABLATIONS), [("msra", 10)])
    + _runs(list(ABLATIONS), [("chinese_nested", 10)], samples=1),
    **{
        corpus: _runs(["cold", "paper"], [(corpus, k) for k in _PAPERS_KS])
        for corpus in ("ontonotes", "ga")
    },
    "presets": _runs(
        ["default", "fast", "cold-fast"], [("msra", 10), ("msra", 50), ("chinese_nested", 50)]
    ),
    "self-training": _runs(["cold", "self-trained"], [("msra", 10), ("chinese_nested", 10)]),
    "int8": _runs(["cold", "int8"], [("msra", 10), ("chinese_nested", 10)]),
    "verifier": _runs(["verified"], [("msra", 50), ("chinese_nested", 50)]) + _GENIA,
    "verifier-ablations": _runs(list(VERIFIER_ABLATIONS), [("msra", 10)], samples=1),
}


def cells_of(grid: str) -> list[Cell]:
    return list(dict.fromkeys(run[1:3] for run in GRIDS[grid]))
