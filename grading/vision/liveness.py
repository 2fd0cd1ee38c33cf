"""Tells a person from a printed face, which can move, grow and fade but never changes shape."""

import math
from collections import deque

import cv2
import numpy as np

from grading.vision.geometry import resized
from grading.vision.signals import LOOKS_PER_SECOND

PATCH_PIXELS = 40  # across a face
ALIGNMENT_STEPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-4)

# Shares of the face's own contrast, so that dim light and dark skin are no handicap.
RESHAPED_SHARE = 0.04
JUMP_SHARE = 0.06  # more than a keyframe does to a heavily compressed photo
SAME_FACE_SHARE = 0.27

EVIDENCE_SECONDS = 4.0  # before and after the time in question
LONGEST_FRAME_SECONDS = 2.5
LIVE_SHARE = 0.45  # of the time
FEWEST_RESHAPINGS = 2
SHORTEST_LIVE_SECONDS = 2.0  # longer than a fade between slides
STILLNESS_SECONDS = 12.0  # how long a person may hold still


def face_patch(rgb: np.ndarray, face_widths: float) -> np.ndarray:
    """A close-up that spans `face_widths`, grey and too coarse to show noise or compression."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    small = resized(grey, round(PATCH_PIXELS * face_widths))
    return cv2.GaussianBlur(small.astype(np.float32), (0, 0), 1)


def reshaping(before: np.ndarray, after: np.ndarray) -> float:
    """How two patches differ once position, size and light are matched, from 0 to 1."""
    margin = (len(before) - PATCH_PIXELS) // 2
    face = before[margin : margin + PATCH_PIXELS, margin : margin + PATCH_PIXELS]
    _, _, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(after, face, cv2.TM_CCOEFF_NORMED))
    warp = np.array([[1, 0, x], [0, 1, y]], np.float32)
    everywhere = np.ones(after.shape, np.uint8)
    try:
        correlation, _ = cv2.findTransformECC(
            face, after, warp, cv2.MOTION_AFFINE, ALIGNMENT_STEPS, everywhere, 1
        )
    except cv2.error:  # OpenCV's way to say that nothing matches
        return 1.0
    return math.sqrt(max(0, 1 - correlation**2))


class Liveness:
    """The recent changes of one face's shape."""

    def __init__(self, time: float) -> None:
        self._first_seen = self._last_seen = self.last_reshaped = time
        self._last_live = -math.inf
        self._reshapings: deque[tuple[float, float]] = deque()  # when, and for how many seconds

    def note(self, time: float, reshaped_share: float) -> None:
        self._last_seen = time
        if reshaped_share < RESHAPED_SHARE:
            return
        # Slow captures show a person in jumps, but a jump to another face is a change of slide.
        held = time - self.last_reshaped
        goes_on = held <= LONGEST_FRAME_SECONDS and JUMP_SHARE <= reshaped_share <= SAME_FACE_SHARE
        self._reshapings.append((time, held if goes_on else 1 / LOOKS_PER_SECOND))
        while time - self._reshapings[0][0] > 2 * EVIDENCE_SECONDS:
            self._reshapings.popleft()
        self.last_reshaped = time
        if self._keeps_changing(time):
            self._last_live = time

    def is_live(self, time: float) -> bool:
        """Whether it keeps changing shape round that time, or did so lately."""
        return time - self._last_live <= STILLNESS_SECONDS or self._keeps_changing(time)

    def may_be_live(self, time: float) -> bool:
        return time - self.last_reshaped <= LONGEST_FRAME_SECONDS or self.is_live(time)

    def _keeps_changing(self, time: float) -> bool:
        start = max(self._first_seen, time - EVIDENCE_SECONDS)
        end = min(self._last_seen, time + EVIDENCE_SECONDS)
        spans = [seconds for at, seconds in self._reshapings if start <= at <= end]
        needed = max(SHORTEST_LIVE_SECONDS, LIVE_SHARE * (end - start))
        return len(spans) >= FEWEST_RESHAPINGS and sum(spans) >= needed
