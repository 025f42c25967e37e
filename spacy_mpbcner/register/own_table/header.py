"""Find a sheet's header, the column that names the documents, and each column's unit."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...core.user_language import LANGUAGES
from ...documents.file_names import has_document_suffix
from ...documents.tables.heading_words import find_holds, plain, without_brackets
from ...documents.tables.statements import Stated, find_label_unit, find_statement, read_lone_unit
from ...documents.text import FilledCell
from ..values.alone import value_of

# The likeliest first, since 附件 or 来源 may be a field beside 文件.
_DOCUMENT_HEADINGS = [
    re.compile(one, re.IGNORECASE)
    for one in (
        r"(?:来?源|原始?)?(?:文件|文档|檔案)(?:名|路径)?|(?:source)?[_-]?file[_-]?(?:name|path)?",
        r"(?:文件|文档|檔案)名称|doc(?:ument)?[_-]?(?:name)?|path|路径",
        r".{1,4}(?:文件|文档)(?:名称?)?|附件(?:名称?)?|来源|出处|source|id",
    )
]
#: The heading of the column that a result has beside the user's.
NOTE_HEADING = Message("sheet:to_check")
_MOST_ROWS_ABOVE = 30
_UNPRINTABLE = re.compile(r"[\0-\x08\x0e-\x1f\u200b\ufeff]")

#: By row, then by column.
Grid = dict[int, dict[int, FilledCell]]


class Header(NamedTuple):
    """Rows and columns count from 0. `headings` has only the user's own fields."""

    last_row: int
    headings: dict[int, str]
    document: int | None
    document_heading: str
    note: int | None
    #: The lines above it.
    captions: list[str]

    def unit_of(self, heading: str) -> str:
        """That of the heading, or else that of a line such as 单位：万元 above it."""
        if unit := unit_in(heading):
            return unit
        holds = None if find_label_unit(heading) else find_holds(heading)
        statements = filter(None, map(find_statement, reversed(self.captions)))
        units = (one.unit_for(holds) for one in statements if holds)
        return _unit_words(next(filter(None, units), None))


def unit_in(heading: str) -> str:
    return _unit_words(find_label_unit(heading))


def _unit_words(stated: Stated | None) -> str:
    if stated is None:
        return ""
    words = stated.words or "元"
    if stated.currency not in ("", "人民币"):
        words = words.replace("元", "") + stated.currency
    return words if value_of(f"1{words}") else ""


def grid_of(cells: Sequence[FilledCell]) -> Grid:
    grid: Grid = defaultdict(dict)
    for cell in cells:
        if text := _UNPRINTABLE.sub("", cell.text).strip():
            grid[cell.row][cell.column] = cell._replace(text=text)
    return dict(grid)


def find_document_heading(grid: Grid) -> FilledCell | None:
    """The cell above a column of file names, or else one whose words say that it heads them."""
    top = [grid[number] for number in sorted(grid)[:_MOST_ROWS_ABOVE]]
    cells = [cell for row in top if len(row) > 1 for cell in row.values()]
    ranked = [(rank, cell) for cell in cells if (rank := _rank(cell.text)) is not None]
    if ranked:
        rank, best = min(ranked, key=lambda one: (one[0], one[1].row))
        if rank == 0:
            return best
    above: dict[int, FilledCell] = {}
    for cell in (cell for row in top for cell in row.values()):
        if has_document_suffix(cell.text) and cell.column in above:
            return above[cell.column]
        above[cell.column] = cell
    return best if ranked else None


def _rank(text: str) -> int | None:
    words = without_brackets(plain(text))
    return next((n for n, one in enumerate(_DOCUMENT_HEADINGS) if one.fullmatch(words)), None)


def read_header(grid: Grid, document: FilledCell | None) -> Header:
    """With no column of documents, the header is the first of the fullest rows."""
    fullest = max(sorted(grid), key=lambda number: len(grid[number]))
    first, rows = (document.row, document.row_span) if document else (fullest, 1)
    # Below may stand the headings under one that is merged over several columns, or the units.
    below = grid.get(first + 1, {})
    if rows == 1 and below and not (document and document.column in below):
        has_units = all(read_lone_unit(plain(one.text)) for one in below.values())
        rows += has_units or any(one.column_span > 1 for one in grid[first].values())
    parts: dict[int, list[str]] = defaultdict(list)
    for number in sorted(one for one in grid if one < first + rows):
        for cell in grid[number].values():
            if number + cell.row_span > first:
                is_group = number + cell.row_span < first + rows
                for column in range(
                    cell.column, cell.column + (cell.column_span if is_group else 1)
                ):
                    is_unit = column in parts and cell.text == unit_in(cell.text)
                    parts[column].append(f"({cell.text})" if is_unit else cell.text)
    headings = {column: _one_line(" ".join(parts[column])) for column in sorted(parts)}
    if twice := [name for name, count in Counter(headings.values()).items() if count > 1]:
        raise MpbcnerError("sheet:heading_twice", heading=twice[0])
    ours = {NOTE_HEADING.words(one) for one in LANGUAGES}
    note = next((column for column, name in headings.items() if name in ours), None)
    at = document.column if document else None
    fields = {column: name for column, name in headings.items() if column not in (at, note)}
    captions = [one.text for row in sorted(grid) if row < first for one in grid[row].values()]
    name = "" if at is None else headings[at]
    return Header(first + rows - 1, fields, at, name, note, captions)


def _one_line(heading: str) -> str:
    """A line break inside Chinese stands for no space."""
    return " ".join(re.sub(r"(?<=[^ -~])\s*\n\s*|\s*\n\s*(?=[^ -~])", "", heading).split())
