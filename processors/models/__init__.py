"""The only part of the library that knows torch, transformers or ONNX Runtime."""
