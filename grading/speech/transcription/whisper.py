"""The two Whispers, each converted once and loaded on first use."""

import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from faster_whisper import WhisperModel
from huggingface_hub import snapshot_download

from grading.errors import ModelsUnavailable
from grading.runtime.cores import CALLS_AT_ONCE, THREADS_PER_CALL
from grading.runtime.device import device_of, falls_back
from grading.runtime.model_cache import cached_model
from grading.runtime.pretrained import (
    GPU_SPEECH_MODEL,
    LARGER_SPEECH_MODEL,
    SPEECH_MODEL,
    HubModel,
    named_speech_model,
)

NAME = "speech recogniser"


def larger_model() -> HubModel:
    """The one that hears again what the first is unsure of."""
    default = GPU_SPEECH_MODEL if device_of(NAME) == "cuda" else LARGER_SPEECH_MODEL
    return named_speech_model() or default


def fetch_whisper(model: HubModel = SPEECH_MODEL) -> Path:
    return cached_model(f"{model.cache_name}-int8", partial(_convert, model))


@falls_back(NAME)
def load_whisper(model: HubModel = SPEECH_MODEL) -> WhisperModel:
    return _load(model, device_of(NAME))


@cache
def _load(model: HubModel, device: str) -> WhisperModel:
    whisper = WhisperModel(
        str(fetch_whisper(model) / "model"),
        device=device,
        compute_type="int8_float32",
        cpu_threads=THREADS_PER_CALL,
        # On the processor each keeps the memory of its largest batch, about 200 MB.
        num_workers=CALLS_AT_ONCE if device == "cuda" else 1,
    )
    if not whisper.model.is_multilingual:
        raise ModelsUnavailable(f"{model.repository} knows only English; name a multilingual one.")
    return whisper


def download_whisper(model: HubModel) -> Path:
    """As published, which both the decoder and the encoder are made from."""
    if not model.revision:
        return Path(model.repository)
    files = ["*.json", "*.txt", "model.safetensors"]
    return Path(snapshot_download(model.repository, revision=model.revision, allow_patterns=files))


def _convert(model: HubModel, folder: Path) -> None:
    # In a child, so that a worker does not keep the converter's memory.
    converter = [sys.executable, "-P", "-W", "ignore", "-m", "ctranslate2.converters.transformers"]
    source, target = download_whisper(model), folder / "model"
    options = ["--quantization", "int8", "--copy_files", "tokenizer.json"]
    subprocess.run(
        [*converter, "--model", source, "--output_dir", target, *options],
        stdout=subprocess.DEVNULL,
        check=True,
    )
