"""A training logger that shows every step, where spaCy's shows only the evaluations."""

import sys
from collections.abc import Callable
from typing import IO, Any

from spacy.language import Language
from spacy.util import registry

from ...core.bars import progress_bar
from ...core.messages import say
from ..scorer import MAIN_SCORE

Log = tuple[Callable[[dict[str, Any] | None], None], Callable[[], None]]


@registry.loggers("mpbcner.Progress.v1")
def make_logger() -> Callable[[Language, IO[str], IO[str]], Log]:
    def set_up(nlp: Language, stdout: IO[str] = sys.stdout, stderr: IO[str] = sys.stderr) -> Log:
        config = nlp.config.interpolate()
        steps = config["training"]["max_steps"]
        bar = progress_bar(
            None,
            # spaCy runs the steps from 0 to max_steps, both included.
            total=steps + 1 if steps else None,
            desc=say("pipeline:training"),
            unit=say("pipeline:step"),
            file=stderr,
            mininterval=0.2,
        )

        def log_step(info: dict[str, Any] | None) -> None:
            bar.update()
            if info is not None and info["step"] and config["paths"].get("dev"):
                f1 = 100 * info["other_scores"].get(MAIN_SCORE, info["score"])
                bar.write(say("pipeline:step_score", step=info["step"], f1=f1), file=stderr)

        return log_step, bar.close

    return set_up
