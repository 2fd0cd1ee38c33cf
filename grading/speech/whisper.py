"""Whisper, converted once and loaded on first use."""

import subprocess
import sys
from functools import cache
from pathlib import Path

from faster_whisper import WhisperModel
from huggingface_hub import snapshot_download

from grading.cache import cached_model
from grading.cores import CALLS_AT_ONCE, THREADS_PER_CALL
from grading.device import device_of, falls_back

NAME = "speech recogniser"
SOURCE = "openai/whisper-base"


def fetch_whisper() -> Path:
    return cached_model("whisper-base-int8", _convert)


@falls_back(NAME)
def load_whisper() -> WhisperModel:
    return _load(device_of(NAME))


@cache
def _load(device: str) -> WhisperModel:
    return WhisperModel(
        str(fetch_whisper() / "model"),
        device=device,
        compute_type="int8_float32",
        cpu_threads=THREADS_PER_CALL,
        # On the processor each keeps the memory of its largest batch, about 200 MB.
        num_workers=CALLS_AT_ONCE if device == "cuda" else 1,
    )


def _convert(folder: Path) -> None:
    source = snapshot_download(SOURCE, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    # In a child, so that a worker does not keep the converter's memory.
    converter = [sys.executable, "-P", "-W", "ignore", "-m", "ctranslate2.converters.transformers"]
    options = ["--quantization", "int8", "--copy_files", "tokenizer.json"]
    subprocess.run(
        [*converter, "--model", source, "--output_dir", folder / "model", *options],
        stdout=subprocess.DEVNULL,
        check=True,
    )
