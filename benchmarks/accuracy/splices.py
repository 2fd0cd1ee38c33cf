"""Real speech with synthetic pauses, fillers and repeats spliced in at known times.

The tuning part and the test part share no learner, no stretch of the lecture and no synthetic
voice. Needs ffmpeg and espeak-ng.
"""

import csv
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from itertools import groupby
from pathlib import Path

import numpy as np
from faster_whisper import decode_audio
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import resample, resample_poly

from grading.media.sound import SAMPLE_RATE
from grading.speech.acoustics.activity import find_speech
from grading.speech.acoustics.level import SPEECH_DB, STEP, STEPS_PER_SECOND, loudness_db, set_level
from grading.speech.acoustics.pitch import track_pitch
from scripts.samples import voice

KINDS = (
    "pause: room tone",
    "filler: espeak-ng",
    "repeat: exact copy",
    "filler: Piper",
    "repeat: other tempo and pitch",
    "filler: held vowel",
)
FILLERS = ("um", "uh", "er", "erm", "ah", "umm", "uhh", "hmm")
LECTURE_HALF_SECONDS = 101
LEARNER_SECONDS = 18


@dataclass(frozen=True)
class Recipe:
    espeak_voices: tuple[str, ...] = ("en-us", "en-gb+f4", "en-gb-scotland+m2")
    piper_voices: tuple[str, ...] = ("cori",)
    kinds: tuple[str, ...] = KINDS
    seconds_between: float = 2.5
    # Ordinary words, for the kinds that start with "word".
    decoys: tuple[str, ...] = ()


TUNING = Recipe(("en-gb", "en-us+f3", "en-gb+m3", "en-us+f2", "en-us+m1"), ("ljspeech", "john"))


@dataclass(frozen=True)
class Clip:
    source: str
    sound: np.ndarray
    text: str = ""


@dataclass(frozen=True)
class Splice:
    kind: str
    start: float
    end: float
    delay: float = 0.0  # of what follows, by this splice and the earlier ones


def lecture(data: Path, tuning: bool) -> Clip:
    sound = decode_audio(str(data / "lecture/physics.webm"))
    set_level(sound)
    half = _samples(LECTURE_HALF_SECONDS)
    return Clip("lecture", sound[:half] if tuning else sound[half:])


def speakers(data: Path) -> list[list[dict[str, str]]]:
    """Each learner's rows. Those at even places are for tuning."""
    with (data / "speech/labels.csv").open(encoding="utf-8") as file:
        return [list(rows) for _, rows in groupby(csv.DictReader(file), lambda r: r["speaker"])]


def joined(data: Path, rows: Sequence[dict[str, str]]) -> Clip:
    """One learner's sentences, with no more than a breath between them."""
    sounds: list[np.ndarray] = []
    for row in rows:
        sound = decode_audio(str(data / "speech" / row["file"]))
        set_level(sound)
        speech = find_speech(sound)
        sounds.append(sound[_samples(max(speech[0, 0] - 0.3, 0)) : _samples(speech[-1, 1] + 0.3)])
        if sum(map(len, sounds)) > _samples(LEARNER_SECONDS):
            break
    text = " ".join(row["text"] for row in rows[: len(sounds)])
    return Clip("learners", np.concatenate(sounds), text)


def splice(
    sound: np.ndarray, words: np.ndarray, recipe: Recipe, rng: np.random.Generator
) -> tuple[np.ndarray, list[Splice]]:
    """The sound with something put in after a word every few seconds, coded as Opus."""
    level, tone = loudness_db(sound), _room_tone(sound)
    pitch = track_pitch(sound, find_speech(sound))
    pieces: list[np.ndarray] = []
    splices: list[Splice] = []
    done, turn = 0.0, int(rng.integers(len(recipe.kinds)))

    def quiet(least: float, most: float) -> np.ndarray:
        return np.resize(tone, _samples(max(0, rng.uniform(least, most))))

    for index in range(2, len(words) - 1):
        kind, at = recipe.kinds[turn % len(recipe.kinds)], _dip(level, words[index, 1])
        copy = sound[_samples(_dip(level, words[index - rng.integers(2), 0])) : _samples(at)]
        unfit = kind.startswith("repeat") and not _samples(0.2) < len(copy) < _samples(1.2)
        if unfit or at - done < recipe.seconds_between:
            continue
        before, after = quiet(-0.06, 0.2), quiet(-0.06, 0.2)
        if kind.startswith("pause"):
            added = quiet(2.3, 3.3)
        elif kind.startswith("repeat"):
            added, after = _faded(copy if "exact" in kind else _varied(copy, rng)), after[:0]
        else:
            said = _held(sound, pitch, level, rng) if "held" in kind else _said(kind, recipe, rng)
            gain = 10 ** ((SPEECH_DB - rng.uniform(0, 9)) / 20) / said.std()
            added = _faded(said) * gain + np.resize(tone, len(said))
        pieces += [sound[_samples(done) : _samples(at)], before]
        start = sum(map(len, pieces)) / SAMPLE_RATE
        pieces += [added, after]
        end = start + len(added) / SAMPLE_RATE
        splices.append(Splice(kind, start, end, end + len(after) / SAMPLE_RATE - at))
        done, turn = at, turn + 1
    whole = np.concatenate([*pieces, sound[_samples(done) :]])
    return decode_audio(
        BytesIO(_ffmpeg(whole, "-b:a", "32k", "-compression_level", "2", "-f", "opus"))
    ), splices


def _samples(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def _dip(level: np.ndarray, near: float) -> float:
    """Word times are rough, and the quietest moment near one is more often the true edge."""
    first = min(max(round(near * STEPS_PER_SECOND) - 5, 0), len(level) - 1)
    return (first + int(level[first : first + 16].argmin())) / STEPS_PER_SECOND


def _room_tone(sound: np.ndarray) -> np.ndarray:
    first = sliding_window_view(loudness_db(sound), 25).max(axis=1).argmin() * STEP
    tone = sound[first : first + 25 * STEP]
    return np.concatenate([tone, tone[::-1]])


def _faded(sound: np.ndarray) -> np.ndarray:
    ramp = np.arange(len(sound))
    return sound * np.minimum(1, np.minimum(ramp, ramp[::-1]) / STEP)


def _ffmpeg(sound: np.ndarray, *options: str) -> bytes:
    command = ["ffmpeg", "-v", "error", "-f", "f32le", "-ar", str(SAMPLE_RATE), "-i", "-"]
    return subprocess.check_output([*command, *options, "-"], input=sound.astype("f4").tobytes())


def _varied(sound: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Nobody says a word twice alike."""
    shifted = resample(sound, round(len(sound) * 2 ** (rng.uniform(-1, 1) / 12)))
    tempo = f"atempo={rng.uniform(0.85, 1.15)}"
    stretched = np.frombuffer(_ffmpeg(shifted, "-af", tempo, "-f", "f32le"), "f4")
    return stretched * rng.uniform(0.6, 1.2)


def _held(
    sound: np.ndarray, pitch: np.ndarray, level: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """One of the speaker's own loud vowels, drawn out."""
    wobble = np.ptp(sliding_window_view(pitch, 12), axis=1)
    loud = sliding_window_view(level, 12).min(axis=1) > np.percentile(level, 65)
    first = rng.choice(np.argsort(np.where(loud, wobble, np.nan))[:40]) * STEP
    vowel, length = sound[first : first + 12 * STEP], _samples(rng.uniform(0.3, 0.9))
    if rng.random() < 0.5:
        slowed = _ffmpeg(vowel, "-af", ",".join(["atempo=0.6"] * 4), "-f", "f32le")
        return np.trim_zeros(np.frombuffer(slowed, "f4"))[:length]
    period = SAMPLE_RATE / (100 * 2 ** (pitch[first // STEP + 4] / 12))
    return np.resize(vowel[2 * STEP :][: round(4 * period)], length)


def _said(kind: str, recipe: Recipe, rng: np.random.Generator) -> np.ndarray:
    text = rng.choice(recipe.decoys if kind.startswith("word") else FILLERS)
    if "Piper" in kind:
        said = piper(rng.choice(recipe.piper_voices), f"{text},", rng.choice([1.1, 1.4, 1.8]))
    else:
        said = espeak(rng.choice(recipe.espeak_voices), text, int(rng.integers(80, 175)))
    return resample(said, round(len(said) * 2 ** (rng.uniform(-2.5, 2.5) / 12)))


def espeak(name: str, text: str, words_per_minute: int = 150) -> np.ndarray:
    command = ["espeak-ng", "--stdout", "-v", name, "-s", str(words_per_minute), text]
    said = decode_audio(BytesIO(subprocess.check_output(command)))
    audible = np.flatnonzero(np.abs(said) > voice.AUDIBLE)
    return said[audible[0] : audible[-1]]


@cache
def piper(name: str, text: str, stretch: float) -> np.ndarray:
    return resample_poly(_piper_voice(name)._say(text, stretch), SAMPLE_RATE, voice.SAMPLE_RATE)


@cache
def _piper_voice(name: str) -> voice.Voice:
    return voice.Voice(name, seed=0)
