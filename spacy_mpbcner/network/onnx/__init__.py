"""The networks as ONNX graphs. Laying out a batch stays outside, so any shape will do."""
