"""Walk through a document once, and fill in what each block means."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import merge

from ...core.blocks import CELL, HEADING, Block
from ...core.meaning import Field, Meaning
from .bodies import Body, OpenTable
from .columns import give_units, labels_of
from .fields import find_last_key, read_fields
from .heading_words import LONGEST_LABEL, NOTE, plain
from .naming import NamedCell, NamedRow
from .reading_order import TableStep, list_steps
from .red_figures import clear_emphasis, speaks_of_reversals
from .sections import Sections, rank_of
from .statements import Statement, find_statement
from .surroundings import InForce, Surroundings, says_continued
from .totals import mark_totals
from .units import choose_unit, read_labels

_ROW_NAMES_JOINT = " / "


def interpret(text: str, blocks: Sequence[Block]) -> list[Block]:
    """The same blocks in the same order, with their meaning."""
    tables: dict[int, list[int]] = defaultdict(list)
    for number, block in enumerate(blocks):
        if block.kind == CELL:
            tables[block.table].append(number)
    walk = _Walk(text, blocks)
    paragraphs = (number for number, block in enumerate(blocks) if block.kind != CELL)
    rows = (list_steps(text, blocks, own) for own in tables.values())
    # The rows of a table are read in turn with the tables and paragraphs inside its cells.
    streams: list[Iterator[int | TableStep]] = [paragraphs, *rows]
    for one in merge(*streams, key=_first_number):
        if isinstance(one, TableStep):
            walk.read_step(one)
        else:
            walk.read_paragraph(one)
    return walk.finish()


def _first_number(one: int | TableStep) -> int:
    return one.numbers[0] if isinstance(one, TableStep) else one


class _Walk:
    def __init__(self, text: str, blocks: Sequence[Block]) -> None:
        self._text, self._blocks = text, [*blocks]
        self._bodies: dict[int, Body] = {}
        self._start_sheet(None)

    def _start_sheet(self, name: str | int | None) -> None:
        self._sheet, self._sections, self._around = name, Sections(), Surroundings()
        self._tables: dict[int, OpenTable] = {}
        #: The table just passed, for as long as the next may be its rest, or a line its note.
        self._to_continue: OpenTable | None = None
        self._to_annotate: Body | None = None
        #: That of a paragraph that ends in a colon, whose value is the next.
        self._open_key = ""
        if name and (statement := find_statement(str(name))):
            self._around.state(statement._replace(is_standing=True))

    def _enter(self, number: int) -> Block:
        block = self._blocks[number]
        if (sheet := block.place.get("sheet")) != self._sheet:
            self._start_sheet(sheet)
        return block

    def read_paragraph(self, number: int) -> None:
        block = self._enter(number)
        line = self._text[block.start : block.end]
        section = self._sections.read(line, max(block.level, 1) if block.kind == HEADING else 0)
        is_statement = self._read_statement(line)
        outer = self._around.in_force()
        fields = read_fields(line, (), outer)
        is_title = block.kind == HEADING or rank_of(line)
        is_value = len(line) < LONGEST_LABEL and not (fields or is_statement or is_title)
        key, self._open_key = self._open_key if is_value else "", find_last_key(line)
        # With no key, a figure in prose is not clearly in a table's unit.
        holds, unit = choose_unit(read_labels((("key", key),) if key else ()), outer=outer)
        self._set(number, Meaning(None, section, key=key, holds=holds, unit=unit, fields=fields))
        if not (is_statement or says_continued(line)):
            if self._to_annotate or not fields:
                self._around.pass_line()
            self._to_continue = None
            if not NOTE.match(plain(line[:LONGEST_LABEL])):
                self._to_annotate = None

    def _read_statement(self, line: str) -> bool:
        statement = find_statement(line)
        if statement and statement.looks_back and self._to_annotate:
            _annotate(self._to_annotate, statement)
        elif statement:
            self._around.state(statement)
        return bool(statement)

    def read_step(self, step: TableStep) -> None:
        block, self._open_key = self._enter(step.numbers[0]), ""
        if (table := self._tables.get(block.table)) is None:
            table = self._tables[block.table] = OpenTable()
            goes_on = self._to_continue and table.go_on_from(self._to_continue, step)
            if not (goes_on or block.holder):
                self._around.end_table()
        if step.kind == "caption":
            self._read_caption(step, table)
            return
        for words in step.plains:  # As in the corner of a head.
            if "单位:" in words[:5] and self._read_statement(words):
                table.is_parted = True
        section = self._sections.titles + table.titles
        if step.kind == "head":
            table.add_head_row(step)
            for number in step.numbers:
                self._set(number, Meaning("header", section))
        else:
            body = table.add_row(step, section, self._around)
            self._bodies[id(body)] = self._to_annotate = body
            self._to_continue = table

    def _read_caption(self, step: TableStep, table: OpenTable) -> None:
        texts = [one.text for one in step.cells]
        if len(texts) > 1 and step.plains[-2].endswith(("单位", "币种")):
            texts[-2] += "："
        line = " ".join(texts)
        is_statement, goes_on = self._read_statement(line), says_continued(line)
        is_title = step.follows_gap and not (is_statement or goes_on)
        if is_title and not rank_of(line):
            self._around.end_table()
        table.is_parted |= is_title or is_statement
        for number, cell in zip(step.numbers, step.cells, strict=True):
            fields = read_fields(cell.text, (), self._around.in_force())
            self._set(number, Meaning("caption", self._sections.titles, fields=fields))
        if len(texts) == 1 and len(line) < LONGEST_LABEL and not (fields or goes_on):
            table.add_title(line, step.follows_gap)

    def finish(self) -> list[Block]:
        for body in self._bodies.values():
            give_units(body.rows, body.outer)
            self._add_unseen(body.rows)
            mark_totals(body.rows)
            for row, cell in _drain(body.rows):
                fields: tuple[Field, ...] = ()
                if ":" in cell.plain or len(cell.plain) > LONGEST_LABEL:
                    start, end, *_ = self._blocks[cell.number]
                    fields = read_fields(self._text[start:end], labels_of(cell), body.outer)
                names = row.section, cell.headings, _ROW_NAMES_JOINT.join(cell.row_names), cell.key
                figure = cell.holds, cell.unit, fields, cell.adds_up
                self._set(cell.number, Meaning(cell.role, *names, *figure, caveat=cell.caveat))
        return self._blocks

    def _add_unseen(self, rows: list[NamedRow]) -> None:
        """What the file says of the cells, and their text does not."""
        has_caveats = False
        for cell in (cell for row in rows for cell in row.cells):
            block = self._blocks[cell.number]
            cell.stored, cell.caveat = block.stored, block.meaning.caveat
            has_caveats |= bool(cell.caveat)
        if has_caveats:
            clear_emphasis(rows, self._has_reversals)

    @cached_property
    def _has_reversals(self) -> bool:
        return speaks_of_reversals(self._text)

    def _set(self, number: int, meaning: Meaning) -> None:
        self._blocks[number] = self._blocks[number]._replace(meaning=meaning)


def _drain(rows: list[NamedRow]) -> Iterator[tuple[NamedRow, NamedCell]]:
    """Each row is let go as its cells get their meaning, which takes its place in memory."""
    while rows:
        row = rows.pop()
        yield from ((row, cell) for cell in row.cells)


def _annotate(body: Body, note: Statement) -> None:
    above = body.outer
    if not (above and above.source == "caption"):
        body.outer = InForce(note, "note", True)
    elif [one.words for one in above.statement.units] != [one.words for one in note.units]:
        body.outer = above._replace(is_clear=False)
