"""Looks for new faces, only where the picture has changed and within a budget."""

import math

import numpy as np

from grading.vision.detection.faces import Face, detect_faces
from grading.vision.geometry import Box, cut
from grading.vision.view import View

TILE_SHARE = 0.375  # of the picture's longer side
TILE_OVERLAP_SHARE = 0.16
SMALLEST_TILE_PIXELS = 320
REST_SECONDS_PER_TILE = 0.33


class Search:
    def __init__(self) -> None:
        self._last_glanced: np.ndarray | None = None
        self._last_swept: np.ndarray | None = None
        self._rested_at = -math.inf

    def anywhere(self, view: View) -> list[Face]:
        """The large faces or, failing those, the small ones; the surest first."""
        return sorted(self.glance(view) or self.sweep(view), key=lambda face: -face.score)

    def glance(self, view: View) -> list[Face]:
        """The faces that are large enough to find in the picture as a whole."""
        changes = view.changes_since(self._last_glanced)
        if not changes.any():
            return []
        self._last_glanced = view.thumbnail
        whole = Box.square(*view.bounds.centre, max(view.bounds.width, view.bounds.height))
        rgb = _cut_overview(view, whole)
        faces = detect_faces("near_faces", rgb, whole) + detect_faces("far_faces", rgb, whole)
        return [face for face in faces if view.part(changes, face.box).any()]

    def sweep(self, view: View) -> list[Face]:
        """Small faces, tile by tile. The more tiles one sweep takes, the later the next comes."""
        if view.time < self._rested_at:
            return []
        changes = view.changes_since(self._last_swept)
        changed = [tile for tile in tiles(view.bounds) if view.part(changes, tile).any()]
        if changed:
            self._last_swept = view.thumbnail
            self._rested_at = view.time + REST_SECONDS_PER_TILE * len(changed)
        return [
            face
            for tile in changed
            for face in detect_faces("far_faces", _cut_overview(view, tile), tile)
            if view.part(changes, face.box).any()
        ]


def tiles(bounds: Box) -> list[Box]:
    """Overlapping squares that cover the picture."""
    side = max(TILE_SHARE * max(bounds.width, bounds.height), SMALLEST_TILE_PIXELS)

    def starts(length: float) -> list[float]:
        spare = max(0, length - side)
        return np.linspace(
            0, spare, 1 + math.ceil(spare / side / (1 - TILE_OVERLAP_SHARE))
        ).tolist()

    return [Box(x, y, side, side) for y in starts(bounds.height) for x in starts(bounds.width)]


def _cut_overview(view: View, square: Box) -> np.ndarray:
    square = square.scaled(view.scale_of(view.overview))
    return cut(view.overview, square, round(square.width))
