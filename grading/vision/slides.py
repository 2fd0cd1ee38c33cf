"""Slide changes: away from the presenter, one still picture gives way to another."""

from collections import deque
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np

from grading.vision.geometry import Box
from grading.vision.gestures import REACH_WIDTHS
from grading.vision.tracking import Sighting
from grading.vision.view import CHANGED_LEVELS

# A slide stands for three looks, and a fade to the next one may take two more.
STILL_LOOKS, FADE_LOOKS = 3, 2
CONTRAST_LEVELS = 24
# Of a thumbnail: more than a pointer or a clock, and less than a few large letters.
MIN_CHANGED_SHARE = 0.0008
# Of what changed. Someone who walks in and stops is never as still as this.
MIN_STILL_SHARE = 0.9
DETAIL_PIXELS, DETAIL_LEVELS = 7, 10
SAME_DETAIL_CORRELATION = 0.6
INSET_SHARE = 0.3  # of the picture
ALIGNMENT_STEPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)


class _Shown(NamedTuple):
    time: float
    thumbnail: np.ndarray
    moved: np.ndarray  # since the look before
    presenter: Box | None


class Slides:
    def __init__(self) -> None:
        self.changes: list[float] = []  # the time of each new slide's first look
        self._shown: deque[_Shown] = deque(maxlen=2 * STILL_LOOKS + FADE_LOOKS)
        self._presenter: Box | None = None

    def look(
        self, time: float, thumbnail: np.ndarray, picture: Box, presenter: Sighting | None
    ) -> None:
        # A presenter who has turned away is still where they were.
        if presenter:
            self._presenter = taken_by(presenter, picture).scaled(len(thumbnail) / picture.height)
        before = self._shown[-1].thumbnail if self._shown else thumbnail
        moved = cv2.absdiff(thumbnail, before) > CHANGED_LEVELS
        self._shown.append(_Shown(time, thumbnail, moved, self._presenter))
        shown = list(self._shown)
        if len(shown) == self._shown.maxlen and _is_change(shown):
            self.changes.append(shown[-STILL_LOOKS].time)


def is_inset(panel: Box, picture: Box) -> bool:
    return panel.width * panel.height <= INSET_SHARE * picture.width * picture.height


def taken_by(presenter: Sighting, picture: Box) -> Box:
    """Their inset, or else the column of the picture that their arms can reach."""
    panel = presenter.panel
    if presenter.fills_picture or is_inset(panel, picture):
        return panel
    reach = presenter.face.widened(REACH_WIDTHS)
    return Box(reach.x, panel.y, reach.width, panel.height).within(panel)


def _is_change(shown: list[_Shown]) -> bool:
    old, new = shown[STILL_LOOKS - 1], shown[-STILL_LOOKS]
    free = np.ones(new.moved.shape, bool)
    for each in shown:
        if each.presenter:
            each.presenter.part_of(free)[:] = False
    changed = free & (cv2.absdiff(old.thumbnail, new.thumbnail) > CONTRAST_LEVELS)
    least = MIN_CHANGED_SHARE * changed.size
    # A change is within reach of several looks, and counts at the one where it ends.
    if np.count_nonzero(changed & new.moved) < least:
        return False
    restless = np.any([s.moved for s in (*shown[1:STILL_LOOKS], *shown[1 - STILL_LOOKS :])], axis=0)
    if (~restless)[changed].mean() < MIN_STILL_SHARE:
        return False
    before, after = detail(old.thumbnail) * free, detail(new.thumbnail) * free
    drawn = changed & (np.maximum(np.abs(before), np.abs(after)) > DETAIL_LEVELS)
    if np.count_nonzero(drawn) < least:
        return False
    # Other light leaves the detail where it was, and a camera that was knocked only moves it.
    return not _alike(before[drawn], after[drawn]) and not _alike(
        _moved_onto(before, after)[drawn], after[drawn]
    )


def detail(thumbnail: np.ndarray) -> np.ndarray:
    grey = thumbnail.astype(np.float32)
    return grey - cv2.blur(grey, (DETAIL_PIXELS, DETAIL_PIXELS))


def _alike(one: np.ndarray, other: np.ndarray) -> bool:
    return bool(one @ other > SAME_DETAIL_CORRELATION * np.linalg.norm(one) * np.linalg.norm(other))


def _moved_onto(picture: np.ndarray, target: np.ndarray) -> np.ndarray:
    (x, y), _ = cv2.phaseCorrelate(target, picture)
    warp = np.array([[1, 0, x], [0, 1, y]], np.float32)
    # OpenCV's way to say that nothing matches.
    with suppress(cv2.error):
        cv2.findTransformECC(target, picture, warp, cv2.MOTION_AFFINE, ALIGNMENT_STEPS)
    size = target.shape[1], target.shape[0]
    return cv2.warpAffine(picture, warp, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
