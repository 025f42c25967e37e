"""The stored results, and the table that docs/benchmarks.md shows. Run this to print it."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import mean, stdev
from typing import Any

RESULTS = Path(__file__).with_name("results.jsonl")

Result = dict[str, Any]

_KEY = ("system", "corpus", "k", "seed", "split")
_COLUMNS = ["corpus", "K", "system", "F1", "nested F1", "samples"]
_COLUMNS += ["texts", "characters", "training", "scored on"]


def read_results(path: Path = RESULTS) -> dict[tuple[Any, ...], Result]:
    """A later result of the same run replaces an earlier one."""
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {tuple(result[key] for key in _KEY): result for result in map(json.loads, lines)}


def format_table(path: Path = RESULTS) -> str:
    groups = defaultdict(list)
    for result in read_results(path).values():
        groups[result["corpus"], result["k"], result["system"], result["split"]].append(result)
    rows = [_COLUMNS, ["---"] * len(_COLUMNS)]
    rows += [_row(groups[key]) for key in sorted(groups) if key[-1] != "dev"]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _row(results: list[Result]) -> list[str]:
    def average(name: str) -> str:
        return f"{mean(result[name] for result in results):,.0f}"

    def score(name: str) -> str:
        if results[0][name] is None:
            return ""
        values = [100 * result[name] for result in results]
        return f"{mean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")

    first = results[0]
    return [
        first["corpus"],
        str(first["k"]),
        f"`{first['system']}`",
        score("f1"),
        score("nested_f1"),
        str(len(results)),
        average("sample_texts"),
        average("sample_characters"),
        f"{average('train_seconds')} s",
        f"{first['scored_texts']:,} texts",
    ]


if __name__ == "__main__":
    print(format_table())
