"""The tables of IM-TQA (Zheng et al., ACL 2023; C-UDA 1.0), whose header cells people marked."""

import json
from pathlib import Path
from typing import NamedTuple

from spacy_mpbcner.documents.tables.grid import GridCell

MARKS = ("column_attribute", "column_index", "row_attribute", "row_index")


class MarkedTable(NamedTuple):
    kind: str
    #: Each cell's mark, or "" for data.
    marks: dict[GridCell, str]


def read_tables(folder: Path, split: str) -> list[MarkedTable]:
    return [*map(_read_table, json.loads((folder / f"{split}_tables.json").read_text("utf-8")))]


def _read_table(table: dict) -> MarkedTable:
    places: dict[int, list[tuple[int, int]]] = {}
    for row, numbers in enumerate(table["cell_ID_matrix"]):
        for column, number in enumerate(numbers):
            places.setdefault(number, []).append((row, column))
    given = {number: mark for mark in MARKS for number in table[mark]}
    marks = {}
    for number, own in places.items():
        rows, columns = zip(*own, strict=True)
        text = table["chinese_cell_value_list"][number].strip()
        cell = GridCell(text, min(rows), min(columns), max(rows) + 1, max(columns) + 1)
        marks[cell] = given.get(number, "")
    return MarkedTable(table["table_type"], marks)
