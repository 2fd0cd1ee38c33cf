"""The sound channel: a spectrogram of each second, through the backbone."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from safetensors.numpy import load
from scipy import fft, signal

from grading.media.sound import SAMPLE_RATE
from grading.network.embedding.backbone import load_backbone
from grading.network.embedding.profiles import Profile

# The backbone answers differently to each size of spectrogram. This file maps each profile's
# answer onto the same few components, so that a model serves both profiles.
PROJECTION_FILE = "sound_projection.safetensors"
FRAME = 400
DARKEST_DB, BRIGHTEST_DB = -45.0, 30.0
SECONDS_PER_BATCH = 4


def batches_of(rows: range) -> list[range]:
    return [rows[i : i + SECONDS_PER_BATCH] for i in range(0, len(rows), SECONDS_PER_BATCH)]


def embed_sound(sound: np.ndarray, rows: range, profile: Profile) -> np.ndarray:
    """A row for each of those seconds of the levelled sound."""
    projection = _projection()
    weight, bias = projection[f"{profile.name}.weight"], projection[f"{profile.name}.bias"]
    batch = sound[rows.start * SAMPLE_RATE : rows.stop * SAMPLE_RATE].astype(np.float32)
    seconds = np.pad(batch, (0, len(rows) * SAMPLE_RATE - len(batch))).reshape(len(rows), -1)
    return np.einsum("ij,jk->ik", backbone_answer(seconds, profile), weight) + bias


def backbone_answer(seconds: np.ndarray, profile: Profile) -> np.ndarray:
    return load_backbone(profile.int8)(spectrograms(seconds, *profile.spectrogram_size))


def spectrograms(seconds: np.ndarray, height: int, width: int) -> np.ndarray:
    """A grey picture of each row of sound. Torch would add 440 MB to a worker for this alone."""
    padded = np.pad(seconds, ((0, 0), (FRAME // 2, FRAME // 2)), "reflect")
    frames = sliding_window_view(padded, FRAME, axis=1)[:, :: FRAME // 2]
    power = np.abs(fft.rfft(frames * signal.get_window("hann", FRAME))) ** 2
    decibels = 10 * np.log10(np.maximum(power, 1e-10))
    shades = ((decibels - DARKEST_DB) / (BRIGHTEST_DB - DARKEST_DB)).clip(0, 1).astype(np.float32)
    pictures = [
        Image.fromarray(np.flipud(each.T)).resize((width, height), Image.Resampling.BILINEAR)
        for each in shades
    ]
    return np.array(pictures)[:, None]


@cache
def _projection() -> dict[str, np.ndarray]:
    stored = load(files("grading.network.embedding").joinpath(PROJECTION_FILE).read_bytes())
    return {name: array.astype(np.float32) for name, array in stored.items()}
