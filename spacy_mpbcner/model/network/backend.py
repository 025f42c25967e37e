"""Run a network in torch, in whichever way suits the processor."""

import os
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ..engine.backend import ROWS_ON_A_CPU, WEIGHTS_FILE, Rows
from .base import Network
from .encoder.dense import PRODUCT, merged_state

_ROWS_ON_A_GPU = 16384
# oneDNN compiles and keeps 2 MB of code for each number of rows, so it is shown few.
_ROW_STEP = 16


class TorchBackend:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.rows_in_a_batch = _ROWS_ON_A_GPU if network.device.type == "cuda" else ROWS_ON_A_CPU
        _survive_forks()

    @torch.no_grad()
    def score(self, batch: Rows) -> list[NDArray[Any]]:
        network, device = self.network.eval(), self.network.device.type
        uses_onednn = device == "cpu" and _onednn_beats_mkl()
        # A GPU predicts in float16, which every card has, and which is finer than bfloat16.
        half = device == "cuda" and getattr(network.blueprint.settings, "mixed_precision", False)
        token = PRODUCT.set(_onednn_product if uses_onednn else functional.linear)
        try:
            with torch.autocast("cuda" if half else "cpu", enabled=half):
                outputs = network.score(network.take(_rounded_up(batch) if uses_onednn else batch))
        finally:
            PRODUCT.reset(token)
        return [output.cpu().numpy() for output in outputs]

    def weight(self, name: str) -> NDArray[np.float32]:
        return self.network.get_parameter(name).detach().cpu().numpy()

    def to_files(self) -> dict[str, bytes]:
        return {WEIGHTS_FILE: safetensors.torch.save(merged_state(self.network))}

    def __reduce__(self) -> tuple[type["TorchBackend"], tuple[Network]]:
        return TorchBackend, (self.network,)


@cache
def _survive_forks() -> None:
    """A forked child inherits torch's thread pool without its threads, and would wait for ever."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


@cache
def _onednn_beats_mkl() -> bool:
    """torch picks MKL, which is the faster on Intel's processors but much the slower on AMD's."""
    has_both = torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()
    return has_both and "AMD" in torch.cpu.get_capabilities().get("cpu_name", "")


def _onednn_product(states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return functional.linear(states.to_mkldnn(), weight, bias).to_dense()


def _rounded_up(batch: Rows) -> Rows:
    """With idle rows at the end, which nothing attends to."""
    idle = (0, -len(batch.ids) % _ROW_STEP)
    padded = {name: np.pad(getattr(batch, name), idle) for name in ("ids", "positions", "cells")}
    return replace(batch, **padded)
