"""The sound's half of an analysis."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.ndimage import uniform_filter1d

from grading import spans
from grading.features import HeardWord, rows_of
from grading.media.probe import Probe
from grading.media.quality.condition import Condition
from grading.media.quality.sound import mend_sound
from grading.media.sound import read_sound
from grading.oral.phrases import PhraseScore
from grading.oral.scorer import Scorer
from grading.oral.summary import oral_signals
from grading.profiles import Profile
from grading.progress import Progress
from grading.reliability import blanked
from grading.speech.level import loudness_db
from grading.speech.pitch import track_pitch
from grading.speech.signals import CONTEXT_SECONDS, speech_signals
from grading.speech.transcript import listen

MOST_LOST_IN_CONTEXT = 0.25
WORD_REACH_SECONDS, LEAST_WORDLESS_SECONDS = 1.0, 3.0


@dataclass(frozen=True)
class Heard:
    words: tuple[HeardWord, ...] = ()
    speech: np.ndarray = field(default_factory=partial(np.zeros, (0, 2)))
    pitch: np.ndarray = field(default_factory=partial(np.zeros, 0, np.float32))
    signals: dict[str, np.ndarray] = field(default_factory=dict)
    embeddings: dict[str, np.ndarray] = field(default_factory=dict)
    condition: Condition = field(default_factory=Condition)
    language: str | None = None
    phrases: tuple[PhraseScore, ...] = ()


def listen_to_sound(
    path: Path,
    recording: Probe,
    profile: Profile,
    language: str,
    scorer: Scorer,
    embed: bool,
    progress: Progress,
) -> Heard:
    if not recording.has_audio:
        return Heard()
    rows = rows_of(recording.seconds)
    with progress.timed("sound"):
        sound = read_sound(path, recording)
        speech, condition = mend_sound(sound, recording.sound_bits_per_second)
        pitch = track_pitch(
            sound, spans.without(speech, condition.faults.get("noisy", spans.none()))
        )
    # An hour of it would outweigh the models. Each reader widens the piece that it takes.
    sound = sound.astype(np.float16)
    with progress.timed("transcript"):
        transcript = listen(sound, speech, language, partial(progress.reach, "transcript"))
    words = transcript.words
    progress.reach("transcript", 1)
    if not words:
        return Heard(condition=condition)
    condition = replace(condition, lost=spans.union(condition.lost, _wordless(speech, words)))
    signals = speech_signals(rows, speech, words, pitch, loudness_db(sound))
    phrases: tuple[PhraseScore, ...] = ()
    if transcript.language == "en":
        with progress.timed("oral"):
            phrases = scorer.score(sound, speech, words, pitch, partial(progress.reach, "oral"))
        signals |= oral_signals(phrases, rows)
    progress.reach("oral", 1)
    embeddings = {"sound": _embed(sound, rows, profile, progress)} if embed else {}
    lost_around = uniform_filter1d(spans.cover(condition.lost, rows), CONTEXT_SECONDS)
    blanked(signals, spans.runs(lost_around > MOST_LOST_IN_CONTEXT))
    # A series of dropouts is one fault, and the sound between its holes is whole.
    lasting = (times for code, times in condition.faults.items() if code != "dropouts")
    blanked(embeddings, spans.union(condition.lost, *lasting))
    return Heard(words, speech, pitch, signals, embeddings, condition, transcript.language, phrases)


def _wordless(speech: np.ndarray, words: tuple[HeardWord, ...]) -> np.ndarray:
    """Speech that the transcript has no words for, which must not read as a slow pace."""
    worded = spans.merged((w.start - WORD_REACH_SECONDS, w.end + WORD_REACH_SECONDS) for w in words)
    talk = spans.merged(speech, WORD_REACH_SECONDS)
    return spans.lasting(spans.without(talk, worded), LEAST_WORDLESS_SECONDS)


def _embed(sound: np.ndarray, rows: int, profile: Profile, progress: Progress) -> np.ndarray:
    # Loads torch, which a verdict from criteria does without.
    from grading.network.sound_channel import embed_sound

    batches = []
    with progress.timed("spectrograms"):
        for batch in embed_sound(sound, rows, profile):
            batches.append(batch)
            progress.reach("transcript", 1)
    return np.concatenate(batches).astype(np.float16)
