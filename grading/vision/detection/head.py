"""Which way the head and the eyes point, from face and iris landmarks."""

import math
from dataclasses import dataclass

import numpy as np

from grading.vision.detection.faces import Face
from grading.vision.detection.models import network
from grading.vision.geometry import Box, cut, placement

FACING_DEGREES = 33.0

# The landmark network draws a turned face flatter than it is.
YAW_GAIN = 1.25
PITCH_GAIN = 1.7

# Each network was trained on crops of these sizes.
FACE_CROP_WIDTHS = 1.5
EYE_CROP_WIDTHS = 2.3

SMALLEST_EYE_PIXELS = 12
EYEBALL_RADIUS_EYE_WIDTHS = 0.43

# Indices into the 468 face landmarks. Left and right are those of the picture.
LEFT_SIDE, RIGHT_SIDE = [234, 127, 33, 132], [454, 356, 263, 361]
FOREHEAD, CHIN = [10, 151], [152, 175]
LEFT_EYE, RIGHT_EYE = [33, 133], [362, 263]
# Indices into the iris network's outline of an eye.
OUTER_CORNER, INNER_CORNER, UPPER_LID = 0, 8, 12


@dataclass(frozen=True)
class Head:
    """Angles are degrees, positive up and to the picture's right. NaN is not measured."""

    yaw: float = math.nan
    pitch: float = math.nan
    eye_yaw: float = math.nan  # of the eyes within the head
    lid_height: float = math.nan  # above the eye's corners, in eye widths
    facing: bool | None = None

    @property
    def has_landmarks(self) -> bool:
        return not math.isnan(self.yaw)


def read_head(rgb: np.ndarray, area: Box, face: Face) -> Head:
    """The pose of a face in `rgb`, which shows the square `area` of the picture."""
    scale = len(rgb) / area.width
    x, y = face.box.centre
    square = Box.square(x - area.x, y - area.y, FACE_CROP_WIDTHS * face.box.width).scaled(scale)
    landmarks = _face_landmarks(rgb, square, face.roll)
    if landmarks is None:
        return Head(facing=False if face.in_profile else None)

    across = (landmarks[RIGHT_SIDE] - landmarks[LEFT_SIDE]).sum(axis=0)
    down = (landmarks[CHIN] - landmarks[FOREHEAD]).sum(axis=0)
    rightward, downward, away = np.cross(down, across)
    yaw = YAW_GAIN * math.degrees(math.atan2(rightward, -away))
    pitch = PITCH_GAIN * math.degrees(math.atan2(-downward, math.hypot(rightward, away)))
    facing = max(abs(yaw), abs(pitch)) <= FACING_DEGREES

    mirrored = yaw < 0  # the eye nearer the camera is the clearer one
    corners = landmarks[RIGHT_EYE if mirrored else LEFT_EYE, :2]
    if not facing or math.dist(*corners) / scale < SMALLEST_EYE_PIXELS:
        return Head(yaw, pitch, facing=facing)
    return Head(yaw, pitch, *_read_eye(rgb, corners, mirrored), facing=facing)


def _face_landmarks(rgb: np.ndarray, square: Box, roll: float) -> np.ndarray | None:
    """Rows of x, y and depth, in pixels of `rgb`."""
    locate = network("face_landmarks")
    values, (presence_logit,) = locate(cut(rgb, square, locate.side, roll))
    if presence_logit < 0:
        return None
    points = values.reshape(-1, 3)
    back = placement(square, locate.side, roll)
    depth = points[:, 2] * square.width / locate.side
    return np.column_stack([points[:, :2] @ back[:, :2].T + back[:, 2], depth])


def _read_eye(rgb: np.ndarray, corners: np.ndarray, mirrored: bool) -> tuple[float, float]:
    """The eye's yaw and lid height. The network knows one eye, so the other is mirrored."""
    locate = network("iris_landmarks")
    (x, y), (across, down) = corners.mean(axis=0), corners[1] - corners[0]
    square = Box.square(x, y, EYE_CROP_WIDTHS * math.hypot(across, down))
    eye = cut(rgb, square, locate.side, math.atan2(down, across))
    direction = -1 if mirrored else 1
    outline, iris = (values.reshape(-1, 3)[:, :2] for values in locate(eye[:, ::direction]))
    middle = (outline[OUTER_CORNER] + outline[INNER_CORNER]) / 2
    width = math.dist(outline[OUTER_CORNER], outline[INNER_CORNER])
    sine = direction * (iris[0, 0] - middle[0]) / width / EYEBALL_RADIUS_EYE_WIDTHS
    lid_height = (middle[1] - outline[UPPER_LID, 1]) / width
    return math.degrees(math.asin(np.clip(sine, -1, 1))), float(lid_height)
