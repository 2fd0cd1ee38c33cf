"""The shipped scorer on a real lecture."""

import subprocess
import sys
from dataclasses import astuple

import numpy as np
import pytest

from grading.features.phrases import overall
from grading.media.probe import probe
from grading.media.sound import SAMPLE_RATE, read_sound
from grading.oral.evidence import describe_phrases
from grading.oral.scorer import load_scorer
from grading.speech.acoustics.level import STEP, loudness_db
from grading.speech.acoustics.pitch import track_pitch
from grading.speech.quality.sound import mend_sound
from grading.speech.transcription.transcript import transcribe
from tests.recordings import ffmpeg

LECTURE = "data/lecture/physics.webm"


def heard(sound):
    sound = sound.astype(np.float32)
    speech, *_ = mend_sound(sound, np.inf)
    words = transcribe(sound, speech).draft
    return sound, speech, words, track_pitch(sound, speech)


def scored(*heard):
    return load_scorer().score_phrases(describe_phrases(*heard))


def scores(sound, speech, words, pitch):
    return overall(scored(sound, speech, words, pitch), speech)


def with_pauses(sound):
    """Two seconds of the quietest room tone after every four."""
    quietest = np.convolve(loudness_db(sound), np.ones(50), "valid").argmin() * STEP
    tone = np.resize(sound[quietest : quietest + 50 * STEP], 2 * SAMPLE_RATE)
    pieces = np.split(sound, range(4 * SAMPLE_RATE, len(sound), 4 * SAMPLE_RATE))
    return np.concatenate([part for piece in pieces for part in (piece, tone)])


def on_one_note(sound, pitch):
    """Overlap-adds the voice's own pulses at an even spacing."""
    period = round(SAMPLE_RATE / (100 * 2 ** (np.nanmedian(pitch) / 12)))
    voiced = np.repeat(~np.isnan(pitch), STEP)
    flat = np.where(voiced, 0, sound[: len(voiced)])
    for at in range(4 * STEP, len(voiced) - 4 * STEP, period):
        if voiced[at]:
            own = round(SAMPLE_RATE / (100 * 2 ** (pitch[at // STEP] / 12)))
            pulse = at - own // 2 + sound[at - own // 2 : at + own // 2].argmax()
            flat[at - own : at + own] += np.hanning(2 * own) * sound[pulse - own : pulse + own]
    return flat


@pytest.fixture(scope="module")
def lecture(shared):
    return heard(read_sound(shared / LECTURE, probe(shared / LECTURE))[: 34 * SAMPLE_RATE])


@pytest.fixture(scope="module")
def as_given(lecture):
    return scores(*lecture)


def test_a_lecturer_is_fluent_until_pauses_are_put_in(lecture, as_given):
    assert as_given.fluency >= 7.5
    assert scores(*heard(with_pauses(lecture[0]))).fluency <= as_given.fluency - 1.5


def test_a_flat_pitch_is_less_expressive(lecture, as_given):
    sound, speech, words, pitch = lecture
    flat = on_one_note(sound, pitch)
    flattened = scores(flat, speech, words, track_pitch(flat, speech))
    assert flattened.expressiveness <= as_given.expressiveness - 2


def test_container_level_and_leading_silence_hardly_matter(shared, as_given, tmp_path):
    file = tmp_path / "quiet.m4a"
    changes = "atrim=0:34,volume=-18dB,adelay=3210:all=1"
    ffmpeg("-i", shared / LECTURE, "-af", changes, "-ar", 44100, file)
    changed = scores(*heard(read_sound(file, probe(file))))
    assert astuple(changed) == pytest.approx(astuple(as_given), abs=0.3)


def test_one_second_is_scored_and_sound_without_words_is_not(lecture):
    sound, speech, words, pitch = heard(lecture[0][:SAMPLE_RATE])
    (phrase,) = scored(sound, speech, words, pitch)
    assert all(0 < score <= 10 for score in astuple(phrase)[2:])
    assert scored(sound, speech, [], pitch) == ()


@pytest.mark.parametrize(
    ("module", "heavy"), [("features.phrases", "onnxruntime"), ("oral.scorer", "sklearn")]
)
def test_scoring_loads_no_more_than_it_needs(module, heavy):
    program = f"import sys, grading.{module}; sys.exit({heavy!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
