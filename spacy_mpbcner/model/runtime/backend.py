"""Run an exported network on the CPU."""

import os
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from ...core.errors import MpbcnerError
from ..engine.backend import ONNX_FILE, ROWS_ON_A_CPU, WEIGHTS_FILE, Rows

#: What an exported pipeline's package depends on.
REQUIREMENT = "onnxruntime>=1.22,<2"
# Freeing a session joins its threads, which a forked child would wait on for ever.
_INHERITED: list[Any] = []


class OnnxBackend:
    rows_in_a_batch = ROWS_ON_A_CPU

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = {name: files[name] for name in (WEIGHTS_FILE, ONNX_FILE)}
        self._weights = safetensors.numpy.load(files[WEIGHTS_FILE])
        self._owner = os.getpid()
        self._open()

    def score(self, batch: Rows) -> list[NDArray[Any]]:
        if self._opened_for != (os.getpid(), self._threads()):
            if self._opened_for[0] != os.getpid():
                _INHERITED.append(self._session)
            self._open()
        feed = {one.name: getattr(batch, one.name) for one in self._session.get_inputs()}
        return list(self._session.run(None, feed))

    def weight(self, name: str) -> NDArray[np.float32]:
        return self._weights[name]

    def to_files(self) -> dict[str, bytes]:
        return self._files

    def __reduce__(self) -> tuple[type["OnnxBackend"], tuple[dict[str, bytes]]]:
        return OnnxBackend, (self._files,)

    def _threads(self) -> int:
        """One in a forked child, or else as many as torch has or would have. 0 means all."""
        if os.getpid() != self._owner:
            return 1
        torch, given = sys.modules.get("torch"), os.environ.get("OMP_NUM_THREADS", "")
        return torch.get_num_threads() if torch else int(given) if given.isdecimal() else 0

    def _open(self) -> None:
        try:
            import onnxruntime
        except ModuleNotFoundError:
            raise MpbcnerError("model:needs_onnxruntime") from None
        # For a program that imported it before us, and for Windows builds that ignore the variable.
        onnxruntime.disable_telemetry_events()
        self._opened_for = os.getpid(), self._threads()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._opened_for[1]
        # Or idle threads spin, and slow the other component and the decoding.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session: Any = onnxruntime.InferenceSession(
            self._files[ONNX_FILE], options, providers=["CPUExecutionProvider"]
        )
