"""What only the sound as a whole can tell, so that each of its blocks works from the same facts."""

from dataclasses import dataclass

import numpy as np

from grading.media.condition import Condition
from grading.media.container import FilePath
from grading.media.probe import Probe
from grading.media.sound import read_sound
from grading.runtime.progress import Progress
from grading.speech.acoustics.gain import lift_again
from grading.speech.acoustics.level import STEPS_PER_SECOND, Levelling, amplify
from grading.speech.quality.sound import mend_sound
from grading.speech.transcription.passages import Passage, pack


@dataclass(frozen=True)
class Survey:
    levelling: Levelling
    speech: np.ndarray
    condition: Condition
    passages: list[Passage]


def take_survey(path: FilePath, recording: Probe, progress: Progress) -> tuple[Survey, np.ndarray]:
    """Also gives the levelled sound."""
    with progress.timed("sound"):
        sound = read_sound(path, recording)
        progress.reach(0)
        speech, condition, levelling = mend_sound(sound, recording.sound_bits_per_second)
        sound = compact(sound)
    progress.reach(0)
    return Survey(levelling, speech, condition, pack(sound, speech)), sound


def levelled_sound(path: FilePath, recording: Probe, survey: Survey, until: float) -> np.ndarray:
    """Up to that time, the very samples that the survey heard."""
    sags: list[tuple[int, int]] = []
    for first, stop in reversed(survey.levelling.sags):
        # The gain for a sag comes from the whole of it, as earlier rounds left it.
        if first / STEPS_PER_SECOND < until:
            until = max(until, stop / STEPS_PER_SECOND)
            sags.insert(0, (first, stop))
    sound = read_sound(path, recording, until)
    amplify(sound, survey.levelling.gain_db)
    lift_again(sound, sags)
    return compact(sound)


def compact(sound: np.ndarray) -> np.ndarray:
    """An hour of it would outweigh the models. Each reader widens the piece that it takes."""
    return sound.astype(np.float16)
