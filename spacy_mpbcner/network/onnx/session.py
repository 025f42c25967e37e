"""Run an ONNX graph on the CPU, with as many threads as torch has."""

import os
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from ...core.errors import MpbcnerError

#: What an exported pipeline's package depends on.
REQUIREMENT = "onnxruntime>=1.22,<2"


class Session:
    def __init__(self, graph: bytes) -> None:
        self.graph = graph
        self._open()

    def run(self, inputs: Mapping[str, Tensor]) -> list[Tensor]:
        # A forked child has none of its parent's threads.
        if self._opened_for != (os.getpid(), torch.get_num_threads()):
            self._open()
        feed = {one.name: inputs[one.name].numpy() for one in self._session.get_inputs()}
        return [torch.from_numpy(output) for output in self._session.run(None, feed)]

    def __reduce__(self) -> tuple[type["Session"], tuple[bytes]]:
        return Session, (self.graph,)

    def _open(self) -> None:
        try:
            import onnxruntime
        except ModuleNotFoundError:
            raise MpbcnerError(
                "An exported pipeline needs onnxruntime. Install it, or the export extra."
            ) from None
        if hasattr(self, "_session") and self._opened_for[0] != os.getpid():
            _INHERITED.append(self._session)
        self._opened_for: tuple[int, int] = os.getpid(), torch.get_num_threads()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        # Or idle threads spin, and slow the other component and the decoding.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session: Any = onnxruntime.InferenceSession(
            self.graph, options, providers=["CPUExecutionProvider"]
        )


# Freeing a session joins its threads, which a forked child would wait on for ever.
_INHERITED: list[Any] = []
