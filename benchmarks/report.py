"""Rewrite the docs' tables and plot from the stored results."""

import json
import re
from pathlib import Path

from . import labelling, tables
from .plot import draw
from .results import read_results
from .speed import tables as speed_tables

DOCS = Path(__file__).parent.parent / "docs"
_TABLE = re.compile(r"(<!-- table: (\S+) -->\n\n)(?:\|.*\n)*")


def all_tables() -> dict[str, str]:
    stored = speed_tables.RESULTS
    timings = json.loads(stored.read_bytes())["timings"] if stored.exists() else {}
    return {
        **tables.format_tables(read_results()),
        **speed_tables.format_tables(timings),
        "labelling": labelling.format_table(labelling.read_results()),
    }


if __name__ == "__main__":
    printed = all_tables()
    for page in DOCS.glob("*.md"):
        text = _TABLE.sub(lambda m: f"{m[1]}{printed[m[2]]}\n", page.read_text(encoding="utf-8"))
        page.write_text(text, encoding="utf-8")
    draw(read_results(), DOCS / "accuracy.png")
