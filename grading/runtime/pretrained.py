"""The pretrained models, each named here alone and pinned to one revision."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HubModel:
    repository: str
    revision: str
    # A folder in the cache is never filled twice, so another revision needs another name.
    cache_name: str

    def __str__(self) -> str:
        return f"{self.repository}@{self.revision[:12]}"


SPEECH_MODEL = HubModel(
    "openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb", "whisper-base"
)
BACKBONE = HubModel(
    "timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef", "resnet50-a1"
)
MEDIAPIPE_VERSION = "0.10.21"
MEDIAPIPE_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
