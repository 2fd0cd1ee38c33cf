"""The sound channel: a spectrogram of each second, through the backbone."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import numpy as np
import torch
from safetensors.numpy import load
from torch.nn.functional import interpolate
from torchaudio.transforms import Spectrogram

from grading.media.sound import SAMPLE_RATE
from grading.network.backbone import load_backbone
from grading.network.threads import torch_threads
from grading.profiles import Profile

# The backbone answers differently to each size of spectrogram. This file maps each profile's
# answer onto the same few components, so that a model serves both profiles.
PROJECTION_FILE = "sound_projection.safetensors"
DARKEST_DB, BRIGHTEST_DB = -45.0, 30.0
SECONDS_PER_BATCH = 4


def embed_sound(sound: np.ndarray, rows: range, profile: Profile) -> Iterator[np.ndarray]:
    """Batches of rows, one for each of those seconds of the levelled sound."""
    projection = _projection()
    weight, bias = projection[f"{profile.name}.weight"], projection[f"{profile.name}.bias"]
    for first in rows[::SECONDS_PER_BATCH]:
        count = min(SECONDS_PER_BATCH, rows.stop - first)
        batch = sound[first * SAMPLE_RATE : (first + count) * SAMPLE_RATE].astype(np.float32)
        seconds = np.pad(batch, (0, count * SAMPLE_RATE - len(batch))).reshape(count, -1)
        yield np.einsum("ij,jk->ik", backbone_answer(seconds, profile), weight) + bias


@torch.inference_mode()
@torch_threads()
def backbone_answer(seconds: np.ndarray, profile: Profile) -> np.ndarray:
    decibels = 10 * Spectrogram()(torch.from_numpy(seconds)).clamp(min=1e-10).log10()
    shades = ((decibels - DARKEST_DB) / (BRIGHTEST_DB - DARKEST_DB)).clamp(0, 1)
    images = interpolate(shades[:, None], profile.spectrogram_size, mode="bilinear", antialias=True)
    return load_backbone(profile.int8)(images.flip(2).numpy())


@cache
def _projection() -> dict[str, np.ndarray]:
    stored = load(files("grading.network").joinpath(PROJECTION_FILE).read_bytes())
    return {name: array.astype(np.float32) for name, array in stored.items()}
