"""Turn a pipeline into a small exported one, which learns from what the first finds in texts.

The student is the teacher's head and lowest layers, each with the feed-forward units that add the
most. It trains on the teacher's spans and the gold, with entities swapped for others of their
label. Held-out passages then set its score offset, and judge it.
"""

import hashlib
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import torch
from spacy.language import Language
from spacy.training import Example
from thinc.api import Adam

from ...core.bars import progress_bar
from ...core.entities import CERTAIN, Entity, Record, text_length
from ...core.errors import MpbcnerError, warn
from ...core.messages import say
from ...core.partial import complete_labels
from ...core.passages import PASSAGE_LENGTH, split_passages
from ...core.scoring import Scores
from ...corpus.docs import gold_doc
from ...model.network.encoder.shrinking import shrink
from ...pipeline.component import Mpbcner
from ...pipeline.training.schedule import Schedule
from ...pipeline.training.self_training import choose_passages
from ...pipeline.training.student_steps import steps_over
from ..deploy.exporting import export_pipeline, require_exporter
from ..files.loading import find_component, row_pipes, rule_pipes, span_pipes
from ..predict.prediction import lowered_threshold, with_predictions
from .state import State

_FEWEST_CHARACTERS, _ENOUGH_CHARACTERS = 2_000, 100_000
_MOST_READINGS = 16
_GOLD_COPIES = 4
# Half of what is held out sets the student's offset, and the other half judges it.
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 16_000
_WATCHED_CHARACTERS = 8_000
_RATE = 0.001
_SETTINGS = {
    **{"frozen_layers": 0, "rank": 64, "encoder_rate": 1.0, "head_rate": 1.0},
    **{"encoder_dropout": 0.0, "dropout": 0.1},
}
_LOWEST_SCORE = 0.02
# With so few weights, attention over a longer window would be a fifth of the time.
_WINDOW = 128


@dataclass(frozen=True)
class Recipe:
    layers: int = 3
    #: The share of each layer's feed-forward units that is kept.
    units: float = 1 / 3
    #: The most characters that the teacher labels, and that the student reads in all.
    taught: int = 250_000
    studied: int = 750_000


class Distilled(NamedTuple):
    """The figures are on held-out passages, with the teacher's entities for the gold ones."""

    characters_a_second: float
    agreement: dict[str, Any]
    passages: int
    lessons: list[Record]


def distil(
    nlp: Language,
    texts: Iterable[str],
    gold: Sequence[Record] = (),
    *,
    recipe: Recipe = Recipe(),
    state_file: Path | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Distilled:
    """Change `nlp` itself. Its verifier goes, and its other components stay as they are."""
    pointer = _find_pointer(nlp, gold)
    passages = _choose(texts, gold, recipe)
    state = State(state_file, _name_job(nlp, passages, gold, recipe), overwrite=overwrite)
    with _model_alone(nlp, pointer), torch.random.fork_rng():
        torch.manual_seed(0)
        lessons = _teach(nlp, passages, state, progress)
        held = _first(lessons, min(_HELD_OUT_SHARE * text_length(lessons), _MOST_HELD_OUT))
        lessons = lessons[len(held) :]
        _drop_verifier(nlp, pointer)
        _shrink(nlp, pointer, _first(lessons, _WATCHED_CHARACTERS), recipe)
        own = [one for record in gold for one in split_passages(record, PASSAGE_LENGTH)]
        studied = min(recipe.studied, _MOST_READINGS * text_length(lessons + own))
        _study(nlp, pointer, lessons + own * _GOLD_COPIES, studied, state, progress)
        _calibrate(nlp, pointer, held[1::2])
        export_pipeline(nlp, int8=True)
        return _judge(nlp, held[::2], lessons)


@contextmanager
def _model_alone(nlp: Language, pointer: Mpbcner) -> Iterator[None]:
    """The student keeps the rules and the rows, so it learns only the model's part."""
    faint, rows = pointer.threshold, row_pipes(nlp)
    later = [pipe.name for pipe in rule_pipes(nlp)] + [pipe.name for pipe in rows]
    with nlp.select_pipes(disable=later):
        if rows:  # Their faint candidates would be taught as certain.
            pointer.threshold = pointer.defaults["threshold"]
        try:
            yield
        finally:
            if rows:
                pointer.threshold = faint


def _find_pointer(nlp: Language, gold: Sequence[Record]) -> Mpbcner:
    require_exporter()
    find_component(nlp)
    pointer = span_pipes(nlp)[0]
    if not isinstance(pointer, Mpbcner) or pointer.holder.network.encoder is None:
        raise MpbcnerError("workflow:cannot_distil")
    if new := {one.label for record in gold for one in record.entities} - {*pointer.labels}:
        raise MpbcnerError("workflow:gold_has_new_labels", labels=sorted(new))
    return pointer


def _choose(texts: Iterable[str], gold: Sequence[Record], recipe: Recipe) -> list[Record]:
    passages = choose_passages(texts, gold, say("workflow:the_input"), most=recipe.taught)
    if (size := text_length(passages)) < _FEWEST_CHARACTERS:
        raise MpbcnerError("workflow:too_little_to_distil", size=size, enough=_ENOUGH_CHARACTERS)
    if size < min(_ENOUGH_CHARACTERS, recipe.taught / 2):
        warn("workflow:little_to_distil", size=size, enough=_ENOUGH_CHARACTERS)
    return passages


def _name_job(nlp: Language, *parts: object) -> str:
    digest = hashlib.sha256(repr(parts).encode())
    for pipe in span_pipes(nlp):
        digest.update(repr((pipe.threshold, pipe.overlaps)).encode())
        digest.update(pipe.to_bytes())
    return digest.hexdigest()


def _teach(nlp: Language, passages: list[Record], state: State, progress: bool) -> list[Record]:
    done = len(state.taught)
    found = _found(nlp, passages[done:])
    for entities in _shown(found, say("workflow:labelling"), done, len(passages), progress):
        state.taught.append(entities)
        state.save_if_due()
    if not any(state.taught):
        raise MpbcnerError("workflow:nothing_to_teach")
    return [Record(one.text, own) for one, own in zip(passages, state.taught, strict=True)]


def _drop_verifier(nlp: Language, pointer: Mpbcner) -> None:
    """Its judgement is in the lessons."""
    if (verifier := find_component(nlp)) is not pointer:
        for name in ("threshold", "overlaps", "set_ents"):
            setattr(pointer, name, getattr(verifier, name))
            nlp.get_pipe_config(pointer.name)[name] = getattr(verifier, name)
        nlp.remove_pipe(verifier.name)


def _shrink(nlp: Language, pointer: Mpbcner, watched: Sequence[Record], recipe: Recipe) -> None:
    pointer.finish_training()
    old, network = pointer.holder.blueprint, pointer.holder.network
    layers = min(recipe.layers, old.shape.layers)
    inner_width = math.ceil(old.shape.inner_width * recipe.units)
    shrink(network.encoder, layers, inner_width, lambda: list(_found(nlp, watched)))
    shape = replace(old.shape, layers=layers, inner_width=inner_width)
    window = min(old.settings.window, max(_WINDOW, 2 * old.settings.max_span))
    new = replace(old, shape=shape, settings=replace(old.settings, window=window, **_SETTINGS))
    student = pointer.holder.build(new)
    student.load_state_dict(network.state_dict())
    student.calibration.zero_()  # The teacher's offsets are in the lessons too.
    nlp.get_pipe_config(pointer.name)["model"] |= {"depth": layers, "window": window}


def _study(
    nlp: Language,
    pointer: Mpbcner,
    lessons: Sequence[Record],
    characters: int,
    state: State,
    progress: bool,
) -> None:
    steps, student = list(steps_over(lessons, characters)), pointer.holder.network
    student.load_state_dict(state.weights, strict=False)
    rates, optimizer = Schedule(_RATE, len(steps)), Adam()
    rest = [(step, next(rates)) for step in steps][state.step :]
    later = nlp.pipe_names[nlp.pipe_names.index(pointer.name) :]
    for step, optimizer.learn_rate in _shown(
        rest, say("pipeline:training"), state.step, len(steps), progress
    ):
        docs = nlp.pipe([one.text for one in step], disable=later)
        examples = [
            Example(doc, gold_doc(doc, one.entities, pointer.spans_key, complete_labels(one.extra)))
            for doc, one in zip(docs, step, strict=True)
        ]
        pointer.update(examples, sgd=optimizer)
        state.step += 1
        state.save_if_due(student)
    pointer.finish_training()
    state.save(student)


def _calibrate(nlp: Language, pointer: Mpbcner, held: Sequence[Record]) -> None:
    """Shift the scores, so that the threshold passes as many spans as it did for the teacher."""
    with lowered_threshold(nlp, _LOWEST_SCORE) as threshold:
        scores = [one.score for _, own in with_predictions(nlp, held) for one in own]
    ranked = sorted((one for one in scores if one and one != CERTAIN), reverse=True)
    if count := min(len(ranked), sum(len(record.entities) for record in held)):
        # Midway between the last span to keep and the first to drop.
        edge = torch.tensor([*ranked, _LOWEST_SCORE])[count - 1 : count + 1].logit().mean()
        pointer.holder.network.calibration += float(torch.tensor(threshold).logit(1e-3) - edge)


def _judge(nlp: Language, held: Sequence[Record], lessons: list[Record]) -> Distilled:
    scores, started = Scores(), time.perf_counter()
    for record, entities in zip(held, _found(nlp, held), strict=True):
        scores.add(record.entities, entities)
    speed = text_length(held) / (time.perf_counter() - started)
    return Distilled(speed, scores.to_dict(), len(held), lessons)


def _found(nlp: Language, passages: Sequence[Record]) -> Iterable[list[Entity]]:
    """Without a ruler's spans."""
    for _, entities in with_predictions(nlp, passages):
        yield [Entity(*one.key) for one in entities if one.score not in (None, CERTAIN)]


def _shown(items: Iterable[Any], title: str, done: int, total: int, progress: bool) -> Any:
    return progress_bar(items, shown=progress, desc=title, total=total, initial=done, smoothing=0)


def _first(records: Sequence[Record], characters: float) -> list[Record]:
    """Until they have that many."""
    sizes = accumulate((len(record.text) for record in records), initial=0)
    return [record for record, before in zip(records, sizes, strict=False) if before < characters]
