"""Faults of a recording, each with what the student can do about it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from grading import spans
from grading.assessment import Problem
from grading.criteria import SHORTEST_SECONDS
from grading.languages import language_codes
from grading.media.description import Probe
from grading.messages import joined
from grading.sentences import Template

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


def language_problems(spoken: str, asked: str, seconds: float) -> tuple[Problem, ...]:
    """`asked` may list several languages."""
    allowed = spoken in language_codes(asked)
    return describe({} if allowed else {"wrong_language": spans.whole(seconds)}, seconds)


def file_faults(recording: Probe) -> dict[str, np.ndarray]:
    """Those that show without decoding."""
    found = {
        "too_short": recording.seconds < SHORTEST_SECONDS - ROUNDING_SECONDS,
        "no_audio": not recording.has_audio,
        "no_video": not recording.has_video,
    }
    cut = {"truncated": np.full((1, 2), recording.seconds)} if recording.truncated else {}
    return throughout(found, recording) | cut


def describe(faults: Mapping[str, np.ndarray], seconds: float) -> tuple[Problem, ...]:
    """A problem for each stretch of each code."""
    return tuple(
        Problem(code, round(start, 2), round(end, 2), message_for(code))
        for code, stretches in faults.items()
        for start, end in stretches.clip(0, seconds).tolist()
    )


def throughout(found: Mapping[str, object], recording: Probe) -> dict[str, np.ndarray]:
    return {code: spans.whole(recording.seconds) for code, present in found.items() if present}
