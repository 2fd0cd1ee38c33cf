"""Making an ONNX model once, and running it beside the other stages."""

import subprocess
import sys
from pathlib import Path

import onnxruntime

from grading.runtime.cores import THREADS_PER_CALL


def open_session(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS_PER_CALL
    # A spinning thread would take its core from the other stages.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # A plan of its memory for each shape of input would pile up over phrases of every length.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


def run_exporter(module: str, *paths: Path) -> None:
    """In a child, so that an analysis keeps neither torch nor the exporter's memory."""
    command = [sys.executable, "-P", "-m", module, *map(str, paths)]
    exporter = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if exporter.returncode:
        raise RuntimeError(exporter.stderr.strip().rpartition("\n")[2] or "exporting was killed")
