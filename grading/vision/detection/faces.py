"""Face detection with the two BlazeFace networks."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from grading.vision.detection.models import network
from grading.vision.geometry import Box, resized

LOWEST_SCORE = 0.5
SAME_FACE_WIDTHS = 0.5
PROFILE_NOSE_WIDTHS = 0.25  # from the point between the ears


def _anchors(*grids: tuple[int, int]) -> np.ndarray:
    """The centres that the outputs are offsets from, given each grid's cells and anchors a cell."""
    layers = []
    for cells, repeats in grids:
        steps = (np.arange(cells) + 0.5) / cells
        layers.append(np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2).repeat(repeats, 0))
    return np.concatenate(layers)


ANCHORS = {"near_faces": _anchors((16, 2), (8, 6)), "far_faces": _anchors((48, 1))}


@dataclass(frozen=True)
class Face:
    box: Box  # a square from brow to chin
    roll: float  # the slope of the eyes, in radians clockwise
    score: float
    in_profile: bool


def detect_faces(detector: str, rgb: np.ndarray, area: Box) -> list[Face]:
    """The faces in `rgb`, which shows the square `area` of the picture; the surest first."""
    detect = network(detector)
    offsets, logits = detect(resized(rgb, detect.side))
    rows = offsets.reshape(-1, 8, 2)
    found = (expit(logits) >= LOWEST_SCORE) & (rows[:, 1, 0] > 0)
    scores = expit(logits[found])
    # Each row holds the centre, the size, the eyes, the nose, the mouth and the ears.
    points = rows[found] * (area.width / detect.side)
    anchors = ANCHORS[detector][found] * area.width + (area.x, area.y)
    centres, sides = points[:, 0] + anchors, points[:, 1, 0]
    eye_lines = points[:, 3] - points[:, 2]
    nose_lines = points[:, 4] - points[:, 6:].mean(axis=1)

    faces = []
    while scores.any():
        best = scores.argmax()
        apart = np.linalg.norm(centres - centres[best], axis=1)
        weights = scores * (apart <= SAME_FACE_WIDTHS * sides[best])
        shares = weights / weights.sum()
        (x, y), (across, down) = shares @ centres, shares @ eye_lines
        box = Box.square(float(x), float(y), float(shares @ sides))
        in_profile = bool(abs(shares @ nose_lines[:, 0]) >= PROFILE_NOSE_WIDTHS * box.width)
        faces.append(Face(box, math.atan2(down, across), float(scores[best]), in_profile))
        scores = scores - weights
    return faces
