"""A text model's files: as published, and as converted in the cache."""

import hashlib
from functools import cache
from pathlib import Path

from huggingface_hub import snapshot_download
from onnxruntime import InferenceSession

from grading.content.models.vocabulary import Vocabulary
from grading.runtime.model_cache import cached_model, damage_explained
from grading.runtime.onnx_models import open_session, run_exporter
from grading.runtime.pretrained import HubModel

CONVERTER = "grading.content.models.convert"
GRAPH_FILE = "model.onnx"


def download(model: HubModel) -> Path:
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    return Path(snapshot_download(model.repository, revision=model.revision, allow_patterns=files))


@cache
def load_vocabulary(model: HubModel) -> Vocabulary:
    def prepare(folder: Path) -> None:
        run_exporter(CONVERTER, download(model), folder)

    with damage_explained():
        return Vocabulary(cached_model(f"{model.cache_name}-vocabulary", prepare))


def open_graph(model: HubModel, *adapter: Path) -> InferenceSession:
    """An adapter is merged into the weights before they are rounded, so it costs no time."""

    def prepare(folder: Path) -> None:
        run_exporter(CONVERTER, download(model), folder / GRAPH_FILE, *adapter)

    name = "-".join([model.cache_name, *map(digest, adapter), "int8"])
    with damage_explained():
        return open_session(cached_model(name, prepare) / GRAPH_FILE)


def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:12]
