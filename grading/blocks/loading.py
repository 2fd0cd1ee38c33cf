"""Fetching and loading the pretrained models before they are needed."""

from collections.abc import Callable, Collection
from functools import cache
from threading import Lock

import cv2
from faster_whisper.vad import get_vad_model
from threadpoolctl import threadpool_limits

from grading.content.loading import load_content_models
from grading.content.slides import ocr
from grading.features.provenance import CHANNELS
from grading.network.embedding.backbone import load_backbone
from grading.network.embedding.profiles import named_profile
from grading.registry import Channel
from grading.runtime.model_cache import damage_explained
from grading.speech.lexicon.sounds import load_dictionary
from grading.speech.transcription.transcript import load_recognisers
from grading.vision.detection import models as vision_models

# Two blocks that start together would each load a backbone of their own.
_loading = Lock()


def prepare(
    on_stage: Callable[[str], None] | None = None,
    *,
    profile: str = "default",
    embed: bool = True,
    channels: Collection[Channel] = CHANNELS,
) -> None:
    """Fetch and load the pretrained models, which the first analysis would otherwise do."""
    _keep_small_work_in_its_thread()
    loaders: dict[str, Callable[[], object]] = {}
    if "picture" in channels:
        loaders["faces"] = vision_models.load
        loaders["slides"] = ocr.load
    if "sound" in channels:
        loaders["voice activity"] = get_vad_model
        loaders["transcript"] = load_recognisers
        loaders["dictionary"] = load_dictionary
        loaders["content"] = load_content_models
    if embed:
        loaders["backbone"] = lambda: load_backbone(named_profile(profile).int8)
    for stage, load in loaders.items():
        if on_stage:
            on_stage(stage)
        with _loading, damage_explained():
            load()


@cache
def _keep_small_work_in_its_thread() -> None:
    """The pools of BLAS and OpenCV spin after each call, on cores that the other stages need."""
    threadpool_limits(1, "blas")
    cv2.setNumThreads(1)
