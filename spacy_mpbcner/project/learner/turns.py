"""Guess ahead of the user, retrain, pick, score, and finish on request."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ...core.messages import Message
from ..store import guesses, passages
from ..store.database import Database, read_note, read_stamp, transaction, write_note
from ..store.records import confirmed_records
from ..store.types import Type, current_ids, list_types
from . import finishing
from .models import Model, ModelMaker

_AHEAD = 4
_PICKS = 12
_FEWEST_TO_TRAIN, _FEWEST_TO_SCORE = 3, 6
# After this long with no change, even one change is worth a run.
_QUIET_SECONDS = 45
TICK = 0.2


class _Superseded(Exception):
    """The user has changed the types, or asked for or cancelled the final run."""


class Learner:
    def __init__(self, db: Database, folder: Path, maker: ModelMaker) -> None:
        self._db, self._folder, self._maker = db, folder, maker
        self._models: list[Model] = []
        self._trained: Model | None = None
        self._guessed: set[int] = set()
        self._status: dict[str, Any] = {}
        self._orders: object = None
        self._named_for, self._trained_for = 0, [0, 0]
        self._failed_for: object = None
        self._stamp, self._changed, self._attended = [0, 0], 0.0, 0.0

    def take_turn(self) -> None:
        db, self._orders = self._db, self._read_orders()
        if (stamp := read_stamp(db)) != self._stamp:
            self._stamp, self._changed = stamp, time.monotonic()
        try:
            if self._failed_for != (stamp, self._orders):
                self._do_what_is_due()
            self._guess_ahead()
        except _Superseded:
            return
        except Exception as error:  # Whatever it is, the user is on the page and must be told.
            self._failed_for = stamp, self._orders
            if read_note(db, "finishing"):
                write_note(db, "finishing", False)
                self._failed_for = stamp, self._read_orders()
            unexpected = Message("project:unexpected", error=repr(error))
            problem = error.message if isinstance(error, MpbcnerError) else unexpected
            self._report(problem=problem.to_json())
        self._report(activity="idle", progress=None)

    def _do_what_is_due(self) -> None:
        db, is_finishing = self._db, read_note(self._db, "finishing")
        # One core is the page's, unless the user is waiting for us.
        self._maker.use_cores(spare=0 if is_finishing else 1)
        if self._named_for != self._stamp[0]:
            self._report(activity="naming", progress=None)
            self._use(self._trained)
        confirmed = passages.count_confirmed(db)
        scored_for = read_note(db, "score", {}).get("stamp", [0, 0])
        trains = self._is_due(self._trained_for, max(_FEWEST_TO_TRAIN, confirmed // 8))
        scores = self._is_due(scored_for, max(_FEWEST_TO_SCORE, confirmed // 3))
        if not (is_finishing or trains or scores):
            return
        with transaction(db, writes=False):
            stamp, types, records = read_stamp(db), list_types(db), confirmed_records(db)
        examples = list(records.values())
        marked = len({one.text for one in examples if one.entities})
        if is_finishing:
            self._finish(stamp, types, examples if marked else [])
            return
        if trains and marked >= _FEWEST_TO_TRAIN:
            self._use(self._train("training", "fast", types, examples))
            self._trained_for = stamp
            self._report(trained_on=len(examples), problem=None)
            self._pick(examples)
        if scores and marked >= _FEWEST_TO_SCORE:
            self._score(stamp, types, records)

    def _is_due(self, done_for: Sequence[int], enough: int) -> bool:
        (types, labels), is_quiet = self._stamp, time.monotonic() > self._changed + _QUIET_SECONDS
        return types != done_for[0] or labels - done_for[1] >= (1 if is_quiet else enough)

    def _train(
        self,
        activity: str,
        preset: str,
        types: Sequence[Type],
        examples: Sequence[Record],
        part: int = 0,
        parts: int = 1,
    ) -> Model:
        self._report(activity=activity, progress=part / parts)
        return self._maker.from_examples(
            types, examples, preset, lambda done: self._attend((part + done) / parts)
        )

    def _use(self, trained: Model | None) -> None:
        counted = read_stamp(self._db)[0]
        self._models, self._trained = self._with_names(trained), trained
        self._named_for, self._guessed = counted, set()
        self._report(can_guess=bool(self._models))
        self._guess_ahead()

    def _with_names(self, trained: Model | None) -> list[Model]:
        """Add a model for the types that `trained` lacks, if the encoder allows one."""
        models, types, ids = (
            [trained] if trained else [],
            list_types(self._db),
            current_ids(self._db),
        )
        known = {ids.get(one) for model in models for one in model.ids.values()}
        reason = None
        if lacking := {one.name: one.id for one in types if one.id not in known}:
            try:
                models.append(self._maker.from_names(types, "fast")._replace(ids=lacking))
            except MpbcnerError as error:
                reason = error.message.to_json()
        self._report(no_names=reason)
        return models

    def _guess_ahead(self) -> None:
        db = self._db
        while self._models and self._named_for == read_stamp(db)[0]:
            wanted = [*filter(None, [read_note(db, "open")]), *passages.upcoming(db, _AHEAD)]
            if (number := next((one for one in wanted if one not in self._guessed), None)) is None:
                return
            [spans] = self._maker.guess(self._models, [passages.load_passage(db, number).text])
            guesses.write_guesses(db, number, self._named_for, spans)
            self._guessed.add(number)

    def _pick(self, examples: list[Record]) -> None:
        """Each model picks from its own draw, so that types with no example get their turn."""
        self._report(activity="picking", progress=None)
        for model in reversed(self._models):  # The last picks come first.
            if picks := self._maker.pick(model, self._draw, _PICKS // len(self._models), examples):
                passages.put_first(self._db, [one.extra["id"] for one in picks])
            self._attend(None)

    def _draw(self, count: int) -> list[Record]:
        return [Record(text, [], {"id": n}) for n, text in passages.draw_new(self._db, count)]

    def _score(self, stamp: list[int], types: list[Type], records: dict[int, Record]) -> None:
        db, train = self._db, partial(self._train, "scoring", "fast", types)
        score, disputes = self._maker.judge(types, records, train)
        now = confirmed_records(db)
        unchanged = {n: spans for n, spans in disputes.items() if now.get(n) == records[n]}
        with transaction(db):
            if read_stamp(db)[0] == stamp[0]:
                write_note(db, "score", {"stamp": stamp} | score)
                guesses.replace_disputes(db, unchanged)

    def _finish(self, stamp: list[int], types: list[Type], examples: list[Record]) -> None:
        db, path = self._db, self._folder / finishing.MODEL
        self._report(activity="final", progress=None, problem=None)
        if read_note(db, "final") == stamp and path.is_dir():
            model = self._maker.load(path, types)
        else:
            if examples:
                model = self._train("final", "default", types, examples)
            else:
                model = self._maker.from_names(types, "default")
            self._maker.save(model, path)
            guesses.begin_run(db, stamp)
        self._report(activity="running", progress=None)
        finishing.read_all(db, partial(self._maker.guess, self._with_names(model)), self._attend)
        guesses.finish_run(db, stamp, [one.id for one in types])
        write_note(db, "finishing", False)

    def _attend(self, progress: float | None) -> None:
        """Long work calls this often, so that the user is never left behind it."""
        if time.monotonic() > self._attended + TICK:
            if self._read_orders() != self._orders:
                raise _Superseded
            self._report(progress=progress)
            self._guess_ahead()
            self._attended = time.monotonic()

    def _read_orders(self) -> object:
        is_finishing = bool(read_note(self._db, "finishing"))
        return is_finishing, is_finishing or read_stamp(self._db)[0], read_note(self._db, "retries")

    def _report(self, **changes: object) -> None:
        if self._status | changes != self._status:
            self._status |= changes
            write_note(self._db, "model", self._status)
