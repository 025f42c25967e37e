"""The stored results: one line of JSON for each run."""

import json
from pathlib import Path
from typing import Any, NamedTuple

RESULTS = Path(__file__).with_name("results.jsonl")
SPLITS = ("test", "test500", "dev")

Result = dict[str, Any]


class Run(NamedTuple):
    system: str
    corpus: str
    k: int
    seed: int
    split: str
    #: The settings that a trial changes, as JSON.
    changes: str = ""


def read_results(path: Path = RESULTS) -> dict[Run, Result]:
    """A later result of the same run replaces an earlier one."""
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {Run(*map(result.get, Run._fields)): result for result in map(json.loads, lines)}
