"""A presenter's picture that stands quite still, as no camera's does."""

import cv2
import numpy as np

from grading import spans
from grading.vision.geometry import Box
from grading.vision.view import View

# A keyframe repaints a frozen picture by this much; sensor noise moves a live one by more.
FROZEN_MEAN_LEVELS, FROZEN_PEAK_LEVELS = 0.25, 6
# Screen captures hold each frame for up to half of this.
SHORTEST_FREEZE_SECONDS = 4.5


def is_same_picture(before: np.ndarray, after: np.ndarray) -> bool:
    change = cv2.absdiff(before, after)
    return bool(change.mean() <= FROZEN_MEAN_LEVELS and change.max() <= FROZEN_PEAK_LEVELS)


class Freezes:
    """Watches where the presenter last was, since a frozen one soon looks like a photo."""

    def __init__(self) -> None:
        self._held: tuple[Box, np.ndarray] | None = None
        self._stretches: list[list[float]] = []

    def look(self, view: View, presenter: Box | None) -> None:
        if self._held and is_same_picture(self._held[1], _patch(view, self._held[0])):
            self._stretches[-1][1] = view.time
            presenter = self._held[0]
        elif presenter:
            self._stretches[-1:] = [*self._lasting(self._stretches[-1:]), [view.time, view.time]]
        self._held = None
        if presenter and (patch := _patch(view, presenter)).size:
            self._held = presenter, patch

    def stretches(self) -> np.ndarray:
        return spans.merged(self._lasting(self._stretches))

    @staticmethod
    def _lasting(stretches: list[list[float]]) -> list[list[float]]:
        return [each for each in stretches if each[1] - each[0] >= SHORTEST_FREEZE_SECONDS]


def _patch(view: View, face: Box) -> np.ndarray:
    return view.part(view.recorded_thumbnail, face)
