"""Exports Hugging Face BERT models as ONNX graphs."""
