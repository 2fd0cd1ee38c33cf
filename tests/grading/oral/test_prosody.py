"""On synthetic contours."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.oral.expressiveness import MIN_VOICED_STEPS, expressiveness
from grading.oral.prosody import Contours, prosody

TIMES = np.arange(400) / 100


def voice(melody=3.0, stress=0.0, pitch=5.0, level=-25.0):
    syllables = 8 * np.sin(2 * np.pi * 4 * TIMES) + stress * np.sin(2 * np.pi * 0.7 * TIMES)
    return Contours.cut(pitch + melody * np.sin(3 * TIMES), level + syllables, np.array([[0, 4.0]]))


def stated(contours):
    return expressiveness(contours, contours)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 2**31), st.integers(12, 300), st.sampled_from([0, 0.02, 0.5, 1]))
def test_any_contour_gives_35_finite_values_and_an_expressiveness_in_range(seed, steps, voiced):
    random = np.random.default_rng(seed)
    pitch = np.where(random.random(steps) < voiced, random.normal(5, 4, steps), np.nan)
    contours = Contours.cut(pitch, random.uniform(-100, 0, steps), np.array([[0, steps / 100]]))
    values = prosody(contours)
    assert values.shape == (35,)
    assert np.isfinite(values).all()
    measurable = contours.voiced.sum() >= MIN_VOICED_STEPS
    assert 0 <= stated(contours) <= 10 if measurable else np.isnan(stated(contours))


def test_stray_pitch_in_a_long_talk_gives_no_expressiveness():
    pitch = np.where(np.arange(1500) < 60, 5.0, np.nan)
    assert np.isnan(stated(Contours.cut(pitch, np.full(1500, -25.0), np.array([[0, 15.0]]))))


def test_syllables_are_found_at_their_pace():
    assert np.median(voice().beats) == pytest.approx(0.25, abs=0.01)


def test_melody_and_stress_each_raise_expressiveness():
    assert stated(voice(melody=0)) < 1
    assert stated(voice(melody=0)) + 3 < stated(voice()) < stated(voice(stress=7)) - 1


def test_a_higher_or_louder_voice_gains_nothing():
    assert stated(voice(pitch=17, level=-15)) == pytest.approx(stated(voice()), abs=0.05)
