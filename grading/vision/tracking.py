"""Follows each face that may be the presenter's, and keeps the evidence that it is a person."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from grading.vision.faces import Face, detect_faces
from grading.vision.framing import frame_presenter, steadied
from grading.vision.geometry import Box
from grading.vision.head import Head, read_head
from grading.vision.liveness import RESHAPED_LEVELS, face_patch, reshaping
from grading.vision.panel import fills_picture, find_panel
from grading.vision.view import View

CLOSE_UP_FACE_WIDTHS = 2.5
CLOSE_UP_PIXELS = 256
LARGEST_GROWTH = 1.8  # of one face from one look to the next
SURE_SCORE = 0.8

EVIDENCE_SECONDS = 4.0
LONGEST_COMPARISON_SECONDS = 2.5
LIVE_SHARE = 0.45
FEWEST_RESHAPINGS = 2
STILLNESS_SECONDS = 20.0

PANEL_SECONDS = 3.0
CUT_SHARE = 0.5  # of the pixels round a face that change when the scene does


@dataclass(frozen=True)
class Sighting:
    """One face at one look."""

    face: Box
    head: Head
    panel: Box
    crop: Box
    fills_picture: bool
    motion: float = math.nan  # in face widths a second
    gesturing: float = 0.0


class Track:
    def __init__(self, view: View, face: Face) -> None:
        self.first_seen = self.last_seen = view.time
        self.face = face.box
        self.sighting: Sighting | None = None
        self.is_face = False
        self._area = face.box.widened(CLOSE_UP_FACE_WIDTHS)
        self._thumbnail: np.ndarray | None = None
        self._patch: np.ndarray | None = None
        self._comparisons: deque[tuple[float, bool]] = deque()
        self._panel_time = -math.inf
        self._live_time = -math.inf

    def follow(self, view: View, lead: Face | None = None) -> None:
        """Find the face where it was, or where a search gives a lead."""
        changes = view.changes_since(self._thumbnail)
        if self.sighting and not view.part(changes, self.face).any():
            self._note(view.time, reshaped=False)
            self.sighting = replace(self.sighting, motion=0, gesturing=0)
            return
        found = self._detect(view, lead.box if lead else self.face)
        if found is None:
            self.sighting = None
            return
        rgb, face = found
        head = read_head(rgb, self._area, face)
        self.is_face |= head.has_landmarks or face.score >= SURE_SCORE
        self.sighting = self._sight(view, face.box, head, changes)
        patch = face_patch(rgb, CLOSE_UP_FACE_WIDTHS)
        if self._patch is not None:
            self._note(view.time, reshaping(self._patch, patch) >= RESHAPED_LEVELS)
        self.face, self._patch, self._thumbnail = face.box, patch, view.thumbnail

    def is_live(self, time: float) -> bool:
        """Whether the face keeps changing shape in the seconds round that time."""
        near = [
            reshaped for at, reshaped in self._comparisons if abs(at - time) <= EVIDENCE_SECONDS
        ]
        return self.is_face and sum(near) >= max(FEWEST_RESHAPINGS, LIVE_SHARE * len(near))

    def was_live(self, time: float) -> bool:
        """Whether it was live lately enough to be a person who now holds still."""
        return self.is_live(time) or 0 <= time - self._live_time <= STILLNESS_SECONDS

    def may_be_live(self, time: float) -> bool:
        """Whether the next few seconds could show that it is live now."""
        latest = [reshaped for _, reshaped in list(self._comparisons)[-2 * FEWEST_RESHAPINGS :]]
        return len(latest) < FEWEST_RESHAPINGS or any(latest) or self.was_live(time)

    def _detect(self, view: View, expected: Box) -> tuple[np.ndarray, Face] | None:
        # A second pass centres the close-up on a face that has moved.
        for _ in range(2):
            self._area = steadied(expected.widened(CLOSE_UP_FACE_WIDTHS), self._area)
            rgb = view.close_up(self._area, CLOSE_UP_PIXELS)
            faces = detect_faces("near_faces", rgb, self._area)
            faces = [face for face in faces if alike_in_size(face.box, expected)]
            if not faces:
                return None
            face = min(faces, key=lambda face: expected.widths_from(face.box))
            expected = face.box
            if steadied(expected.widened(CLOSE_UP_FACE_WIDTHS), self._area) == self._area:
                break
        return rgb, face

    def _sight(self, view: View, face: Box, head: Head, changes: np.ndarray) -> Sighting:
        before = self.sighting
        if (
            before is None
            or view.time - self._panel_time >= PANEL_SECONDS
            or view.part(changes, self._area).mean() >= CUT_SHARE
        ):
            panel, self._panel_time = find_panel(view, face), view.time
            fills = fills_picture(view, face, panel)
        else:
            panel, fills = before.panel, before.fills_picture
        crop = frame_presenter(face, panel, before.crop if before else None)
        if before is None:
            return Sighting(face, head, panel, crop, fills)
        motion = face.widths_from(before.face) / (view.time - self.last_seen)
        return Sighting(face, head, panel, crop, fills, motion)

    def _note(self, time: float, reshaped: bool) -> None:
        close_in_time = time - self.last_seen <= LONGEST_COMPARISON_SECONDS
        self._comparisons.append((time, reshaped and close_in_time))
        while time - self._comparisons[0][0] > 2 * EVIDENCE_SECONDS:
            self._comparisons.popleft()
        self.last_seen = time
        if reshaped and self.is_live(time):
            self._live_time = time


def alike_in_size(one: Box, other: Box) -> bool:
    return 1 / LARGEST_GROWTH <= one.width / other.width <= LARGEST_GROWTH
