"""The frozen ResNet-50 that turns a picture or a spectrogram into 2,048 numbers."""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from grading.network.embedding.batching import FULL_AT, Batching
from grading.runtime import backbone_server
from grading.runtime.cores import CALLS_AT_ONCE, THREADS_PER_CALL
from grading.runtime.device import SHARED_BACKBONE_SETTING, analyses_at_once, device_of, falls_back
from grading.runtime.model_cache import cached_model
from grading.runtime.onnx_models import open_session, run_exporter
from grading.runtime.pretrained import BACKBONE

NAME = "backbone"
WEIGHTS_FILE = "model.safetensors"
INT8_FILE = "int8.onnx"
WIDTH = 2048
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None]
IMAGENET_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None]

# Takes images by batch, channel, row and column, with values from 0 to 1.
Backbone = Callable[[np.ndarray], np.ndarray]


def fetch_backbone() -> Path:
    return cached_model(BACKBONE.cache_name, _prepare)


def standardised(images: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray((images - IMAGENET_MEAN) / IMAGENET_SPREAD, np.float32)


def load_backbone(int8: bool) -> Backbone:
    if address := os.environ.get(SHARED_BACKBONE_SETTING):
        return _load_remote(address, int8)
    return _load_batching(int8) if analyses_at_once() > 1 else _load_own(int8)


def calls_at_once() -> int:
    """For one analysis. A call that only waits for its batch takes no core."""
    return FULL_AT // 2 if analyses_at_once() > 1 else CALLS_AT_ONCE


@cache
def _load_remote(address: str, int8: bool) -> Backbone:
    backbone_server.ask(address, int8, None)
    return partial(backbone_server.ask, address, int8)


@cache
def _load_batching(int8: bool) -> Backbone:
    return Batching(_load_own(int8))


def _load_own(int8: bool) -> Backbone:
    """A GPU runs it in float32 even so: int8 only serves to spare the processor."""

    @falls_back(NAME)
    def loaded() -> Backbone:
        device = device_of(NAME)
        return _load_int8() if int8 and device == "cpu" else _load_float(device)

    @falls_back(NAME)
    def embed(images: np.ndarray) -> np.ndarray:
        return loaded()(images)

    loaded()
    return embed


@cache
def _load_int8() -> Backbone:
    session = open_session(fetch_backbone() / INT8_FILE)
    return lambda images: session.run(None, {"images": standardised(images)})[0]


@cache
def _load_float(device: str) -> Backbone:
    import torch

    from grading.network.embedding.resnet import read_resnet
    from grading.runtime.threads import torch_threads

    resnet = read_resnet(fetch_backbone() / WEIGHTS_FILE).to(device)

    @torch.inference_mode()
    @torch_threads(THREADS_PER_CALL)
    def embed(images: np.ndarray) -> np.ndarray:
        return resnet(torch.from_numpy(standardised(images)).to(device)).cpu().numpy()

    return embed


def _prepare(folder: Path) -> None:
    hf_hub_download(BACKBONE.repository, WEIGHTS_FILE, revision=BACKBONE.revision, local_dir=folder)
    run_exporter("grading.network.embedding.quantise", folder)
