"""Learn from the rows that the user has confirmed, and fill in the other documents."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from ...core.entities import Entity, Record
from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...register.marking.rule_set import RuleSet
from ...register.rows.filler import RowFiller
from ...register.rows.judging import judge
from ...register.rows.learning import Taught, learn_rows
from ...register.rows.user_table import UserTable
from ...register.values.figures import Figures
from ..store import rows as store
from ..store.database import Database, count_up, read_note, transaction, write_note
from ..store.documents import last_document, load_document
from .columns import Columns, load_columns
from .work import BY_SHEET, completed, guessed_work, load_work, save_work

#: Makes a model that finds a document's candidates for these columns.
MakeProposer = Callable[[UserTable], Callable[[Record], Sequence[Entity]]]

_AHEAD = 4
# The user's latest work teaches. With more, a lesson would keep them waiting.
_MOST_TAUGHT = 100
# After this long with no change, even one change is worth a lesson.
_QUIET_SECONDS, _SECONDS_FOR_A_TURN = 10, 1


class RowLearner:
    def __init__(self, db: Database, make_proposer: MakeProposer) -> None:
        self._db, self._make_proposer = db, make_proposer
        self._columns = Columns()
        self._propose: Callable[[Record], Sequence[Entity]] | None = None
        self._fillers: list[RowFiller] = []
        self._status: dict[str, Any] = {}
        self._lesson = self._learned = self._answers = 0
        self._changed = 0.0
        self._idle_for: object = None
        self._failed_for: object = None

    def take_turn(self) -> bool:
        """Whether there is more to do."""
        db, columns = self._db, load_columns(self._db)
        if (answers := read_note(db, "row_answers", 0)) != self._answers:
            self._answers, self._changed = answers, time.monotonic()
        orders = columns.version, answers, read_note(db, "retries")
        if not columns.shown or self._failed_for == orders:
            return False
        if columns != self._columns:
            self._propose = self._propose if _names(columns) == _names(self._columns) else None
            self._columns, self._fillers = columns, []
        try:
            return self._do_what_is_due()
        except Exception as error:  # Whatever it is, the user is on the page and must be told.
            self._failed_for = orders
            unexpected = Message("project:unexpected", error=repr(error))
            problem = error.message if isinstance(error, MpbcnerError) else unexpected
            self._report(activity="idle", problem=problem.to_json())
            return False

    def _do_what_is_due(self) -> bool:
        is_quiet = time.monotonic() > self._changed + _QUIET_SECONDS
        enough = 1 if is_quiet else max(1, self._status.get("taught", 0) // 8)
        # A lesson can wait for the documents that the user is about to open.
        if not self._fillers or (self._answers - self._learned >= enough and not self._due(_AHEAD)):
            self._learn()
        state = self._lesson, read_note(self._db, "row_changes"), last_document(self._db)
        if state == self._idle_for or not (due := self._due()):
            self._idle_for = state
            self._report(activity="idle", problem=None)
            return False
        self._report(activity="filling", progress=None, problem=None)
        until = time.monotonic() + _SECONDS_FOR_A_TURN
        for number in due:
            self._fill(number)
            if time.monotonic() > until:
                break
        return True

    def _due(self, most: int | None = None) -> list[int]:
        """From the open document on. Beyond the next few, those with no guess come first."""
        listed, opened = store.list_documents(self._db), read_note(self._db, "open_rows")
        at = next((at for at, one in enumerate(listed) if one.id == opened), 0)
        left = [one for one in listed[at:] + listed[:at] if one.state not in store.CHECKED]
        left[_AHEAD:] = sorted(left[_AHEAD:], key=lambda one: one.lesson is not None)
        return [one.id for one in left[:most] if one.lesson != self._lesson]

    def _fill(self, number: int) -> None:
        columns, record = self._columns, load_document(self._db, number)
        spans, figures = self._candidates(number, record), Figures(record.text, record.blocks)
        guesses = (
            guessed_work(judge(one, one.offers(figures, spans, RuleSet())), one.table, columns)
            for one in self._fillers
        )
        work = reduce(partial(completed, columns=columns), guesses)
        with transaction(self._db):
            store.write_guess(self._db, number, self._lesson, work.amber(columns), work.to_json())

    def _candidates(self, number: int, record: Record) -> Sequence[Entity]:
        labels = _names(self._columns)
        if (spans := store.read_candidates(self._db, number, labels)) is not None:
            return spans
        self._propose = self._propose or self._make_proposer(self._columns.table)
        store.write_candidates(self._db, number, labels, found := self._propose(record))
        return found

    def _learn(self) -> None:
        db, columns, answers = self._db, self._columns, self._answers
        with transaction(db, writes=False):
            works = ((number, load_work(db, number)) for number, _ in store.worked_documents(db))
            checked = {n: work for n, work in works if work and work.checked & columns.ids}
        taught = []
        for at, number in enumerate(chosen := sorted([*checked][:_MOST_TAUGHT])):
            self._report(activity="learning", progress=at / len(chosen), problem=None)
            work, record = checked[number], load_document(db, number)
            if record.text:
                spans = self._candidates(number, record)
                taught.append((work.checked, Taught(record, spans, work.taught(columns) or [])))
        # A document teaches nothing about a column that was added after it was confirmed.
        common = columns.ids.intersection(*(ids for ids, _ in taught))
        learned = [
            learn_rows(
                replace(columns, shown=[one for one in columns.shown if one.id in wanted]).table,
                [one for ids, one in taught if ids >= wanted],
            )
            for wanted in dict.fromkeys(filter(None, (common, columns.ids)))
        ]
        self._fillers, lessons = [filler for filler, _ in learned], learned[0][1]
        absent = {one.id for one in columns.shown if one.name in lessons.absent_columns}
        with transaction(db):
            # Guesses from the same lesson still hold after a restart.
            if read_note(db, "row_lesson_for") != (stamp := [columns.version, answers]):
                write_note(db, "row_lesson_for", stamp)
                count_up(db, "row_lesson")
            self._lesson, self._learned = read_note(db, "row_lesson"), answers
            for number in checked if absent else ():
                self._hand_back(number, absent)
        self._report(
            taught=lessons.documents,
            absent=sorted(absent),
            has_misses=bool(lessons.not_found),
            troubles=[one.to_json() for one in lessons.troubles()],
            expectations=[one.to_json() for one in lessons.expectations() if lessons.expected],
        )

    def _hand_back(self, number: int, absent: set[int]) -> None:
        """People fill in a column such as 备注 for every file. The rest is then for the model."""
        work, nothing = load_work(self._db, number), frozenset[int]()
        if work and work.author == BY_SHEET and work.checked:
            cells = [(at, cell) for row in work.rows for at, cell in row.cells.items()]
            filled = {at for at, _ in cells}
            is_begun = filled <= absent and 2 * len(filled) <= len(work.checked)
            if is_begun and any(cell.meant for _, cell in cells):
                work = work._replace(sought=nothing, checked=nothing)
                save_work(self._db, number, work, load_columns(self._db))

    def _report(self, **changes: object) -> None:
        if self._status | changes != self._status:
            self._status |= changes
            write_note(self._db, "row_model", self._status)


def _names(columns: Columns) -> list[str]:
    return sorted(one.name for one in columns.shown)
