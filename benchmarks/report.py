"""Rewrite the docs' tables and plot from the stored results."""

import json
import re
from pathlib import Path
from typing import Any

from . import (
    awards,
    distilling,
    documents,
    headers,
    labelling,
    layout,
    long_sheets,
    paper_tables,
    repeats,
    rows,
    tables,
)
from .plot import draw
from .results import read_results
from .speed import tables as speed_tables

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
_TABLE = re.compile(r"(<!-- table: (\S+) -->\n\n)(?:\|.*\n)*")


def all_tables() -> dict[str, str]:
    results = read_results()
    return {
        **tables.format_tables(results),
        **paper_tables.format_tables(results),
        **speed_tables.format_tables(_read(speed_tables.RESULTS)),
        "startup": speed_tables.format_startup(_read(speed_tables.STARTUP_RESULTS)),
        **speed_tables.format_commands(_read(speed_tables.COMMAND_RESULTS)),
        **documents.format_tables(_read(documents.RESULTS)),
        **headers.format_tables(_read(headers.RESULTS)),
        **awards.format_tables(_read(awards.RESULTS)),
        **long_sheets.format_tables(_read(long_sheets.RESULTS)),
        **rows.format_tables(_read(rows.RESULTS)),
        "distilling": distilling.format_table(_read(distilling.RESULTS)),
        "repeats": repeats.format_table(_read(repeats.RESULTS)),
        "layout": layout.format_table(_read(layout.RESULTS)),
        "labelling": labelling.format_table(labelling.read_results()),
    }


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


if __name__ == "__main__":
    printed = all_tables()
    for page in PAGES:
        text = _TABLE.sub(lambda m: f"{m[1]}{printed[m[2]]}\n", page.read_text(encoding="utf-8"))
        page.write_text(text, encoding="utf-8")
    draw(read_results(), ROOT / "docs" / "accuracy.png")
