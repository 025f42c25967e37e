"""Put the encoder's matrices into 8 bits. The head is small, and stays as it is."""

import tempfile
from pathlib import Path

from onnx import ModelProto
from onnxruntime.quantization import quantize_dynamic


def quantize(model: ModelProto) -> bytes:
    weights = {one.name for one in model.graph.initializer if ".layers." in one.name}
    dense = [
        node.name
        for node in model.graph.node
        if node.op_type == "Gemm" and node.input[1] in weights
    ]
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
