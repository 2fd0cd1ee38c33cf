"""The sound's half of an analysis."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from grading.features import HeardWord, rows_of
from grading.media.probe import Probe
from grading.media.sound import read_sound
from grading.profiles import Profile
from grading.progress import Progress
from grading.speech.activity import find_speech
from grading.speech.level import loudness_db, set_level
from grading.speech.pitch import track_pitch
from grading.speech.signals import speech_signals
from grading.speech.transcript import transcribe


@dataclass(frozen=True)
class Heard:
    words: tuple[HeardWord, ...] = ()
    speech: np.ndarray = field(default_factory=partial(np.zeros, (0, 2)))
    pitch: np.ndarray = field(default_factory=partial(np.zeros, 0, np.float32))
    signals: dict[str, np.ndarray] = field(default_factory=dict)
    embeddings: dict[str, np.ndarray] = field(default_factory=dict)


def listen_to_sound(
    path: Path, recording: Probe, profile: Profile, language: str, embed: bool, progress: Progress
) -> Heard:
    if not recording.has_audio:
        return Heard()
    rows = rows_of(recording.seconds)
    with progress.timed("sound"):
        sound = read_sound(path, recording)
        set_level(sound)
        speech = find_speech(sound)
        pitch = track_pitch(sound, speech)
    with progress.timed("transcript"):
        words = transcribe(sound, speech, language, partial(progress.reach, "transcript"))
    progress.reach("transcript", 1)
    if not words:
        return Heard()
    signals = speech_signals(rows, speech, words, pitch, loudness_db(sound))
    embeddings = {"sound": _embed(sound, rows, profile, progress)} if embed else {}
    return Heard(tuple(words), speech, pitch, signals, embeddings)


def _embed(sound: np.ndarray, rows: int, profile: Profile, progress: Progress) -> np.ndarray:
    # Loads torch, which a verdict from criteria does without.
    from grading.network.sound_channel import embed_sound

    batches = []
    with progress.timed("spectrograms"):
        for batch in embed_sound(sound, rows, profile):
            batches.append(batch)
            progress.reach("transcript", 1)
    return np.concatenate(batches).astype(np.float16)
