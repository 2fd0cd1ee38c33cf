import subprocess
import sys

import numpy as np
import pytest
import torch
from torchaudio.transforms import Spectrogram

from grading.network.embedding.profiles import PROFILES
from grading.network.embedding.sound_channel import BRIGHTEST_DB, DARKEST_DB, spectrograms


@pytest.mark.parametrize("size", [profile.spectrogram_size for profile in PROFILES.values()])
def test_spectrograms_are_those_of_torchaudio(size):
    noise = np.random.default_rng(0).normal(size=(2, 16_000))
    seconds = (np.cumsum(noise, axis=1) * np.linspace(0, 0.01, 16_000)).astype(np.float32)
    decibels = 10 * Spectrogram()(torch.from_numpy(seconds)).log10()
    shades = ((decibels - DARKEST_DB) / (BRIGHTEST_DB - DARKEST_DB)).clamp(0, 1)[:, None]
    expected = torch.nn.functional.interpolate(shades, size, mode="bilinear", antialias=True)
    np.testing.assert_allclose(spectrograms(seconds, *size), expected.flip(2), atol=1e-3)


def test_an_analysis_loads_no_torch():
    check = "import sys, grading.pipeline.analysis; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
