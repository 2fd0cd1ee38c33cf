"""A recording's problems from a few samples, while the student still has time to record again."""

import math
from dataclasses import dataclass
from itertools import compress
from os import PathLike

import numpy as np

from grading import spans
from grading.assessment import Problem
from grading.criteria import Criteria
from grading.features.problems import describe, file_faults
from grading.features.reliability import is_reported
from grading.media.frames import Frame
from grading.media.probe import Limits, Probe, probe
from grading.media.sampling import sample_frames, sample_sound
from grading.media.sound import SAMPLE_RATE
from grading.speech.quality.sound import mend_sound
from grading.vision.candidates import SAME_PLACE_WIDTHS
from grading.vision.detection.search import Search
from grading.vision.exposure import exposed, into_shadows
from grading.vision.geometry import Box
from grading.vision.panel import fills_picture, find_panel
from grading.vision.quality.freezing import SHORTEST_FREEZE_SECONDS, Freezes, is_same_picture
from grading.vision.quality.picture import FAULTS, face_fault, scene_fault
from grading.vision.screens import Source, find_slides, source_of
from grading.vision.view import View

# Samples can't place a brief fault, so only one in this share of them is told.
MIN_FAULTY_SHARE = 1 / 3
# A portrait that fades, or gives way to another, changes between two samples as well.
MIN_MOVING_SAMPLES = 3


@dataclass(frozen=True)
class _Sample:
    view: View
    fault: str | None
    face: Box | None = None
    # What the picture is, if the face is a person's.
    source_if_live: Source = "screen"

    def moved_since(self, other: "_Sample") -> bool:
        """Whether both have a face in the same place, which is not the same picture of it."""
        if not (self.face and other.face) or self.face.widths_from(other.face) > SAME_PLACE_WIDTHS:
            return False
        before, after = (self.view.part(each.view.thumbnail, self.face) for each in (other, self))
        return before.size > 0 and not is_same_picture(before, after)

    def source(self, moves: bool) -> Source:
        if moves:
            return self.source_if_live
        return "unknown" if self.fault or self.source_if_live == "camera" else "screen"


def preview(
    path: str | PathLike[str], limits: Limits | None = None, criteria: Criteria | None = None
) -> tuple[Problem, ...]:
    """The problems that run through much of a recording, or `RefusedRecording`.

    Times are as coarse as the sampling. The full analysis has the last word.
    """
    recording = probe(path, limits or Limits())
    faults = file_faults(recording)
    if recording.has_audio:
        faults |= _sound_faults(sample_sound(path, recording), recording)
    if frames := sample_frames(path, recording):
        faults |= _picture_faults(frames, recording)
    problems = describe(faults, recording.seconds)
    return tuple(problem for problem in problems if is_reported(problem.code, criteria))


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
    samples = [_sample(frame, recording.picture_bits_per_second, freezes) for frame in frames]
    moves = [
        any(sample.moved_since(other) for other in samples[max(index - 1, 0) : index + 2])
        for index, sample in enumerate(samples)
    ]
    if sum(moves) < min(MIN_MOVING_SAMPLES, len(samples)):
        moves = [False] * len(samples)
    slides = find_slides(list(map(_Sample.source, samples, moves)), moves)

    times = np.array([frame.time for frame in frames])
    edges = np.array([0, *(times[:-1] + times[1:]) / 2, recording.picture_end])
    stood_for = np.column_stack([edges[:-1], edges[1:]])
    faults = {
        code: spans.merged(stood_for[~slides & [sample.fault == code for sample in samples]])
        for code in FAULTS
    }
    still = spans.without(freezes.stretches(), spans.union(stood_for[slides], *faults.values()))
    faults["frozen"] = spans.lasting(still, SHORTEST_FREEZE_SECONDS)
    if not any(sample.face or sample.fault for sample in compress(samples, ~slides)):
        faults["no_presenter"] = spans.whole(recording.seconds)
    least = MIN_FAULTY_SHARE * recording.picture_end
    return {code: each for code, each in faults.items() if spans.total(each) >= least}


def _sample(frame: Frame, bits_per_second: float, freezes: Freezes) -> _Sample:
    view, face = _largest_face(View(frame))
    if face is None:
        freezes.look(view, None)
        return _Sample(view, scene_fault(view))
    panel = find_panel(view, face)
    fills = fills_picture(view, face, panel)
    # One look can't tell a frozen inset from a photo on a slide.
    freezes.look(view, face if fills else None)
    fault = face_fault(view, face, panel, bits_per_second if fills else math.inf)
    return _Sample(view, fault, face, source_of(panel, view.bounds, fills))


def _largest_face(recorded: View) -> tuple[View, Box | None]:
    view = exposed(recorded)
    faces = Search().anywhere(view)
    if not faces and (lifted := into_shadows(view)):
        faces = Search().anywhere(lifted)
    if not faces:
        return view, None
    face = max(faces, key=lambda face: face.box.width).box
    return exposed(recorded, face), face
