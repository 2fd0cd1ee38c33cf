"""What the engine runs on: devices, threads, the model cache and files of arrays."""
