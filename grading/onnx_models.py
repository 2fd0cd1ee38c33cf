"""Making an ONNX model once, and running it beside the other stages."""

import subprocess
import sys
from pathlib import Path

import onnxruntime

from grading.cores import THREADS_PER_CALL

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"


def open_session(file: Path, device: str = "cpu") -> onnxruntime.InferenceSession:
    """Only the onnxruntime-gpu build has CUDA. The plain one uses the processor in any case."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS_PER_CALL
    # A spinning thread would take its core from the other stages.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # A plan of its memory for each shape of input would pile up over phrases of every length.
    options.enable_mem_pattern = False
    on_cuda = device == "cuda" and CUDA in onnxruntime.get_available_providers()
    return onnxruntime.InferenceSession(file, options, providers=[CUDA, CPU] if on_cuda else [CPU])


def run_exporter(module: str, target: Path) -> None:
    """In a child, so that an analysis keeps neither torch nor the exporter's memory."""
    command = [sys.executable, "-P", "-m", module, str(target)]
    exporter = subprocess.run(command, capture_output=True, text=True, check=False)
    if exporter.returncode:
        raise RuntimeError(exporter.stderr.strip().rpartition("\n")[2] or "exporting was killed")
