"""Faults of a recording, each with what the student can do about it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from grading import spans
from grading.assessment import Problem
from grading.criteria import SHORTEST_SECONDS
from grading.media.description import Probe
from grading.messages import joined
from grading.sentences import Template

if TYPE_CHECKING:
    from grading.listening import Heard
    from grading.watching import Seen

LEAST_PRESENTER_SHARE = 0.1
# A recording trimmed to the limit can come out a frame short of it.
ROUNDING_SECONDS = 0.05


def message_for(code: str) -> str:
    if code == "too_short":
        short = Template.TOO_SHORT.fill(seconds=f"{SHORTEST_SECONDS:g}")
        return joined(short, Template.CHECK_THE_FILE.fill())
    return Template[code.upper()].fill()


def worded(problem: Problem) -> Problem:
    """Stored features hold a problem's message as plain text, in the wording of their day."""
    return replace(problem, message=message_for(problem.code))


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
        Problem(code, round(start, 2), round(end, 2), message_for(code))
        for code, stretches in faults.items()
        for start, end in stretches.clip(0, seconds).tolist()
    )


def _throughout(found: Mapping[str, object], recording: Probe) -> dict[str, np.ndarray]:
    return {code: spans.whole(recording.seconds) for code, present in found.items() if present}
