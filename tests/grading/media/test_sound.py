import tracemalloc

import numpy as np
import pytest
from scipy.signal import correlate

from grading.media.probe import probe
from grading.media.sound import SAMPLE_RATE, read_sound
from tests.odd_recordings import expectations

TONE_LEVEL = 0.125 / 2**0.5


def sound(path):
    return read_sound(path, probe(path))


def test_odd_files_have_the_clean_speech_at_its_times_and_level(odd, subtests):
    clean = sound(odd / "clean.mp4")
    for row in expectations(odd):
        if row["expect"] in ("same", "no_video"):
            with subtests.test(row["file"]):
                heard = sound(row["path"])
                for second in (3, 16):
                    part = slice(second * SAMPLE_RATE, (second + 3) * SAMPLE_RATE)
                    match = correlate(heard[part], clean[part]) / (clean[part] ** 2).sum()
                    assert match.max() == pytest.approx(1, abs=0.12)
                    assert abs(match.argmax() / SAMPLE_RATE - 3) < 0.06


def test_real_files_give_float_samples_for_their_whole_length(real, subtests):
    for row in expectations(real):
        if row["outcome"] == "read":
            with subtests.test(row["file"]):
                heard = sound(row["path"])
                seconds = float(row["seconds"]) if row["has_audio"] == "yes" else 0
                assert len(heard) / SAMPLE_RATE == pytest.approx(seconds, abs=0.07)
                assert heard.dtype == np.float32


def test_a_late_start_and_a_gap_are_zeros(make):
    heard = sound(make("a.mkv", "-af aselect=between(t\\,1\\,2)+gte(t\\,3) -c:a flac", 4))
    levels = [heard[int((s + 0.2) * SAMPLE_RATE) :][:8000].std() for s in range(4)]
    assert levels == pytest.approx([0, TONE_LEVEL, 0, TONE_LEVEL], rel=0.02)


@pytest.mark.parametrize(
    "pan",
    [
        "stereo|c0=c0|c1=c0",
        "stereo|c0=c0|c1=-1*c0",
        "stereo|c0=0.001*c0|c1=c0",
        "5.1|c2=c0",
        "7.1|c0=c0|c7=-1*c0",
        "hexadecagonal|c8=c0",
    ],
)
def test_the_voice_keeps_its_level_on_any_channels(make, pan):
    heard = sound(make("a.wav", f"-af pan={pan}", picture=None))
    assert heard.std() == pytest.approx(TONE_LEVEL, rel=0.02)


def test_a_voice_on_each_side_is_kept(make):
    both = "aevalsrc=0.4*sin(2*PI*300*t)|0.1*sin(2*PI*900*t)"
    spectrum = abs(np.fft.rfft(sound(make("a.wav", "", 1, None, both)))) * 2 / SAMPLE_RATE
    assert spectrum[[300, 900]] == pytest.approx([0.2, 0.05], rel=0.02)


def test_memory_is_little_more_than_the_result(make):
    path = make("long.wav", "-ar 8000 -ac 2", 300, picture=None)
    tracemalloc.start()
    heard = sound(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.1 * heard.nbytes
