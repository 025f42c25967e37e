"""Walk through a document once, and fill in what each block means."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.blocks import CELL, HEADING, Block
from ...core.meaning import Field, Meaning
from .fields import find_fields
from .naming import NamedRow, Namer, as_label
from .sections import Sections, rank_of
from .statements import Statement, find_statement
from .steps import Step, list_steps
from .surroundings import InForce, Surroundings, says_continued
from .totals import mark_totals
from .units import Labels, choose_unit, give_units, labels_of, read_labels
from .vocabulary import LONGEST_LABEL, is_figure

_ROW_NAMES_JOINT = " / "


def interpret(text: str, blocks: Sequence[Block]) -> list[Block]:
    """The same blocks in the same order, with their meaning."""
    tables: dict[int, list[int]] = defaultdict(list)
    for number, block in enumerate(blocks):
        if block.kind == CELL:
            tables[block.table].append(number)
    # The rows of a table are read in turn with the tables and paragraphs inside its cells.
    steps = {
        min(one.numbers): one for own in tables.values() for one in list_steps(text, blocks, own)
    }
    walk = _Walk(text, blocks)
    for number, block in enumerate(blocks):
        if block.kind != CELL:
            walk.read_paragraph(number)
        elif step := steps.pop(number, None):
            walk.read_step(step)
    return walk.finish()


@dataclass
class _Body:
    """The rows under one head, through repeats of it and over the ends of pages."""

    head: list[list[str]]
    outer: InForce | None = None
    rows: list[NamedRow] = field(default_factory=list)
    sections: list[tuple[str, ...]] = field(default_factory=list)


@dataclass
class _OpenTable:
    namer: Namer
    body: _Body | None = None
    head: list[list[str]] = field(default_factory=list)
    last_row: Step | None = None
    #: Whether a title or a statement has come since the last row.
    is_parted: bool = True
    titles: tuple[str, ...] = ()


class _Walk:
    def __init__(self, text: str, blocks: Sequence[Block]) -> None:
        self._text, self._blocks = text, [*blocks]
        self._bodies: list[_Body] = []
        self._sheet: object = None
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._sections, self._around = Sections(), Surroundings()
        self._tables: dict[int, _OpenTable] = {}
        #: The table just passed, for as long as the next one may be the rest of it.
        self._previous: _OpenTable | None = None
        self._last_body: _Body | None = None
        self._open_key = ""

    def _enter(self, block: Block) -> None:
        if (sheet := block.place.get("sheet")) != self._sheet:
            self._sheet = sheet
            self._start_afresh()
            if statement := find_statement(str(sheet or "")):
                self._around.state(statement._replace(is_standing=True))

    def read_paragraph(self, number: int) -> None:
        block = self._blocks[number]
        self._enter(block)
        line = self._text[block.start : block.end]
        section = self._sections.read(line, max(block.level, 1) if block.kind == HEADING else 0)
        key, self._open_key = self._open_key, ""
        is_statement = self._read_statement(line)
        outer = self._around.in_force()
        meaning = Meaning(section=section, fields=_read_fields(line, (), outer))
        if meaning.fields or is_statement:
            key = ""
        if key and len(line) < LONGEST_LABEL and block.kind != HEADING and not rank_of(line):
            holds, unit = choose_unit(read_labels((("key", key),)), outer=outer)
            meaning = meaning._replace(key=key, holds=holds, unit=unit)
        elif outer:  # A figure in prose is seldom in a table's unit, but it is in its currency.
            meaning = meaning._replace(unit=choose_unit(read_labels(()), outer=outer)[1])
        self._set(number, meaning)
        if line.endswith((":", "：")) and (fields := find_fields(line[-LONGEST_LABEL:])):
            self._open_key = fields[-1].key
        if not (is_statement or says_continued(line)):
            self._previous = None
            if self._last_body or not meaning.fields:
                self._around.pass_line()
            if not line.startswith(("注", "备注", "说明")):
                self._last_body = None

    def _read_statement(self, line: str) -> bool:
        statement = find_statement(line)
        if statement and statement.looks_back:
            self._note_below(statement)
        elif statement:
            self._around.state(statement)
        return bool(statement)

    def _note_below(self, note: Statement) -> None:
        if body := self._last_body:
            above = body.outer
            if not (above and above.source == "caption"):
                body.outer = InForce(note, "note", True)
            elif [one.words for one in above.statement.units] != [one.words for one in note.units]:
                body.outer = above._replace(is_clear=False)

    def read_step(self, step: Step) -> None:
        block = self._blocks[step.numbers[0]]
        self._enter(block)
        self._open_key = ""
        if (table := self._tables.get(block.table)) is None:
            table = self._tables[block.table] = self._open_table(step, block)
        if step.kind == "caption":
            self._read_caption(step, table)
            return
        for words in step.plains:  # As in the corner of a head.
            if "单位:" in words[:5] and self._read_statement(words):
                table.is_parted = True
        if step.kind == "head":
            self._read_head(step, table)
        else:
            self._read_row(step, table)

    def _open_table(self, step: Step, block: Block) -> _OpenTable:
        table, before = _OpenTable(Namer(step.width)), self._previous
        if before and before.namer.width == step.width and before.body:
            if step.kind == "row" and _are_alike(before.last_row, step):
                table.namer.take_head(before.namer)
                table.body, table.last_row = before.body, before.last_row
                return table
            if step.kind == "head" and before.body.head[:1] == [step.plains]:
                table.body = before.body
                return table
        if not block.holder:
            self._around.end_table()
        return table

    def _read_caption(self, step: Step, table: _OpenTable) -> None:
        texts = [one.text for one in step.cells]
        if len(texts) > 1 and step.plains[-2].endswith(("单位", "币种")):
            texts[-2] += "："
        line = " ".join(texts)
        is_statement = self._read_statement(line)
        is_title = step.follows_gap and not (is_statement or says_continued(line))
        if is_title and not rank_of(line):
            self._around.end_table()
            table.titles = ()
        table.is_parted |= is_title or is_statement
        for number, cell in zip(step.numbers, step.cells, strict=True):
            fields = _read_fields(cell.text, (), self._around.in_force())
            self._set(number, Meaning("caption", self._sections.titles, fields=fields))
        is_named = len(texts) == 1 and not fields
        if is_named and len(line) < LONGEST_LABEL and not says_continued(line):
            # The table's own title, and that of the rows that come next.
            is_first = is_title or table.last_row is None
            kept = table.titles[:1] if table.titles and (rank_of(line) or not is_title) else ()
            table.titles = (*kept, as_label(line)) if is_first or kept else ("", as_label(line))

    def _read_head(self, step: Step, table: _OpenTable) -> None:
        if step.plains[0] != "栏次":  # It only numbers the columns.
            table.head.append(step.plains)
            table.namer.add_head_row(step.cells)
        for number in step.numbers:
            self._set(number, Meaning("header", self._section_of(table)))

    def _section_of(self, table: _OpenTable) -> tuple[str, ...]:
        return self._sections.titles + tuple(filter(None, table.titles))

    def _read_row(self, step: Step, table: _OpenTable) -> None:
        body = table.body
        if not body or table.head or table.is_parted:
            outer = self._around.take()
            goes_on = (
                table.head == body.head if body and table.head else _are_alike(table.last_row, step)
            )
            if not (goes_on or table.head):
                table.namer.forget_head()
            is_restated = outer and outer.source == "caption" and body and outer != body.outer
            if (
                not (body and goes_on)
                or is_restated
                or (table.head and table.is_parted and outer != body.outer)
            ):
                head = table.head or (body.head if body and goes_on else [])
                body = table.body = _Body(head, outer)
                self._bodies.append(body)
        assert body
        body.rows.append(table.namer.name_row(step.numbers, step.cells, step.roles, step.plains))
        section = self._section_of(table)
        body.sections.append(body.sections[-1] if body.sections[-1:] == [section] else section)
        table.head, table.is_parted, table.last_row = [], False, step
        self._previous, self._last_body = table, body

    def finish(self) -> list[Block]:
        for body in self._bodies:
            give_units(body.rows, body.outer)
            mark_totals(body.rows)
            for row, section in zip(body.rows, body.sections, strict=True):
                for cell in row.cells:
                    name = _ROW_NAMES_JOINT.join(cell.row_names)
                    fields: tuple[Field, ...] = ()
                    if ":" in cell.plain or len(cell.plain) > LONGEST_LABEL:
                        start, end, *_ = self._blocks[cell.number]
                        fields = _read_fields(self._text[start:end], labels_of(cell), body.outer)
                    own = cell.key, cell.holds, cell.unit, fields, cell.adds_up
                    self._set(cell.number, Meaning(cell.role, section, cell.headings, name, *own))
        return self._blocks

    def _set(self, number: int, meaning: Meaning) -> None:
        self._blocks[number] = self._blocks[number]._replace(meaning=meaning)


def _read_fields(line: str, labels: Labels, outer: InForce | None) -> tuple[Field, ...]:
    """`labels` are those of the cell that the line stands in."""
    fields: list[Field] = []
    above: Labels = ()
    for key, start, end in find_fields(line):
        own: Labels = (("key", key),)
        if start == end:  # 金额（万元）：小写：86
            above = own
            continue
        said = read_labels((*own, *above, *labels))
        fields.append(Field(start, end, key, *choose_unit(said, outer=outer)))
        above = above if key in ("大写", "小写") else ()
    return tuple(fields)


def _are_alike(above: Step | None, below: Step) -> bool:
    """Whether two rows have their figures in the same columns, as those of one list do."""
    if above is None or below.plains[0].endswith(":"):
        return False
    upper, lower = (
        {cell.left: is_figure(words) for cell, words in zip(one.cells, one.plains, strict=True)}
        for one in (above, below)
    )
    shared = (upper.keys() & lower.keys()) - {0}
    is_as_full = 2 * len(lower) > len(upper)
    return (
        is_as_full
        and any(upper[at] for at in shared)
        and all(upper[at] == lower[at] for at in shared)
    )
