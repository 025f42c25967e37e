"""Rewrite the tables and the plot in docs/accuracy.md from the stored results."""

import re
from pathlib import Path

from .plot import draw
from .results import read_results
from .tables import Results, format_tables

PAGE = Path(__file__).parent.parent / "docs" / "accuracy.md"
_TABLE = re.compile(r"(<!-- table: (\S+) -->\n\n)(?:\|.*\n)*")


def with_tables(page: str, results: Results) -> str:
    tables = format_tables(results)
    return _TABLE.sub(lambda match: f"{match[1]}{tables[match[2]]}\n", page)


if __name__ == "__main__":
    stored = read_results()
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), stored), encoding="utf-8")
    draw(stored, PAGE.with_suffix(".png"))
