"""Faults of a recording as a whole, each with what the student can do about it."""

import numpy as np

from grading.assessment import Problem
from grading.criteria import SHORTEST_SECONDS
from grading.listening import Heard
from grading.media.probe import Probe
from grading.watching import Seen

LEAST_PRESENTER_SHARE = 0.1
# A recording trimmed to the limit can come out a frame short of it.
ROUNDING_SECONDS = 0.05

MESSAGES = {
    "too_short": f"The recording is under {SHORTEST_SECONDS:g} seconds long. "
    "Check that you chose the right file.",
    "truncated": "The file is cut off before its end. Copy or export it again, and hand that in.",
    "no_audio": "The recording has no sound. Turn the microphone on and record again.",
    "silent": "No speech can be heard. Check that the microphone is not muted, and record again.",
    "no_video": "The recording has sound but no picture. If a video was asked for, record again "
    "with the camera on.",
    "no_presenter": "No presenter can be seen. If you should be in the picture, record again with "
    "your face in view.",
}


def find_problems(recording: Probe, seen: Seen, heard: Heard) -> tuple[Problem, ...]:
    visible = seen.signals.get("presenter_visible", np.zeros(0))
    visible = visible[~np.isnan(visible)]
    found = {
        "too_short": recording.seconds < SHORTEST_SECONDS - ROUNDING_SECONDS,
        "truncated": recording.truncated,
        "no_audio": not recording.has_audio,
        "silent": recording.has_audio and not heard.words,
        "no_video": not recording.has_video,
        "no_presenter": len(visible) and visible.mean() < LEAST_PRESENTER_SHARE,
    }
    end = round(recording.seconds, 2)
    return tuple(
        Problem(code, end if code == "truncated" else 0.0, end, MESSAGES[code])
        for code, present in found.items()
        if present
    )
