"""The background process: guess ahead of the user, retrain, pick, score, and finish on request."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import torch
from transformers.utils.logging import disable_progress_bar, set_verbosity_error

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ...corpus.project import passages
from ...corpus.project.database import (
    Database,
    connected,
    read_note,
    read_stamp,
    transaction,
    write_note,
)
from ...corpus.project.records import confirmed_records
from ...corpus.project.types import Type, current_ids, list_types
from ...network.pointer.readings import keeping_readings
from ..files.loading import load_pipeline
from ..files.saving import save_pipeline
from ..suggest.suggesting import draw_pool, pick_doubtful
from . import finishing, scoring
from .models import Model, from_examples, from_names, guess
from .session import Session

_AHEAD = 4
_PICKS = 12
# No guess is made while a pool is read, so its size follows the machine's speed.
_SMALLEST_POOL, _LARGEST_POOL, _SECONDS_FOR_A_POOL = 40, 1000, 12
_FEWEST_TO_TRAIN, _FEWEST_TO_SCORE = 3, 6
# After this long with no change, even one change is worth a run.
_QUIET_SECONDS = 45
_TICK = 0.2


class _Superseded(Exception):
    """The user has changed the types, or asked for or cancelled the final run."""


def work(session: Session) -> None:
    disable_progress_bar()
    set_verbosity_error()
    # When the disk is full this ends, and the page offers to start it again.
    with suppress(MpbcnerError), connected(session.folder, durable=False) as db, keeping_readings():
        learner = Learner(db, session)
        while True:
            learner.take_turn()
            time.sleep(_TICK)


class Learner:
    def __init__(self, db: Database, session: Session) -> None:
        self._db, self._session, self._threads = db, session, torch.get_num_threads()
        self._models: list[Model] = []
        self._trained: Model | None = None
        self._guessed: set[int] = set()
        self._status: dict[str, Any] = {}
        self._orders: object = None
        self._pool = _SMALLEST_POOL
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
            self._report(problem=str(error) if isinstance(error, MpbcnerError) else repr(error))
        self._report(activity="idle", progress=None)

    def _do_what_is_due(self) -> None:
        db, is_finishing = self._db, read_note(self._db, "finishing")
        # One core is the page's, unless the user is waiting for us.
        torch.set_num_threads(self._threads if is_finishing else max(1, self._threads - 1))
        if self._named_for != self._stamp[0]:
            self._report(activity="naming", progress=None)
            self._use(self._trained)
        [(confirmed,)] = db.execute("SELECT count(*) FROM passages WHERE state = 'confirmed'")
        scored_for = read_note(db, "score", {}).get("stamp", [0, 0])
        trains = self._is_due(self._trained_for, max(_FEWEST_TO_TRAIN, confirmed // 8))
        scores = self._is_due(scored_for, max(_FEWEST_TO_SCORE, confirmed // 3))
        if not (is_finishing or trains or scores):
            return
        with transaction(db, writes=False):
            stamp, types, records = read_stamp(db), list_types(db), confirmed_records(db)
        examples = list(records.values())
        lessons = len({one.text for one in examples if one.entities})
        if is_finishing:
            self._finish(stamp, types, examples if lessons else [])
            return
        if trains and lessons >= _FEWEST_TO_TRAIN:
            self._use(self._train("training", "fast", types, examples))
            self._trained_for = stamp
            self._report(trained_on=len(examples), problem=None)
            self._pick(examples)
        if scores and lessons >= _FEWEST_TO_SCORE:
            train = partial(self._train, "scoring", "fast", types)
            scoring.cross_validate(db, stamp, types, records, train)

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
        training = self._session.training
        return from_examples(
            types, examples, preset, training, lambda done: self._attend((part + done) / parts)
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
                models.append(Model(from_names(types, "fast", self._session.training), lacking))
            except MpbcnerError as error:
                reason = str(error)
        self._report(no_names=reason)
        return models

    def _guess_ahead(self) -> None:
        db = self._db
        while self._models and self._named_for == read_stamp(db)[0]:
            wanted = [*filter(None, [read_note(db, "open")]), *passages.upcoming(db, _AHEAD)]
            if (number := next((one for one in wanted if one not in self._guessed), None)) is None:
                return
            [spans] = guess(self._models, [passages.load_passage(db, number).text])
            values = [number, self._named_for, json.dumps(spans)]
            db.execute("REPLACE INTO guesses VALUES (?, ?, ?)", values)
            self._guessed.add(number)

    def _pick(self, examples: list[Record]) -> None:
        """Each model picks from its own draw, so that types with no example get their turn."""
        self._report(activity="picking", progress=None)
        for nlp, _ in reversed(self._models):  # The last picks come first.
            rows = self._db.execute(
                "SELECT id, text FROM passages WHERE id IN "
                "(SELECT id FROM passages WHERE state = 'new' ORDER BY random() LIMIT ?)",
                [2 * self._pool],
            )
            drawn = [Record(text, [], {"id": number}) for number, text in rows]
            if pool := draw_pool(drawn, examples, self._pool):
                begun = time.perf_counter()
                picks = pick_doubtful(nlp, pool, _PICKS // len(self._models), examples)
                fitting = int(len(pool) * _SECONDS_FOR_A_POOL / (time.perf_counter() - begun))
                self._pool = min(max(fitting, _SMALLEST_POOL), _LARGEST_POOL)
                passages.put_first(self._db, [one.extra["id"] for one in picks])
            self._attend(None)

    def _finish(self, stamp: list[int], types: list[Type], examples: list[Record]) -> None:
        db, path = self._db, self._session.folder / finishing.MODEL
        self._report(activity="final", progress=None, problem=None)
        if read_note(db, "final") == stamp and path.is_dir():
            nlp = load_pipeline(path, gpu_id=self._session.training.get("gpu_id", -1))
            labels = nlp.pipe_labels["mpbcner"]
            model = Model(nlp, {one.name: one.id for one in types if one.name in labels})
        else:
            if examples:
                model = self._train("final", "default", types, examples)
            else:
                nlp = from_names(types, "default", self._session.training)
                model = Model(nlp, {one.name: one.id for one in types})
            save_pipeline(model.nlp, path, overwrite=True)
            with transaction(db):
                db.execute("DELETE FROM findings")
                write_note(db, "final", stamp)
        self._report(activity="running", progress=None)
        finishing.read_all(db, self._with_names(model), self._attend)
        write_note(db, "finishing", False)

    def _attend(self, progress: float | None) -> None:
        """Long work calls this often, so that the user is never left behind it."""
        if time.monotonic() > self._attended + _TICK:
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
