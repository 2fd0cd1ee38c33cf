"""Whisper, converted once and loaded on first use."""

import subprocess
import sys
from functools import cache
from pathlib import Path

from faster_whisper import WhisperModel
from huggingface_hub import snapshot_download

from grading.runtime.cores import CALLS_AT_ONCE, THREADS_PER_CALL
from grading.runtime.device import device_of, falls_back
from grading.runtime.model_cache import cached_model
from grading.runtime.pretrained import SPEECH_MODEL

NAME = "speech recogniser"


def fetch_whisper() -> Path:
    return cached_model(f"{SPEECH_MODEL.cache_name}-int8", _convert)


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


def download_whisper() -> Path:
    """As published, which both the decoder and the encoder are made from."""
    files = ["*.json", "*.txt", "model.safetensors"]
    repository, revision = SPEECH_MODEL.repository, SPEECH_MODEL.revision
    return Path(snapshot_download(repository, revision=revision, allow_patterns=files))


def _convert(folder: Path) -> None:
    # In a child, so that a worker does not keep the converter's memory.
    converter = [sys.executable, "-P", "-W", "ignore", "-m", "ctranslate2.converters.transformers"]
    options = ["--quantization", "int8", "--copy_files", "tokenizer.json"]
    subprocess.run(
        [*converter, "--model", download_whisper(), "--output_dir", folder / "model", *options],
        stdout=subprocess.DEVNULL,
        check=True,
    )
