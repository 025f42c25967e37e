"""Which columns of a table of tokens hold the words, the tags and the sentences' numbers."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from .tags import TAG

DOCUMENT_MARK = "-DOCSTART-"
_DELIMITERS = ",; \t"
_TAG_TITLE = re.compile(r"(?i)(ner|bio)?[_ ]?(tags?|labels?)|ner|bio|(实体)?(标[签注记]|类[别型])")
_WORD_TITLE = re.compile(r"(?i)words?|tokens?|char(acter)?s?|字符?|单?词语?")
_SENTENCE_TITLE = re.compile(r"(?i)sent(ence)?[_ ]?(id|idx|no|#)?|句子?编?号")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_CHUNKS = ("NP", "VP", "PP")


class ColumnRoles(NamedTuple):
    """A change in one of `sentences` opens a sentence, and so does a fall in one of `counters`."""

    delimiter: str = " "
    width: int = 2
    word: int = 0
    tags: Sequence[int] = (1,)
    sentences: Sequence[int] = ()
    counters: Sequence[int] = ()

    def readings(self, line: str) -> list[list[str]]:
        """The ways to part a line into the right number of cells."""
        rows = [split_cells(line, self.delimiter)]
        if self.delimiter == " ":
            # A token may hold spaces or be one. With nothing before it, a tag may be a token.
            rows += [split_cells(line, "\t"), [" ", *rows[0]] if line[0] in " \t" else []]
        return [row for row in rows if len(row) == self.width]

    def split(self, line: str) -> list[str] | None:
        fitting = (r for r in self.readings(line) if all(TAG.fullmatch(r[c]) for c in self.tags))
        return next(fitting, None)

    def is_header(self, line: str) -> bool:
        return any(
            _TAG_TITLE.fullmatch(row[self.tags[-1]]) or _WORD_TITLE.fullmatch(row[self.word])
            for row in self.readings(line)
        )


def split_cells(line: str, delimiter: str) -> list[str]:
    """An empty cell comes as a space, which is the token that spreadsheets trim to nothing."""
    if delimiter in ",;":
        return [cell.strip(" ") or " " for cell in next(csv.reader([line], delimiter=delimiter))]
    cells = re.findall(r"[^ \t]+", line) if delimiter == " " else line.split("\t")
    if '"' in line:
        # Most corpora quote nothing, so quotes go only where a spreadsheet would have put them.
        always = line.endswith('"')
        cells = [
            match[1].replace('""', '"')
            if match and (always or set(match[1]) & set('",; '))
            else cell
            for cell, match in ((cell, _QUOTED.fullmatch(cell)) for cell in cells)
        ]
    return [cell.strip(" ") or " " for cell in cells]


def find_column_roles(head: Sequence[str]) -> ColumnRoles | None:
    """The roles that most of the first lines fit."""
    layouts = filter(None, (_with_delimiter(head, delimiter) for delimiter in _DELIMITERS))
    return max(layouts, key=lambda one: sum(bool(one.split(line)) for line in head), default=None)


def filled_rows(head: Sequence[str], delimiter: str) -> list[list[str]]:
    lines = [line for line in head if not line.startswith(("#", DOCUMENT_MARK))] or head
    return [row for line in lines if "".join(row := split_cells(line, delimiter)).strip()]


def _with_delimiter(head: Sequence[str], delimiter: str) -> ColumnRoles | None:
    rows = filled_rows(head, delimiter)
    if delimiter == " ":  # A space as a token leaves only the tag.
        rows = [[" ", *row] if len(row) == 1 and TAG.fullmatch(row[0]) else row for row in rows]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    full = [row for row in rows if len(row) == width]
    tags = [c for c in range(width) if 2 * sum(bool(TAG.fullmatch(r[c])) for r in full) > len(rows)]
    tags = [column for column in tags if column] or tags
    if not tags or width < 2:
        return None
    titles = [] if TAG.fullmatch(full[0][tags[0]]) else full[0]
    columns = [*zip(*(row for row in full if TAG.fullmatch(row[tags[0]])), strict=True)]
    others = [column for column in range(tags[0] or width) if column not in tags]
    named = [c for c, title in enumerate(titles) if _WORD_TITLE.fullmatch(title)]
    word = [*named, *(c for c in others if not _is_numbering(columns[c])), others[-1]][0]
    if word == 1 and width == 5 and 4 not in tags:
        tags = tags[:1]  # Universal NER's fourth column holds another corpus's tags.
    elif tags == [2, 3] and any(tag[2:] in _CHUNKS for tag in columns[2]):
        tags = [3]  # CoNLL-2003's third column holds phrase chunks.
    numbers = [c for c in others if c < word and _is_numbering(columns[c])]
    counters = [c for c in numbers if _changes(columns[c]) > 2 / 3]
    sentences = [c for c in numbers if c not in counters]
    sentences += [c for c, title in enumerate(titles) if _SENTENCE_TITLE.fullmatch(title)]
    sentences += [c for c in range(tags[-1] + 1, width) if _numbers_runs(columns[c])]
    return ColumnRoles(delimiter, width, word, tags, [c for c in sentences if c != word], counters)


def _is_numbering(cells: Sequence[str]) -> bool:
    is_name = all(len(cell) > 1 for cell in cells) and _changes(cells) < 1 / 2
    return is_name or all(cell == " " or cell[-1].isdecimal() for cell in cells)


def _numbers_runs(cells: Sequence[str]) -> bool:
    """A feature may be a number too, but it returns to its earlier values."""
    runs = [cell for cell, _ in groupby(cells)]
    is_numbers = all(cell[-1].isdecimal() for cell in runs)
    return is_numbers and 1 < len(runs) == len(set(runs)) and _changes(cells) < 1 / 2


def _changes(cells: Sequence[str]) -> float:
    """The share of cells that differ from the one above. An empty one repeats it."""
    changes = [cell not in (above, " ") for above, cell in pairwise(cells)]
    return sum(changes) / len(changes) if changes else 1
