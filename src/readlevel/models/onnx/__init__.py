"""Encoders on ONNX Runtime, without torch. Their libraries are imported on use."""
