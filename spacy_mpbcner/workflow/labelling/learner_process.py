"""The learner's process, and the pipelines that mark a project's passages."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.util import registry
from transformers.utils.logging import disable_progress_bar, set_verbosity_error

from ...core.entities import Entity, Record
from ...core.errors import MpbcnerError
from ...corpus.picking.pool import draw_pool
from ...model.network.pointer.kept_states import keeping_states
from ...project.learner.models import Model
from ...project.learner.turns import TICK, Learner
from ...project.rows.learner import RowLearner
from ...project.session import Session
from ...project.store.database import connected
from ...project.store.guesses import Guess
from ...project.store.types import Type
from ...register.rows.user_table import UserTable
from ..files.loading import load_pipeline
from ..files.saving import save_pipeline
from ..predict.prediction import predict_records, with_predictions
from ..suggest.suggesting import pick_doubtful
from ..train.from_table import make_proposer
from ..train.training import fit
from .unseen_scores import judge_unseen

_EACH_STEP = "mpbcner.internal.EachStep"
# No guess is made while a pool is read, so its size follows the machine's speed.
_SMALLEST_POOL, _LARGEST_POOL, _SECONDS_FOR_A_POOL = 40, 1000, 12


def keep_learning(session: Session) -> None:
    disable_progress_bar()
    set_verbosity_error()
    # When the disk is full this ends, and the page offers to start it again.
    with suppress(MpbcnerError), connected(session.folder, durable=False) as db, keeping_states():
        passages = Learner(db, session.folder, PipelineMaker(session.training))
        rows = RowLearner(db, partial(propose_with, session.training))
        while True:
            passages.take_turn()
            time.sleep(0 if rows.take_turn() else TICK)


def propose_with(training: Mapping[str, Any], table: UserTable) -> Callable[[Record], list[Entity]]:
    nlp = make_proposer(table, **training)
    return lambda record: next(with_predictions(nlp, [record]))[1]


class PipelineMaker:
    """The learner's `ModelMaker`. `training` holds keywords for `fit`."""

    judge = staticmethod(judge_unseen)

    def __init__(self, training: Mapping[str, Any]) -> None:
        self._training, self._threads = training, torch.get_num_threads()
        self._pool = _SMALLEST_POOL

    def use_cores(self, *, spare: int) -> None:
        torch.set_num_threads(max(1, self._threads - spare))

    def from_names(self, types: Sequence[Type], preset: str) -> Model:
        words = {one.name: one.description for one in types}
        nlp = fit(None, words, preset=preset, progress=False, **self._training)
        return Model(nlp, {one.name: one.id for one in types})

    def from_examples(
        self,
        types: Sequence[Type],
        records: Sequence[Record],
        preset: str,
        each_step: Callable[[float], None],
    ) -> Model:
        """Of the types that have an example, since it would learn never to mark the others."""

        def before_update(nlp: Language, step: Mapping[str, Any]) -> None:
            each_step(step["step"] / (nlp.config["training"]["max_steps"] or 1))

        registry.callbacks.register(_EACH_STEP, func=lambda: before_update)
        overrides = {"training.before_update": {"@callbacks": _EACH_STEP}}
        options = {
            **self._training,
            "overrides": {**self._training.get("overrides", {}), **overrides},
        }
        used = {entity.label for record in records for entity in record.entities}
        words = {one.name: one.description for one in types if one.name in used}
        nlp = fit(records, words, preset=preset, progress=False, **options)
        nlp.config["training"]["before_update"] = None
        return Model(nlp, {one.name: one.id for one in types if one.name in used})

    def save(self, model: Model, path: Path) -> None:
        save_pipeline(model.nlp, path, overwrite=True)

    def load(self, path: Path, types: Sequence[Type]) -> Model:
        nlp = load_pipeline(path, gpu_id=self._training.get("gpu_id", -1))
        labels = nlp.pipe_labels["mpbcner"]
        return Model(nlp, {one.name: one.id for one in types if one.name in labels})

    def guess(self, models: Sequence[Model], texts: Sequence[str]) -> list[list[Guess]]:
        guesses: list[list[Guess]] = [[] for _ in texts]
        for nlp, ids in models:
            for own, record in zip(guesses, predict_records(nlp, map(Record, texts)), strict=True):
                own += [(*e[:2], ids[e.label], e.score) for e in record.entities if e.label in ids]
        return guesses

    def pick(
        self, model: Model, draw: Callable[[int], list[Record]], count: int, examples: list[Record]
    ) -> list[Record]:
        if not (pool := draw_pool(draw(2 * self._pool), examples, self._pool)):
            return []
        begun = time.perf_counter()
        picks = pick_doubtful(model.nlp, pool, count, examples)
        fitting = int(len(pool) * _SECONDS_FOR_A_POOL / (time.perf_counter() - begun))
        self._pool = min(max(fitting, _SMALLEST_POOL), _LARGEST_POOL)
        return picks
