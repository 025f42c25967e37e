"""Save the pipeline as it trains, to see how its spans draw apart."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ...core.errors import MpbcnerError, warn
from ...core.scratch import scratch_in
from ..sharing import shareable


@registry.callbacks("mpbcner.Checkpoints.v1")
def make_checkpoints(path: Path, count: int = 3) -> Callable[[Language, dict[str, Any]], None]:
    """For `training.before_update`. The first is untrained, and the run's end is not among them."""

    def save(nlp: Language, progress: dict[str, Any]) -> None:
        step, steps = progress["step"], nlp.config.interpolate()["training"]["max_steps"]
        if not steps:
            raise MpbcnerError("pipeline:checkpoints_need_steps")
        if step in {index * steps // count for index in range(count)}:
            folder = Path(path, f"step-{step:0{len(str(steps))}}")
            try:
                with scratch_in(folder.parent) as scratch:
                    shareable(nlp).to_disk(new := scratch / "new")
                    new.rename(folder)
            except OSError as error:
                warn("pipeline:checkpoint_lost", path=folder, error=error)

    return save
