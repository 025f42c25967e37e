"""Choose a run's length from the sample's size, since there is no development set to stop it."""

import math
from collections.abc import Callable
from itertools import islice

from spacy.language import Language
from spacy.util import registry, resolve_dot_names, set_dot_to_object
from thinc.api import Config

from ...core.errors import MpbcnerError
from ..sharing import SHAREABLE
from ..span_pipe import SpanPipe

_EVALUATIONS = 5
# As many examples as spaCy initializes with, when the corpus has no end.
_STREAMED_SAMPLE = 100
#: In the meta: the training settings that were chosen for this sample, and their values as given.
PLANNED = "mpbcner_planned"


@registry.callbacks("mpbcner.Plan.v1")
def make_plan(
    base_steps: int, steps_per_1000_characters: float, share_after_a_start: float = 1.0
) -> Callable[[Language], None]:
    """Fill in those of `max_steps`, `eval_frequency` and the rate's schedule that are 0."""

    def plan(nlp: Language) -> None:
        training = nlp.config["training"]
        settled = nlp.config.interpolate()
        if settled["training"]["max_epochs"] > 0:
            raise MpbcnerError("pipeline:planned_in_steps")
        frozen = settled["training"]["frozen_components"]
        pipes = [p for name, p in nlp.components if isinstance(p, SpanPipe) and name not in frozen]
        for pipe in pipes:
            # spaCy does not initialize a sourced component, so it has not seen the sample.
            if pipe.name in nlp.disabled and pipe.holder.is_built:
                [corpus] = resolve_dot_names(settled, [settled["training"]["train_corpus"]])
                is_endless = settled["training"]["max_epochs"] < 0
                pipe.resume(islice(corpus(nlp), _STREAMED_SAMPLE if is_endless else None))
        sizes = [pipe.sample_size for pipe in pipes]
        wanted = base_steps + steps_per_1000_characters * max(sizes, default=0) / 1000
        if pipes and all(pipe.holder.is_warm for pipe in pipes):
            wanted *= share_after_a_start
        steps = settled["training"]["max_steps"] or math.ceil(wanted)
        evaluations = _EVALUATIONS if settled["paths"].get("dev") else 1
        frequency = settled["training"]["eval_frequency"] or math.ceil(steps / evaluations)
        frequency = min(frequency, steps)
        # spaCy saves model-best only at an evaluation, so the last step must be one.
        steps = math.ceil(steps / frequency) * frequency
        planned = [key for key in ("max_steps", "eval_frequency") if not settled["training"][key]]
        training |= {"max_steps": steps, "eval_frequency": frequency}
        schedule = training["optimizer"].get("learn_rate")
        if isinstance(schedule, dict) and schedule.get("total_steps") == 0:
            schedule["total_steps"] = steps + 1
            planned.append("optimizer.learn_rate.total_steps")
        training["before_to_disk"] = training.get("before_to_disk") or {"@callbacks": SHAREABLE}
        nlp.meta[PLANNED] = dict.fromkeys(planned, 0)

    return plan


def unplanned(nlp: Language) -> Config:
    """The config as it was given, for a run on another sample."""
    config = nlp.config.copy()
    for key, given in nlp.meta.get(PLANNED, {}).items():
        set_dot_to_object(config, f"training.{key}", given)
    return config
