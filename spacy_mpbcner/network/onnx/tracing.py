"""Trace a network into an ONNX graph, for any batch size and length."""

import logging
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..batch import Batch, collate
from ..finder import Ranked
from ..layer import Packing
from ..layout import Layout
from ..model import Network
from ..texts import cut_into_pieces, place_text
from ..verifier.judge import MarkedRows
from ..verifier.marking import Marked
from ..verifier.model import Verifier
from .exported import GRAPH_INPUTS, finder_inputs, judge_inputs
from .quantizing import quantize

# Several lengths, so that a size of 1 in a probe is a constant.
_PROBES = ("1 2", "1 2 3", "1 2 3 4 5 6")
# Any other input varies in its first axis alone.
_FREE_AXES = {"rows": (0, 1), "real": (0, 1), "arcs": (1,)}
_OPSET = 20

Inputs = Mapping[str, Tensor]


def trace_finder(network: Network, *, int8: bool) -> bytes:
    encoder, vocabulary = network.encoder, network.blueprint.vocabulary
    assert encoder is not None and vocabulary is not None
    texts = [place_text(network, text, *vocabulary.read(text), []) for text in _PROBES]
    probe = collate(cut_into_pieces(network, texts), network.device)

    def run(inputs: Inputs) -> Sequence[Tensor]:
        layout = Layout(_packing(inputs), *(inputs[name] for name in Layout._fields[1:]))
        graph = probe.graph and tuple(inputs[name] for name in GRAPH_INPUTS)
        own: dict[str, Any] = {name: inputs[name] for name in Batch._fields if name in inputs}
        own |= {"graph": graph, "longest": network.settings.max_span}
        return tuple(network.rank_encoded(encoder(layout), probe._replace(**own)))

    return _trace(network, run, finder_inputs(probe, encoder.arrangement), Ranked._fields, int8)


def trace_judge(verifier: Verifier, *, int8: bool) -> bytes:
    spans = [Marked(np.zeros(length, dtype=np.int64), 0, 1) for length in (2, 3, 5, 6)]

    def run(inputs: Inputs) -> Sequence[Tensor]:
        named = (inputs[name] for name in MarkedRows._fields[1:])
        return (verifier(MarkedRows(_packing(inputs), *named)),)

    return _trace(verifier, run, judge_inputs(verifier.lay_out(spans)), ["vectors"], int8)


class _Traced(nn.Module):
    def __init__(self, network: nn.Module, run: Callable[[Inputs], Sequence[Tensor]]) -> None:
        super().__init__()
        self.network, self._run = network, run

    def forward(self, inputs: Inputs) -> Sequence[Tensor]:
        return self._run(inputs)


def _packing(inputs: Inputs) -> Packing:
    return Packing(*(inputs[name] for name in Packing._fields))


def _trace(
    network: nn.Module,
    run: Callable[[Inputs], Sequence[Tensor]],
    probe: Inputs,
    outputs: Sequence[str],
    int8: bool,
) -> bytes:
    free = {
        name: {
            axis: torch.export.Dim.DYNAMIC
            for axis in _FREE_AXES.get(name, (0,))
            if value.shape[axis] > 1 and value.numel()
        }
        for name, value in probe.items()
    }
    with _quiet():
        program = torch.onnx.export(
            _Traced(network, run).eval(),
            kwargs={"inputs": {name: value.clone() for name, value in probe.items()}},
            dynamic_shapes={"inputs": free},
            input_names=list(probe),
            output_names=list(outputs),
            opset_version=_OPSET,
            verbose=False,
        )
        assert program is not None
        model = program.model_proto
        del program
        for part in (model.graph, *model.graph.node, *model.graph.value_info):
            del part.metadata_props[:]  # Stack traces, with this machine's paths in them.
        graph: bytes = quantize(model) if int8 else model.SerializeToString()
    return graph


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantizer give advice that is for us, and not for users."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(before)
