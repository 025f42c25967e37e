"""Save the pipeline as it trains, to see how its spans draw apart."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ...core.errors import MpbcnerError, warn
from ..sharing import shareable


@registry.callbacks("mpbcner.Checkpoints.v1")
def make_checkpoints(path: Path, count: int = 3) -> Callable[[Language, dict[str, Any]], None]:
    """For `training.before_update`. The first is untrained, and the run's end is not among them."""

    def save(nlp: Language, progress: dict[str, Any]) -> None:
        step, steps = progress["step"], nlp.config.interpolate()["training"]["max_steps"]
        if not steps:
            raise MpbcnerError("Checkpoints are spread over a run, so set training.max_steps.")
        if step in {index * steps // count for index in range(count)}:
            folder = Path(path, f"step-{step:0{len(str(steps))}}")
            try:
                folder.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(".partial", ".", path) as scratch:
                    shareable(nlp).to_disk(new := Path(scratch, "new"))
                    new.rename(folder)
            except OSError as error:
                warn(f"Cannot write {folder}: {error.strerror}. Training goes on without it.")

    return save
