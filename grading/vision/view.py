"""One frame at the sizes that the picture is studied in, each converted at most once."""

from functools import cached_property

import cv2
import numpy as np

from grading.media.frames import Frame
from grading.vision.geometry import Box, cut

OVERVIEW_PIXELS = 640
CHANGED_LEVELS = 6  # grey levels in a thumbnail, where sensor noise has averaged out


class View:
    def __init__(self, frame: Frame, gain: float = 1.0, recorded: "View | None" = None) -> None:
        self.frame = frame
        self.time = frame.time
        self.bounds = Box(0, 0, frame.width, frame.height)
        self.gain = gain
        self._recorded = recorded

    def with_gain(self, gain: float) -> "View":
        """The same frame, that many times as bright as it was recorded."""
        recorded = self._recorded or self
        return recorded if gain == 1 else View(self.frame, gain, recorded)

    @property
    def recorded_grey(self) -> np.ndarray:
        return self.with_gain(1).grey

    @property
    def recorded_thumbnail(self) -> np.ndarray:
        return self.with_gain(1).thumbnail

    @cached_property
    def overview(self) -> np.ndarray:
        if self._recorded:
            return self._brightened(self._recorded.overview)
        return self.rgb(OVERVIEW_PIXELS)

    @cached_property
    def grey(self) -> np.ndarray:
        return cv2.cvtColor(self.overview, cv2.COLOR_RGB2GRAY)

    @cached_property
    def thumbnail(self) -> np.ndarray:
        return cv2.pyrDown(self.grey)

    def rgb(self, longest_side: int) -> np.ndarray:
        return self._brightened(self.frame.rgb(longest_side))

    def scale_of(self, image: np.ndarray) -> float:
        """Pixels of an image of the whole picture, for each pixel of the picture."""
        return image.shape[1] / self.bounds.width

    def part(self, image: np.ndarray, box: Box) -> np.ndarray:
        """What the box covers in an image of the whole picture."""
        return box.scaled(self.scale_of(image)).part_of(image)

    def changes_since(
        self, thumbnail: np.ndarray | None, levels: int = CHANGED_LEVELS
    ) -> np.ndarray:
        """A mask of where this picture differs from an earlier one."""
        if thumbnail is None:
            return np.ones(self.thumbnail.shape, bool)
        return cv2.absdiff(self.thumbnail, thumbnail) > levels

    def close_up(self, square: Box, side: int) -> np.ndarray:
        rgb = self.frame.crop(square.x, square.y, square.width, square.height, side)
        return self._brightened(rgb)

    def quick_close_up(self, square: Box, side: int) -> np.ndarray:
        """Cut from the overview, where that has about as much detail as is asked for."""
        in_overview = square.scaled(self.scale_of(self.overview))
        if side <= in_overview.width <= 2 * side:
            return cut(self.overview, in_overview, side)
        return self.close_up(square, side)

    def _brightened(self, rgb: np.ndarray) -> np.ndarray:
        return rgb if self.gain == 1 else cv2.convertScaleAbs(rgb, alpha=self.gain)
