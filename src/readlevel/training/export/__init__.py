"""Turning a trained encoder into a graph for ONNX Runtime."""
