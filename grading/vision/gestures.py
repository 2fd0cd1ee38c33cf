"""Whether a hand is moving. Body landmarks are costly, so they wait for a change near the body."""

import math

import cv2
import numpy as np
from scipy.special import expit

from grading.vision.detection.models import network
from grading.vision.geometry import Box, cut
from grading.vision.tracking import Sighting
from grading.vision.view import View

# All in widths of the face.
HEAD_WIDTHS = 1.9
REACH_WIDTHS, REACH_DROP_WIDTHS = 10.0, 1.5
BODY_WIDTHS, HIP_DROP_WIDTHS = 11.0, 3.4  # the network expects a crop centred on the hips
HAND_WIDTHS = 1.4
THINNEST_LIMB_WIDTHS = 0.2  # a swaying outline changes thinner strips than this


WALKING_WIDTHS_PER_SECOND = 0.8
MOVED_LEVELS = 14
MOVING_HAND_SHARE = 0.1
VISIBLE_PROBABILITY = 0.6
BODY_SECONDS = 1.0
NO_HANDS_SECONDS = 2.0
LONGEST_STEP_SECONDS = 1.0

# Each hand's wrist and knuckles among the body's landmarks.
HANDS = ([15, 17, 19], [16, 18, 20])


class Gestures:
    def __init__(self) -> None:
        self._before: View | None = None
        self._next_body_time = -math.inf
        self._hands: list[Box] = []

    def look(self, view: View, presenter: Sighting | None) -> float:
        """1 if a hand in view moved since the last look, 0 if none did, NaN if it can't be told."""
        before, self._before = self._before, view
        if presenter is None or before is None:
            return 0.0
        moved = _moved_limbs(before, view, presenter)
        if not moved.any():
            return 0.0
        if view.time >= self._next_body_time:
            self._hands = find_hands(view, presenter.face, presenter.panel)
            self._next_body_time = view.time + (BODY_SECONDS if self._hands else NO_HANDS_SECONDS)
        if all(view.part(moved, hand).mean() < MOVING_HAND_SHARE for hand in self._hands):
            return 0.0
        # A hand that is carried along by the body changes the picture just as a gesture does.
        unclear = (
            presenter.motion > WALKING_WIDTHS_PER_SECOND
            or view.time - before.time > LONGEST_STEP_SECONDS
        )
        return math.nan if unclear else 1.0


def _moved_limbs(before: View, view: View, presenter: Sighting) -> np.ndarray:
    """A mask of the thick changes within the presenter's reach, the head aside."""
    face = presenter.face
    reach = face.widened(REACH_WIDTHS, down=REACH_DROP_WIDTHS).within(presenter.panel)
    moved = np.zeros_like(view.thumbnail)
    change = cv2.absdiff(view.thumbnail, before.thumbnail)
    view.part(moved, reach)[:] = view.part(change, reach) >= MOVED_LEVELS
    view.part(moved, face.widened(HEAD_WIDTHS))[:] = 0
    thickness = max(2, round(THINNEST_LIMB_WIDTHS * face.width * view.scale_of(moved)))
    return cv2.morphologyEx(moved, cv2.MORPH_OPEN, np.ones((thickness, thickness), np.uint8))


def find_hands(view: View, face: Box, panel: Box) -> list[Box]:
    """A square on each of the presenter's hands that is in view."""
    locate = network("body_landmarks")
    body = face.widened(BODY_WIDTHS, down=HIP_DROP_WIDTHS)
    longest = max(view.bounds.width, view.bounds.height)
    picture = view.rgb(math.ceil(longest * locate.side / body.width))
    shown = np.zeros_like(picture)
    view.part(shown, panel)[:] = view.part(picture, panel)
    values, (presence,), *_ = locate(cut(shown, body.scaled(view.scale_of(shown)), locate.side))
    if presence < VISIBLE_PROBABILITY:
        return []
    landmarks = values.reshape(-1, 5)  # x, y, depth, and logits of visibility and presence
    hands = []
    for points in (landmarks[hand] for hand in HANDS):
        x, y = points[:, :2].mean(axis=0) * body.width / locate.side + (body.x, body.y)
        if expit(points[:, 3]).mean() >= VISIBLE_PROBABILITY and panel.contains((x, y)):
            hands.append(Box.square(x, y, HAND_WIDTHS * face.width))
    return hands
