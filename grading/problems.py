"""Faults of a recording, each with what the student can do about it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from grading import spans
from grading.assessment import Problem
from grading.criteria import SHORTEST_SECONDS
from grading.media.description import Probe
from grading.sentences import Template, translatable

if TYPE_CHECKING:
    from grading.listening import Heard
    from grading.watching import Seen

LEAST_PRESENTER_SHARE = 0.1
# A recording trimmed to the limit can come out a frame short of it.
ROUNDING_SECONDS = 0.05

MESSAGES = {
    "too_short": Template.TOO_SHORT.fill(seconds=f"{SHORTEST_SECONDS:g}")
    + " "
    + translatable("Check that you chose the right file."),
    "truncated": translatable(
        "The file is cut off before its end. Copy or export it again, and hand that in."
    ),
    "no_audio": translatable(
        "The recording has no sound. Turn the microphone on and record again."
    ),
    "silent": translatable(
        "No speech can be heard. Check that the microphone is not muted, and record again."
    ),
    "wrong_language": translatable(
        "The speech is not in the language that was asked for. Check that you chose the right file."
    ),
    "no_video": translatable(
        "The recording has sound but no picture. If a video was asked for, record again "
        "with the camera on."
    ),
    "no_presenter": translatable(
        "No presenter can be seen. If you should be in the picture, record again with "
        "your face in view."
    ),
    "dark": translatable(
        "The picture is too dark. Turn on a lamp in front of you, or face a window, and "
        "record again."
    ),
    "backlit": translatable(
        "The light is behind you, so your face is in shadow. Turn to face the window or "
        "lamp, and record again."
    ),
    "blurred": translatable(
        "The picture is blurred. Wipe the lens, let the camera focus on your face, and "
        "record or export at a higher quality."
    ),
    "frozen": translatable(
        "Your picture stands still. Close other programs, check that the camera's picture "
        "moves, and record again."
    ),
    "noisy": translatable(
        "Noise covers the voice. Record again in a quieter place, away from fans and other "
        "people, and closer to the microphone."
    ),
    "clipped": translatable(
        "The sound is so loud that it distorts. Turn the microphone's level down, or move "
        "further from it, and record again."
    ),
    "quiet": translatable(
        "The voice is very quiet. Move closer to the microphone, or turn its level up, and "
        "record again."
    ),
    "dropouts": translatable(
        "The sound drops out. Use a wired or built-in microphone, check that it stays on, "
        "and record again."
    ),
    "muffled": translatable(
        "The sound is so compressed that words are unclear. Record or export it at a "
        "higher quality."
    ),
}


def find_problems(recording: Probe, seen: "Seen", heard: "Heard") -> tuple[Problem, ...]:
    visible = seen.signals.get("presenter_visible", np.zeros(0))
    visible = visible[~np.isnan(visible)]
    # The presenter may have been there while the picture was spoilt.
    perhaps_visible = visible.sum() + spans.total(seen.condition.lost)
    found = {
        "silent": recording.has_audio and not heard.words,
        "no_presenter": perhaps_visible < LEAST_PRESENTER_SHARE * len(visible),
    }
    faults = file_faults(recording) | _throughout(found, recording)
    return describe(faults | seen.condition.faults | heard.condition.faults, recording.seconds)


def language_problems(spoken: str, asked: str, seconds: float) -> tuple[Problem, ...]:
    return describe({"wrong_language": spans.whole(seconds)} if spoken != asked else {}, seconds)


def file_faults(recording: Probe) -> dict[str, np.ndarray]:
    """Those that show without decoding."""
    found = {
        "too_short": recording.seconds < SHORTEST_SECONDS - ROUNDING_SECONDS,
        "no_audio": not recording.has_audio,
        "no_video": not recording.has_video,
    }
    cut = {"truncated": np.full((1, 2), recording.seconds)} if recording.truncated else {}
    return _throughout(found, recording) | cut


def describe(faults: Mapping[str, np.ndarray], seconds: float) -> tuple[Problem, ...]:
    """A problem for each stretch of each code."""
    return tuple(
        Problem(code, round(start, 2), round(end, 2), MESSAGES[code])
        for code, stretches in faults.items()
        for start, end in stretches.clip(0, seconds).tolist()
    )


def _throughout(found: Mapping[str, object], recording: Probe) -> dict[str, np.ndarray]:
    return {code: spans.whole(recording.seconds) for code, present in found.items() if present}
