"""The two text models: fetched, converted once, and run on ONNX Runtime."""
