"""A recording's problems from a few samples, while the student still has time to record again."""

import math
from os import PathLike

import numpy as np

from grading import spans
from grading.assessment import Problem
from grading.features.problems import describe, file_faults
from grading.media.frames import Frame
from grading.media.probe import Limits, Probe, probe
from grading.media.sampling import sample_frames, sample_sound
from grading.media.sound import SAMPLE_RATE
from grading.speech.quality.sound import mend_sound
from grading.vision.detection.search import Search
from grading.vision.exposure import exposed, into_shadows
from grading.vision.geometry import Box
from grading.vision.panel import fills_picture, find_panel
from grading.vision.quality.freezing import SHORTEST_FREEZE_SECONDS, Freezes
from grading.vision.quality.picture import FAULTS, face_fault, scene_fault
from grading.vision.view import View

# Samples can't place a brief fault, so only one in this share of them is told.
MIN_FAULTY_SHARE = 1 / 3


def preview(path: str | PathLike[str], limits: Limits | None = None) -> tuple[Problem, ...]:
    """The problems that run through much of a recording, or `RefusedRecording`.

    Times are as coarse as the sampling. The full analysis has the last word.
    """
    recording = probe(path, limits or Limits())
    faults = file_faults(recording)
    if recording.has_audio:
        faults |= _sound_faults(sample_sound(path, recording), recording)
    if frames := sample_frames(path, recording):
        faults |= _picture_faults(frames, recording)
    return describe(faults, recording.seconds)


def _sound_faults(sample: np.ndarray, recording: Probe) -> dict[str, np.ndarray]:
    speech, condition, _ = mend_sound(sample, recording.sound_bits_per_second)
    sampled = len(sample) / SAMPLE_RATE
    faults = {
        code: spans.merged(stretches, math.inf) * recording.seconds / sampled
        for code, stretches in condition.faults.items()
        if spans.total(stretches) >= MIN_FAULTY_SHARE * sampled
    }
    return faults if len(speech) else faults | {"silent": spans.whole(recording.seconds)}


def _picture_faults(frames: list[Frame], recording: Probe) -> dict[str, np.ndarray]:
    freezes = Freezes()
    found: list[str | None] = []
    for frame in frames:
        view, face = _largest_face(View(frame))
        fills = False
        if face:
            panel = find_panel(view, face)
            fills = fills_picture(view, face, panel)
            bits = recording.picture_bits_per_second if fills else math.inf
            found.append(face_fault(view, face, panel, bits))
        else:
            found.append(scene_fault(view) or "no_presenter")
        # One look can't tell a frozen inset from a photo on a slide.
        freezes.look(view, face if fills else None)

    times = np.array([frame.time for frame in frames])
    edges = np.array([0, *(times[:-1] + times[1:]) / 2, recording.picture_end])
    stood_for = np.column_stack([edges[:-1], edges[1:]])
    faults = {code: spans.merged(stood_for[[f == code for f in found]]) for code in FAULTS}
    still = spans.without(freezes.stretches(), spans.union(*faults.values()))
    faults["frozen"] = spans.lasting(still, SHORTEST_FREEZE_SECONDS)
    if set(found) == {"no_presenter"}:
        faults["no_presenter"] = spans.whole(recording.seconds)
    least = MIN_FAULTY_SHARE * recording.picture_end
    return {code: each for code, each in faults.items() if spans.total(each) >= least}


def _largest_face(recorded: View) -> tuple[View, Box | None]:
    view = exposed(recorded)
    faces = Search().anywhere(view)
    if not faces and (lifted := into_shadows(view)):
        faces = Search().anywhere(lifted)
    if not faces:
        return view, None
    face = max(faces, key=lambda face: face.box.width).box
    return exposed(recorded, face), face
