"""Running a network with PyTorch or ONNX Runtime."""
