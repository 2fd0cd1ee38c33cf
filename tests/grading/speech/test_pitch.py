import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.speech.acoustics.pitch import track_pitch

TIME = np.arange(16_000) / 16_000
ALL = np.array([[0.0, 1.0]])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(70, 500))
def test_a_voice_like_tone_is_tracked_within_a_quarter_of_a_semitone(hertz):
    tone = sum(np.sin(2 * np.pi * hertz * k * TIME) / k for k in range(1, 7))
    pitch = track_pitch(0.1 * tone.astype(np.float32), ALL)[5:-5]
    assert pitch == pytest.approx(12 * np.log2(hertz / 100), abs=0.25)


@pytest.mark.parametrize("level", [0, 0.1])
def test_noise_and_silence_have_no_pitch(level):
    noise = np.random.default_rng(0).normal(0, level, len(TIME)).astype(np.float32)
    assert np.isnan(track_pitch(noise, ALL)).all()
