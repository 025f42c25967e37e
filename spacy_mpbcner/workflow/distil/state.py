"""How far a distillation has come, in one file, so that a kill costs a minute at most."""

import json
import time
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from ...core.entities import Entity
from ...core.errors import MpbcnerError
from ...model.network.encoder.dense import merged_state
from ..files.outputs import new_file

_KEY = "mpbcner_distil"
_SECONDS_BETWEEN_SAVES = 60
# Most of the student's size, and it never learns.
_LEFT_OUT = "encoder.pieces.weight"


class State:
    """`job` names the teacher, the texts and the settings. With no `path`, nothing is kept."""

    def __init__(self, path: Path | None, job: str, *, overwrite: bool) -> None:
        self._path, self._job, self._saved_at = path, job, time.monotonic()
        #: The teacher's entities, for the passages that it has read.
        self.taught: list[list[Entity]] = []
        self.step = 0
        self.weights: dict[str, Tensor] = {}
        if path is None or not path.exists():
            return
        try:
            with safe_open(path, "pt") as file:
                saved = json.loads(file.metadata()[_KEY])
            weights = safetensors.torch.load(path.read_bytes())
        except (OSError, SafetensorError, KeyError, TypeError):
            raise MpbcnerError("workflow:not_a_distillation", path=path) from None
        if saved["job"] == job:
            self.taught = [[Entity(*one) for one in own] for own in saved["taught"]]
            self.step, self.weights = saved["step"], weights
        elif not overwrite:
            raise MpbcnerError("workflow:other_distillation", path=path)

    def save_if_due(self, student: nn.Module | None = None) -> None:
        if time.monotonic() - self._saved_at >= _SECONDS_BETWEEN_SAVES:
            self.save(student)

    def save(self, student: nn.Module | None) -> None:
        if self._path is not None:
            weights = merged_state(student) if student else {}
            weights.pop(_LEFT_OUT, None)
            about = json.dumps({"job": self._job, "taught": self.taught, "step": self.step})
            with new_file(self._path, overwrite=True) as stream:
                stream.write(safetensors.torch.save(weights, {_KEY: about}))
        self._saved_at = time.monotonic()
