"""Comparing two slides by their grey thumbnails, away from the presenter and from subtitles."""

from dataclasses import dataclass

import cv2
import numpy as np

from grading.vision.slides import CONTRAST_LEVELS, DETAIL_LEVELS, MIN_CHANGED_SHARE, detail

# Subtitles lie below this share of the height, so no change there begins a slide.
SUBTITLES_FROM = 0.8


@dataclass(frozen=True, eq=False)
class Thumbnail:
    grey: np.ndarray
    # Where a change would be the slide's own.
    watched: np.ndarray

    def changes_to(self, other: "Thumbnail") -> np.ndarray:
        return self.watched & other.watched & (cv2.absdiff(self.grey, other.grey) > CONTRAST_LEVELS)

    def is_part_of(self, other: "Thumbnail") -> bool:
        """Whether all that is drawn here is also in the other, as in a build-up of bullets."""
        changes = self.changes_to(other)
        return changes.mean() < 0.5 and is_slight(changes & self.drawn)

    @property
    def drawn(self) -> np.ndarray:
        return np.abs(detail(self.grey)) > DETAIL_LEVELS


def is_slight(changes: np.ndarray) -> bool:
    """As by a pointer or a clock."""
    return int(np.count_nonzero(changes)) < MIN_CHANGED_SHARE * changes.size
