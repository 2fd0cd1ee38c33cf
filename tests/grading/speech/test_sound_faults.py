"""A real lecture under synthetic faults of noise, level and transmission."""

import tracemalloc
from importlib.resources import files

import numpy as np
import pytest

from grading import spans
from grading.media.probe import probe
from grading.media.sound import SAMPLE_RATE, read_sound
from grading.speech.quality.sound import mend_sound

GOOD_BITS_PER_SECOND = 96_000
TIMES = np.arange(20 * SAMPLE_RATE) / SAMPLE_RATE
HISS = np.random.default_rng(0).normal(size=len(TIMES))


def read(path):
    return read_sound(path, probe(path))


def mended(sound):
    speech, condition, _ = mend_sound(sound.astype(np.float32), GOOD_BITS_PER_SECOND)
    return speech, condition, {code for code, found in condition.faults.items() if len(found)}


@pytest.fixture(scope="module")
def lecture(shared):
    return read(shared / "data/lecture/physics.webm")


@pytest.fixture(scope="module")
def voice(lecture):
    return lecture[20 * SAMPLE_RATE :][: len(TIMES)]


def test_a_lecture_hall_with_its_audience_is_clean(lecture):
    assert mended(lecture)[2] == set()


def test_a_synthetic_voice_that_hardly_dips_is_clean():
    sample = files("cies_app.standalone.demo") / "samples/tree-rings.mp4"
    assert mended(read(sample))[2] == set()


def test_learners_own_recordings_are_clean(shared):
    sentences = sorted((shared / "data/speech/train").iterdir())[::60]
    assert [path.name for path in sentences if mended(read(path))[2]] == []


@pytest.mark.parametrize(
    ("code", "spoil"),
    [
        ("noisy", lambda voice: voice + HISS * voice.std()),
        ("noisy", lambda voice: voice + np.sin(2 * np.pi * 50 * TIMES) * voice.std()),
        ("clipped", lambda voice: (voice * 25).clip(-1, 1) / 4),
        ("quiet", lambda voice: voice / 100),
        ("dropouts", lambda voice: voice * (TIMES % 1 < 0.7)),
        ("dropouts", lambda voice: voice * (TIMES < 9)),
    ],
)
def test_each_fault_gets_its_own_code(voice, code, spoil):
    assert mended(spoil(voice))[2] == {code}


def test_slight_noise_is_no_fault(voice):
    _, condition, codes = mended(voice + HISS * voice.std() / 8)
    assert (codes, len(condition.lost)) == (set(), 0)


def test_a_noisy_stretch_is_timed_and_lost(voice):
    _, condition, _ = mended(voice + HISS * voice.std() * 4 * ((TIMES > 6) & (TIMES < 13)))
    assert condition.faults["noisy"].tolist() == [pytest.approx([6, 13], abs=0.7)]
    assert condition.lost.tolist() == [pytest.approx([6, 13], abs=0.7)]


@pytest.mark.parametrize("room_tone", [0, 0.003])
def test_pauses_stay_pauses_in_room_tone_or_behind_a_gate(voice, room_tone):
    speech, condition, codes = mended(voice * (TIMES % 6 < 2) + HISS * room_tone)
    assert (codes, len(condition.lost)) == (set(), 0)
    assert len(spans.lasting(spans.gaps(speech), 3.5)) == 3


@pytest.mark.parametrize("decibels", [np.where(TIMES < 9, 0, -40), -2 * TIMES])
def test_speech_is_still_found_when_the_level_falls(voice, decibels):
    speech, _, codes = mended(voice * 10 ** (decibels / 20))
    assert codes == {"quiet"}
    assert spans.total(speech) == pytest.approx(spans.total(mended(voice)[0]), rel=0.05)


@pytest.mark.parametrize("samples", [0, 1, 200, 2000, 9000])
def test_a_scrap_of_sound_is_survived(voice, samples):
    assert mended(voice[:samples])[2] <= {"noisy"}
    assert mended(np.zeros(samples))[2] == set()


def test_mending_makes_no_copy_of_a_long_recording(lecture):
    def peak_bytes(sound):
        tracemalloc.start()
        mend_sound(sound, GOOD_BITS_PER_SECOND)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    short, long = lecture[: 100 * SAMPLE_RATE].copy(), np.tile(lecture, 2)
    assert peak_bytes(long) - peak_bytes(short) < 0.2 * (long.nbytes - short.nbytes)
