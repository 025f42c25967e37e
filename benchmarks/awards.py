"""Whether real notices open, and how many of their right amounts are among their values."""

import argparse
import json
from decimal import Decimal
from pathlib import Path
from typing import Any

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.register.values.figures import Figures

from .markdown import format_markdown
from .row_sets import read_award_rows

RESULTS = Path(__file__).with_name("awards.json")
_AMOUNT = "中标金额"
_CENT = Decimal("0.01")


def values_in(path: Path) -> list[Decimal]:
    """Those in yuan, or with no unit at all. A flagged figure has none."""
    values = (
        one.value
        for record in read_corpus(path, ReadOptions(labelled=False))
        for one in Figures(record.text, record.blocks).found[0]
    )
    return [one.value for one in values if one and one.to is None and one.unit in ("CNY", None)]


def measure(folder: Path) -> dict[str, Any]:
    right = {
        file: [Decimal(row[_AMOUNT].text) for row in rows if _AMOUNT in row]
        for file, rows in read_award_rows(folder)[1].items()
    }
    paths, refused, missed = sorted((folder / "documents").iterdir()), [], []
    for path in paths:
        try:
            values = values_in(path)
        except MpbcnerError:
            refused.append(path.name)
            values = []
        own = right.get(path.name, [])
        missed += [path.name for one in own if all(abs(one - value) > _CENT for value in values)]
    amounts = sum(map(len, right.values()))
    return {"notices": len(paths), "refused": refused, "amounts": amounts, "missed_in": missed}


def format_tables(results: dict[str, Any]) -> dict[str, str]:
    rows = [["", "of", "right", "share"]]
    for name, whole, wrong in (
        ("notices that open", results["notices"], results["refused"]),
        ("amounts among the notice's values", results["amounts"], results["missed_in"]),
    ):
        rows.append([name, str(whole), str(whole - len(wrong)), f"{1 - len(wrong) / whole:.1%}"])
    return {"awards": format_markdown(rows)}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("awards", type=Path, help="the folder with documents/ and rows.csv")
    parser.add_argument("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    results = measure(arguments.awards)
    arguments.results.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    print(*format_tables(results).values(), sep="\n")


if __name__ == "__main__":
    main()
