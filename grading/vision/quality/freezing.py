"""A presenter's picture that stands quite still, as no camera's does."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from grading import spans
from grading.vision.geometry import Box
from grading.vision.view import View

# A keyframe repaints a frozen picture by this much; sensor noise moves a live one by more.
FROZEN_MEAN_LEVELS, FROZEN_PEAK_LEVELS = 0.25, 6
# Screen captures hold each frame for up to half of this.
SHORTEST_FREEZE_SECONDS = 4.5
GRID_STEP_PIXELS = 3  # of a thumbnail


def is_same_picture(before: np.ndarray, after: np.ndarray) -> bool:
    change = cv2.absdiff(before, after)
    return bool(change.mean() <= FROZEN_MEAN_LEVELS and change.max() <= FROZEN_PEAK_LEVELS)


@dataclass(frozen=True)
class Stillness:
    """What one block of a recording saw stand still."""

    frozen: np.ndarray
    # Where the presenter stood frozen when the block ended.
    left_frozen: Box | None
    # For a grid of points, until when each stayed as it was at the block's start.
    still_until: np.ndarray
    points_per_pixel: float
    last_look: float


def frozen_stretches(blocks: Iterable[Stillness]) -> np.ndarray:
    """A block that begins in a freeze sees only a photo: the one before says whose it is."""
    found, held, since = [], None, 0.0
    for block in blocks:
        found.append(block.frozen)
        if held and (face := held.scaled(block.points_per_pixel).part_of(block.still_until)).size:
            until = max(since, float(face.min()))
            found.append(np.array([[since, until]]))
            held = held if until >= block.last_look else None
        held, since = block.left_frozen or held, block.last_look
    return spans.union(*found)


class Freezes:
    """Watches where the presenter last was, since a frozen one soon looks like a photo."""

    def __init__(self, start: float = 0.0) -> None:
        self._start = start
        self._grid: np.ndarray | None = None
        self._still_until: np.ndarray = np.zeros((0, 0))
        self._points_per_pixel, self._last_look = 0.0, start
        self._held: tuple[Box, np.ndarray] | None = None
        self._stretches: list[list[float]] = []

    def look(self, view: View, presenter: Box | None) -> None:
        self._watch_grid(view)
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

    def stillness(self) -> Stillness:
        left_frozen = self._held[0] if self._held and self._lasting(self._stretches[-1:]) else None
        return Stillness(
            self.stretches(),
            left_frozen,
            self._still_until,
            self._points_per_pixel,
            self._last_look,
        )

    def _watch_grid(self, view: View) -> None:
        grid = view.recorded_thumbnail[::GRID_STEP_PIXELS, ::GRID_STEP_PIXELS]
        if self._grid is None or view.time <= self._start:
            self._still_until = np.full(grid.shape, view.time)
        else:
            still = cv2.absdiff(grid, self._grid) <= FROZEN_PEAK_LEVELS
            self._still_until[still & (self._still_until == self._last_look)] = view.time
        self._grid, self._points_per_pixel, self._last_look = grid, view.scale_of(grid), view.time

    @staticmethod
    def _lasting(stretches: list[list[float]]) -> list[list[float]]:
        return [each for each in stretches if each[1] - each[0] >= SHORTEST_FREEZE_SECONDS]


def _patch(view: View, face: Box) -> np.ndarray:
    return view.part(view.recorded_thumbnail, face)
