"""A recording's problems, once both of its channels have been analysed."""

import numpy as np

from grading import spans
from grading.assessment import Problem
from grading.blocks.picture import Seen
from grading.blocks.sound import Heard
from grading.features.problems import describe, file_faults, throughout
from grading.media.description import Probe

MIN_PRESENTER_SHARE = 0.1


def find_problems(recording: Probe, seen: Seen, heard: Heard) -> tuple[Problem, ...]:
    visible = seen.signals.get("presenter_visible", np.zeros(0))
    visible = visible[~np.isnan(visible)]
    # The presenter may have been there while the picture was spoilt.
    perhaps_visible = visible.sum() + spans.total(seen.condition.lost)
    found = {
        "silent": recording.has_audio and not heard.words,
        "no_presenter": perhaps_visible < MIN_PRESENTER_SHARE * len(visible),
    }
    faults = file_faults(recording) | throughout(found, recording)
    return describe(faults | seen.condition.faults | heard.condition.faults, recording.seconds)
