"""When somebody speaks."""

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from grading import spans
from grading.media.sound import SAMPLE_RATE

# The library's defaults bridge two seconds of silence, which would hide the pauses.
OPTIONS = VadOptions(min_speech_duration_ms=120, min_silence_duration_ms=200, speech_pad_ms=30)
# The detector copies its input several times over.
BLOCK_SECONDS = 60
SEAM_SECONDS = 0.1


def find_speech(sound: np.ndarray) -> np.ndarray:
    block = BLOCK_SECONDS * SAMPLE_RATE
    found = [
        ((offset + span["start"]) / SAMPLE_RATE, (offset + span["end"]) / SAMPLE_RATE)
        for offset in range(0, len(sound), block)
        for span in get_speech_timestamps(sound[offset : offset + block], OPTIONS)
    ]
    return spans.merged(found, SEAM_SECONDS)
