"""Trace a network into ONNX. Laying out a batch stays outside, so any shape will do."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import safetensors.torch
import torch
from onnx import ModelProto
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from ..engine.backend import ONNX_FILE, WEIGHTS_FILE, Rows
from .base import Network
from .encoder.dense import merged_state

# Any other input varies in its first axis alone.
_FREE_AXES = {"rows": (0, 1), "real": (0, 1), "arcs": (1,)}
_OPSET = 20


def export(network: Network, *, int8: bool) -> dict[str, bytes]:
    """The files that the ONNX back end runs."""
    if int8 and (encoder := network.own_encoder()):
        encoder.pieces.half()  # Or the table would be half of the file.
    probe = network.cpu().take(network.probe())
    inputs = {name: one.clone() for name, one in vars(probe).items() if isinstance(one, Tensor)}
    free = {
        name: {
            axis: torch.export.Dim.DYNAMIC
            for axis in _FREE_AXES.get(name, (0,))
            if value.shape[axis] > 1 and value.numel()
        }
        for name, value in inputs.items()
    }
    with _quiet():
        program = torch.onnx.export(
            _Traced(network, probe).eval(),
            kwargs={"inputs": inputs},
            dynamic_shapes={"inputs": free},
            input_names=list(inputs),
            opset_version=_OPSET,
            verbose=False,
        )
        assert program is not None
        model = program.model_proto
        del program
        for part in (model.graph, *model.graph.node, *model.graph.value_info):
            del part.metadata_props[:]  # Stack traces, with this machine's paths in them.
        onnx = _quantize(model) if int8 else model.SerializeToString()
    kept = {
        name: one for name, one in merged_state(network).items() if name in network.kept_weights
    }
    return {ONNX_FILE: onnx, WEIGHTS_FILE: safetensors.torch.save(kept)}


class _Traced(nn.Module):
    def __init__(self, network: Network, probe: Rows) -> None:
        super().__init__()
        self.network, self._probe = network, probe

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, ...]:
        return self.network.score(replace(self._probe, **inputs))


def _quantize(model: ModelProto) -> bytes:
    """Put the encoder's matrices into 8 bits. The head is small, and stays as it is."""
    weights = {one.name for one in model.graph.initializer if ".layers." in one.name}
    dense = [n.name for n in model.graph.node if n.op_type == "Gemm" and n.input[1] in weights]
    del model.graph.value_info[:]  # The quantizer transposes weights, and leaves these stale.
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "int8.onnx")
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul"],
            # It renames each Gemm as it splits off the bias.
            nodes_to_quantize=[f"{name}_MatMul" for name in dense],
            per_channel=True,
            # With all 8 bits, sums saturate on processors without VNNI.
            reduce_range=True,
        )
        return path.read_bytes()


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantizer give advice that is for us, and not for users."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
