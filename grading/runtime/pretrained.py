"""The pretrained models, each named here alone and pinned to one revision."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

SPEECH_MODEL_SETTING = "CIES_SPEECH_MODEL"


@dataclass(frozen=True)
class HubModel:
    repository: str
    revision: str  # empty where `repository` is a folder
    # A folder in the cache is never filled twice, so another revision needs another name.
    cache_name: str

    def __str__(self) -> str:
        return f"{self.repository}@{self.revision[:12]}"


SPEECH_MODEL = HubModel(
    "openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb", "whisper-base"
)
LARGER_SPEECH_MODEL = HubModel(
    "openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d", "whisper-small"
)
GPU_SPEECH_MODEL = HubModel(
    "openai/whisper-large-v3-turbo", "41f01f3fe87f28c78e2fbf8b568835947dd65ed9", "whisper-turbo"
)
BACKBONE = HubModel(
    "timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef", "resnet50-a1"
)
SENTENCE_MODEL = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "multilingual-minilm",
)
JUDGE_MODEL = HubModel(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "mdeberta-nli",
)
MEDIAPIPE_VERSION = "0.10.21"
MEDIAPIPE_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
POCKETSPHINX_VERSION = "5.1.1"
POCKETSPHINX_SHA256 = "bb8fd0fc7fb08dd8f85da21f5121f34ebf4186a5bee91ce85e2d358e69a448bf"
RAPIDOCR_VERSION = "3.10.1"
RAPIDOCR_SHA256 = "2ee479ab844a802aaffb22b8dd3ae05b5a5f73094578cfdd533c16bf8431a31d"


def named_speech_model() -> HubModel | None:
    """A school's own larger Whisper: `owner/name`, `owner/name@revision` or an absolute folder."""
    if not (name := os.environ.get(SPEECH_MODEL_SETTING)):
        return None
    for model in (SPEECH_MODEL, LARGER_SPEECH_MODEL, GPU_SPEECH_MODEL):
        if name == model.repository:
            return model
    cache_name = f"whisper-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    if Path(name).is_absolute():
        return HubModel(name, "", cache_name)
    repository, _, revision = name.partition("@")
    return HubModel(repository, revision or "main", cache_name)
