"""How the time and memory of a sheet grow with its rows, from the file to its mentions."""

import argparse
import json
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import xlsxwriter

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.documents import read_document
from spacy_mpbcner.register.describing import describe
from spacy_mpbcner.register.marking.steps import find_mentions
from spacy_mpbcner.register.values.figures import Figures

from .markdown import format_markdown

RESULTS = Path(__file__).with_name("long_sheets.json")
_HEAD = ("序号", "收款单位", "付款日期", "用途", "数量", "金额")


def write_ledger(path: Path, rows: int) -> Path:
    """Each row has a name of its own, so that no cache helps."""
    chance, total = random.Random(0), 0
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["单位：万元"])
        sheet.write_row(1, 0, _HEAD)
        for row in range(1, rows + 1):
            name = "".join(chr(chance.randrange(0x4E00, 0x9FA5)) for _ in range(4))
            day, use = f"2023-05-{chance.randint(10, 28)}", chance.choice(["工程款", "办公费"])
            total += (cents := chance.randint(1, 999_999))
            cells = [row, f"{name}有限公司", day, use, chance.randint(1, 99), cents / 100]
            sheet.write_row(row + 1, 0, cells)
        sheet.write_row(rows + 2, 0, ["合计", "", "", "", "", total / 100])
    return path


def count_amounts(documents: list[Any]) -> int:
    count = 0
    for text, blocks, *_ in documents:
        figures = Figures(text, blocks)
        marked = find_mentions(figures, [], cell_labels=["金额", "日期"])
        record = Record(text, [one.entity for one in marked], blocks=blocks)
        count += sum(one.yuan is not None for one in describe(record, figures))
    return count


def measure(path: Path) -> dict[str, float]:
    """In processor time, after a small sheet has loaded the libraries. This needs Linux."""
    import resource

    count_amounts(read_document(write_ledger(path.with_stem("small"), 10)))
    started = time.process_time()
    documents = read_document(path)
    read = time.process_time()
    amounts = count_amounts(documents)
    return {
        "reading": round(read - started, 2),
        "mentions": round(time.process_time() - read, 2),
        "amounts": amounts,
        "megabytes": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6),
    }


def format_tables(results: dict[str, dict[str, float]]) -> dict[str, str]:
    rows = [["rows", "amounts found", "reading", "values and mentions", "peak memory"]]
    for count, one in results.items():
        seconds = f"{one['reading']:.1f} s", f"{one['mentions']:.1f} s"
        rows.append([f"{int(count):,}", f"{one['amounts']:,}", *seconds, f"{one['megabytes']} MB"])
    first, *_, last = results.values()
    ratios = [last[step] / first[step] for step in ("amounts", "reading", "mentions", "megabytes")]
    return {"long-sheets": format_markdown([*rows, ["ratio", *(f"{one:.1f}" for one in ratios)]])}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    # A process for each, so that each has its own peak.
    with (
        tempfile.TemporaryDirectory() as name,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as pool,
    ):
        paths = [write_ledger(Path(name, f"{rows}.xlsx"), rows) for rows in arguments.rows]
        results = dict(zip(map(str, arguments.rows), pool.map(measure, paths), strict=True))
    arguments.results.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    print(*format_tables(results).values(), sep="\n")


if __name__ == "__main__":
    main()
