"""Cuts the picture into the stretches in which it stands still. A build-up is one stretch."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from grading.content.slides.thumbnails import SUBTITLES_FROM, Thumbnail, is_slight
from grading.media.frames import Frame
from grading.vision.geometry import Box
from grading.vision.presenter import Glance
from grading.vision.signals import LOOKS_PER_SECOND
from grading.vision.slides import STILL_LOOKS, is_inset, taken_by

STEP_SECONDS = 1 / LOOKS_PER_SECOND
# More than an encoder changes as it sharpens a still picture.
MOVED_LEVELS = 12
NEARBY = np.ones((7, 7), np.uint8)
# A place that moved in over half of the last few looks shows a video or a person, and no slide.
BUSY_WEIGHT, BUSY_SHARE = 0.15, 0.5
MIN_WATCHED_SHARE = 0.25
# Of what changed. With less, the slide is still coming in.
MIN_SETTLED_SHARE = 0.8
MAX_TRANSITION_SECONDS = 3.0


@dataclass
class Still:
    start: float
    end: float
    # As it was at its last change, and at its end, when it is fullest and sharpest.
    first: Thumbnail
    last: Thumbnail
    frame: Frame
    insets: list[Box]
    # How often each place of the thumbnail began to move meanwhile.
    rewritten: np.ndarray


class Stills:
    """Hands each still to `on_still` once it is over."""

    def __init__(self, on_still: Callable[[Still], None]) -> None:
        self._on_still = on_still
        self._still: Still | None = None
        self._before: np.ndarray | None = None
        self._changed_at = 0.0

    def look(self, glance: Glance) -> None:
        if glance.presenter and glance.presenter.fills_picture:
            self.close()
            self._before = None
            return
        time, still = glance.frame.time, self._still
        began_to_move = self._note_motion(time, glance.thumbnail)
        now = Thumbnail(glance.thumbnail, _away_from_faces(glance) & (self._busy < BUSY_SHARE))
        if now.watched.mean() < MIN_WATCHED_SHARE:
            self.close()
            self._changed_at = time
            return
        changes = still.first.changes_to(now) if still else now.watched
        if still and is_slight(changes):
            still.end = self._changed_at = time + STEP_SECONDS
            still.rewritten += began_to_move
            # A change may hide where the picture has only just become busy.
            if is_slight(still.first.changes_to(Thumbnail(now.grey, _away_from_faces(glance)))):
                still.last, still.frame = now, glance.frame
                still.insets = _insets(glance) or still.insets
        elif (self._calm_looks[changes] >= STILL_LOOKS).mean() >= MIN_SETTLED_SHARE:
            self._begin(glance, now)

    def close(self) -> None:
        still, self._still = self._still, None
        if still:
            self._on_still(still)

    def _begin(self, glance: Glance, now: Thumbnail) -> None:
        time = glance.frame.time
        start = max(self._changed_at, time - MAX_TRANSITION_SECONDS)
        rewritten = np.zeros(now.grey.shape, np.uint16)
        # An empty screen is part of any slide, and is not the start of the next one.
        old = self._still
        if old and old.first.is_part_of(now) and not is_slight(old.first.drawn & old.first.watched):
            start, rewritten = old.start, old.rewritten
        else:
            self.close()
        self._changed_at = end = time + STEP_SECONDS
        self._still = Still(start, end, now, now, glance.frame, _insets(glance), rewritten)

    def _note_motion(self, time: float, grey: np.ndarray) -> np.ndarray:
        """Returns the places that have begun to move."""
        if self._before is None:
            self._before, self._changed_at = grey, time
            self._calm_looks = np.zeros(grey.shape, np.int32)
            self._busy = np.zeros(grey.shape, np.float32)
        differs = cv2.absdiff(grey, self._before) > MOVED_LEVELS
        moved = cv2.dilate(differs.astype(np.uint8), NEARBY)
        began = (moved > 0) & (self._calm_looks > 1)
        self._calm_looks[moved > 0] = 0
        self._calm_looks += 1
        cv2.accumulateWeighted(moved, self._busy, BUSY_WEIGHT)
        self._before = grey
        return began


def _away_from_faces(glance: Glance) -> np.ndarray:
    free = np.ones(glance.thumbnail.shape, bool)
    free[round(SUBTITLES_FROM * len(free)) :] = False
    presenter = [taken_by(glance.presenter, glance.bounds)] if glance.presenter else []
    for taken in (*presenter, *_insets(glance)):
        taken.scaled(len(free) / glance.bounds.height).part_of(free)[:] = False
    return free


def _insets(glance: Glance) -> list[Box]:
    return [face.panel for face in glance.faces if is_inset(face.panel, glance.bounds)]
