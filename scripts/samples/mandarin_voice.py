"""Mandarin from the `espeak-ng` program itself, which sounds like a robot and is understood."""

import io
import subprocess
import wave
from collections.abc import Sequence

import numpy as np
from pypinyin import Style, lazy_pinyin

from scripts.samples.voice import AUDIBLE, PEAK, SAMPLE_RATE, Sound

# It misreads many characters, and reads pinyin with tones as written.
VOICE = "cmn-latn-pinyin+f3"
SPEEDS = range(140, 200, 2)


class MandarinVoice:
    def say_within(self, phrases: Sequence[str], seconds: float) -> list[Sound]:
        """The phrases, at the slowest pace at which they last no longer than that together."""
        for speed in SPEEDS:
            sounds = [_say(phrase, speed) for phrase in phrases]
            if sum(map(len, sounds)) <= seconds * SAMPLE_RATE:
                return sounds
        raise ValueError(f"{phrases[0]!r} and the rest cannot be said in {seconds:.1f} seconds")


def _say(phrase: str, speed: int) -> Sound:
    syllables = lazy_pinyin(
        phrase, Style.TONE3, errors="ignore", neutral_tone_with_five=True, tone_sandhi=True
    )
    command = ["espeak-ng", "--stdout", "-v", VOICE, "-s", str(speed), " ".join(syllables)]
    with wave.open(io.BytesIO(subprocess.check_output(command))) as said:
        sound = np.frombuffer(said.readframes(said.getnframes()), np.int16).astype(np.float32)
    sound *= PEAK / np.abs(sound).max()
    audible = np.flatnonzero(np.abs(sound) > AUDIBLE)
    return sound[audible[0] : audible[-1]]
