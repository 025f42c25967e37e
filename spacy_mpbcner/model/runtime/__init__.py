"""The back end that runs an export, on ONNX Runtime."""
