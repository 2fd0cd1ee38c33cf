"""Follows each face that may be the presenter's, and keeps the evidence that it is a person."""

import math
from dataclasses import dataclass, replace

import numpy as np

from grading.vision.detection.faces import Face, detect_faces
from grading.vision.detection.head import Head, read_head
from grading.vision.framing import frame_presenter, steadied
from grading.vision.geometry import Box
from grading.vision.liveness import SAME_FACE_SHARE, Liveness, face_patch, reshaping
from grading.vision.panel import fills_picture, find_panel
from grading.vision.view import View

CLOSE_UP_FACE_WIDTHS = 2.5
CLOSE_UP_PIXELS = 256
LARGEST_GROWTH = 1.8  # of one face from one look to the next
CHANGED_FACE_LEVELS = 3
LOST_SECONDS = 2.5

# A head in profile has no landmarks, so the detector's score alone has to vouch for it.
SURE_SCORE = 0.8
SURE_FILLING_SCORE = 0.64

PANEL_SECONDS = 4.0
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
        self.face = face.box
        self.sighting: Sighting | None = None
        self.is_face = False
        self.liveness = Liveness(view.time)
        self._last_seen = view.time
        self._area = face.box.widened(CLOSE_UP_FACE_WIDTHS)
        self._thumbnail: np.ndarray | None = None
        self._patch: np.ndarray | None = None
        self._panel_time = -math.inf

    def is_live(self, time: float) -> bool:
        return self.is_face and self.liveness.is_live(time)

    def is_gone(self, time: float) -> bool:
        return self.sighting is None and time - self._last_seen > LOST_SECONDS

    def follow(self, view: View, lead: Face | None = None) -> None:
        """Find the face where it was, or where a search gives a lead."""
        changes = view.changes_since(self._thumbnail, CHANGED_FACE_LEVELS)
        if self.sighting and not view.part(changes, self.face).any():
            self.sighting = replace(self.sighting, motion=0)
            self._seen(view.time, reshaped_share=0)
        elif found := self._detect(view, lead.box if lead else self.face):
            self._study(view, *found)
        else:
            self.sighting = None

    def _detect(self, view: View, expected: Box) -> tuple[np.ndarray, Face] | None:
        # A second pass centres the close-up on a face that has moved.
        for _ in range(2):
            self._area = steadied(expected.widened(CLOSE_UP_FACE_WIDTHS), self._area)
            rgb = view.quick_close_up(self._area, CLOSE_UP_PIXELS)
            faces = detect_faces("near_faces", rgb, self._area)
            faces = [face for face in faces if alike_in_size(face.box, expected)]
            if not faces:
                return None
            face = min(faces, key=lambda face: expected.widths_from(face.box))
            expected = face.box
            if steadied(expected.widened(CLOSE_UP_FACE_WIDTHS), self._area) == self._area:
                break
        return rgb, face

    def _study(self, view: View, rgb: np.ndarray, face: Face) -> None:
        before = self.sighting
        patch = face_patch(rgb, CLOSE_UP_FACE_WIDTHS)
        reshaped_share = 0 if self._patch is None else reshaping(self._patch, patch)
        panel, fills = self._panel(view, face.box)
        if before and before.fills_picture != fills and reshaped_share > SAME_FACE_SHARE:
            # A cut between camera and slide has put another face in this one's place.
            self.sighting, self._last_seen = None, -math.inf
            return
        head = read_head(rgb, self._area, face)
        crop = frame_presenter(face.box, panel, before.crop if before else None)
        elapsed = view.time - self._last_seen
        motion = face.box.widths_from(self.face) / elapsed if before else math.nan
        self.sighting = Sighting(face.box, head, panel, crop, fills, motion)
        sure = face.score >= (SURE_FILLING_SCORE if fills else SURE_SCORE)
        self.is_face |= sure or head.has_landmarks
        self.face, self._patch, self._thumbnail = face.box, patch, view.thumbnail
        self._seen(view.time, reshaped_share)

    def _panel(self, view: View, face: Box) -> tuple[Box, bool]:
        if (
            self.sighting
            and view.time - self._panel_time < PANEL_SECONDS
            and self.sighting.panel.contains(face.centre)
            and view.part(view.changes_since(self._thumbnail), self._area).mean() < CUT_SHARE
        ):
            return self.sighting.panel, self.sighting.fills_picture
        self._panel_time = view.time
        panel = find_panel(view, face)
        return panel, fills_picture(view, face, panel)

    def _seen(self, time: float, reshaped_share: float) -> None:
        self._last_seen = time
        self.liveness.note(time, reshaped_share)


def alike_in_size(one: Box, other: Box) -> bool:
    return 1 / LARGEST_GROWTH <= one.width / other.width <= LARGEST_GROWTH
