"""F1 of telling a table's headers from its data, on IM-TQA, beside "the first row and column"."""

import argparse
import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from spacy_mpbcner.core.blocks import CELL, Block
from spacy_mpbcner.documents.tables.grid import DATA, GridCell
from spacy_mpbcner.documents.tables.reading_order import list_steps

from .im_tqa import MarkedTable, read_tables
from .markdown import format_markdown

RESULTS = Path(__file__).with_name("headers.json")
_KINDS = ("all", "vertical", "horizontal", "hierarchical", "complex")


def first_row_and_column(cells: list[GridCell]) -> set[GridCell]:
    return {one for one in cells if one.text and 0 in (one.top, one.left)}


def our_headers(cells: list[GridCell]) -> set[GridCell]:
    """The model with its rules. IM-TQA marks a title in the grid as a header, and a note not."""
    filled, blocks, text = [one for one in cells if one.text], [], ""
    for words, top, left, bottom, right in filled:
        start, text = len(text), f"{text}{words}\t"
        blocks.append(
            Block(start, len(text) - 1, CELL, {}, 1, top, left, bottom - top, right - left)
        )
    steps, found = [*list_steps(text, blocks, [*range(len(blocks))])], set()
    last_row = max((at for at, step in enumerate(steps) if step.kind != "caption"), default=0)
    for at, step in enumerate(steps):
        if step.kind != "caption":
            found |= {
                filled[n] for n, role in zip(step.numbers, step.roles, strict=True) if role != DATA
            }
        elif at < last_row and len(step.numbers) == 1:
            found.add(filled[step.numbers[0]])
    return found


def score(
    tables: list[MarkedTable], find: Callable[[list[GridCell]], set[GridCell]]
) -> dict[str, float]:
    right, either = Counter[str](), Counter[str]()
    for table in tables:
        found, marked = find([*table.marks]), {cell for cell, mark in table.marks.items() if mark}
        for kind in ("all", table.kind):
            right[kind] += len(found & marked)
            either[kind] += len(found) + len(marked)
    return {kind: round(200 * right[kind] / either[kind], 1) for kind in _KINDS if either[kind]}


def unlike(tables: list[MarkedTable], seen: list[MarkedTable]) -> list[MarkedTable]:
    """Those that share under half of their headers' words with each of `seen`."""

    def words(table: MarkedTable) -> set[str]:
        return {"".join(cell.text.split()) for cell, mark in table.marks.items() if mark}

    known = [*map(words, seen)]
    worded = ((table, words(table)) for table in tables)
    return [table for table, own in worded if all(2 * len(own & one) < len(own) for one in known)]


def format_tables(results: dict[str, dict[str, float]]) -> dict[str, str]:
    rows = [[name, *(str(own.get(kind, "")) for kind in _KINDS)] for name, own in results.items()]
    return {"headers": format_markdown([["", *_KINDS], *rows])}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("im_tqa", type=Path, help="the folder with test_tables.json")
    parser.add_argument("--split", choices=["train", "dev", "test"], default="test")
    parser.add_argument("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    tables = read_tables(arguments.im_tqa, arguments.split)
    results = {
        "the first row and column": score(tables, first_row_and_column),
        "the model and its rules": score(tables, our_headers),
    }
    if new := unlike(tables, read_tables(arguments.im_tqa, "train")):
        results[f"the same, on the {len(new)} most unlike the training tables"] = score(
            new, our_headers
        )
    if arguments.split == "test":
        arguments.results.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    print(*format_tables(results).values())


if __name__ == "__main__":
    main()
