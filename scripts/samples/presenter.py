"""A flat drawing of a presenter.

The head is a simple solid with the features laid on it, so that a turn or a nod moves them as it
would on a real head, and the engine can measure it.
"""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ImageColor
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

Picture = NDArray[np.uint8]
Points = NDArray[np.float64]
Hairstyle = Literal["short", "bob", "long", "bun", "curls"]

# Lengths are in head units: x to the right, y down, z to the camera, the eyes at y = 0.
_LEVELS = [-1.0, -0.96, -0.85, -0.6, -0.25, 0.1, 0.45, 0.72, 0.92, 1.02, 1.05]
_half_width = PchipInterpolator(
    _LEVELS, [0.0, 0.22, 0.43, 0.65, 0.74, 0.74, 0.68, 0.55, 0.35, 0.17, 0.0]
)
_middle_z = PchipInterpolator([-1.0, 0.1, 0.72, 1.05], [-0.05, -0.05, 0.16, 0.5])
DEPTH_TO_WIDTH = 1.05
# Under 1, the face is flatter than a ball.
FACE_ROUNDNESS = 0.7
NECK_PIVOT = np.array([0.0, 0.55, -0.15])
HANGING_HAIR_ENDS = {"bob": 0.85, "long": 1.7}
SUBPIXEL_BITS = 4
_RING = np.linspace(0, 2 * np.pi, 32)
_ACROSS = np.linspace(-1, 1, 17)
_ARCH = 1 - _ACROSS**2


@dataclass(frozen=True)
class Look:
    skin: str
    hair: str
    hairstyle: Hairstyle
    shirt: str
    wall: str
    glasses: bool = False


@dataclass(frozen=True)
class Pose:
    """Angles in degrees, positive to the picture's right and downwards; openings from 0 to 1."""

    turn: float = 0.0
    nod: float = 0.0
    tilt: float = 0.0
    mouth: float = 0.0
    eyes: float = 1.0


def blend(colour: str, other: str, share: float) -> str:
    ends = np.array([ImageColor.getrgb(colour), ImageColor.getrgb(other)])
    return "#" + bytes(np.round((1 - share, share) @ ends).astype(np.uint8)).hex()


def _points(*coordinates: ArrayLike) -> Points:
    return np.stack(np.broadcast_arrays(*coordinates), axis=-1).reshape(-1, len(coordinates))


def _oval(x: float, y: float, half_width: float, half_height: float) -> Points:
    return _points(x + half_width * np.cos(_RING), y + half_height * np.sin(_RING))


def _lens(x: float, half_width: float, top: ArrayLike, bottom: ArrayLike) -> Points:
    """The shape between two curves that are given from left to right."""
    across = x + half_width * _ACROSS
    return np.vstack([_points(across, top), _points(across, bottom)[::-1]])


def _on_skull(longitude: ArrayLike, y: ArrayLike, swell: float = 1.0) -> Points:
    radius = _half_width(y)
    forward = np.sign(np.cos(longitude)) * np.abs(np.cos(longitude)) ** FACE_ROUNDNESS
    z = _middle_z(y) + DEPTH_TO_WIDTH * radius * forward
    return swell * _points(radius * np.sin(longitude), y, z)


def _from_crown(end: ArrayLike) -> Points:
    """Levels down to `end`, close together at the top, where the skull curves most."""
    return np.linspace(0, np.sqrt(np.add(end, 1)), 16) ** 2 - 1


class Presenter:
    """One pose, drawn with the point between the eyes at `centre` and a head unit in pixels."""

    def __init__(
        self, picture: Picture, look: Look, pose: Pose, centre: tuple[float, float], unit: float
    ) -> None:
        self._picture, self._look, self._pose = picture, look, pose
        self._centre, self._unit = np.array(centre), unit
        angles = [pose.turn, -pose.nod, pose.tilt]
        self._rotation = Rotation.from_euler("YXZ", angles, degrees=True).as_matrix()
        self._shade = blend(look.skin, "#4a1c14", 0.24)
        self._ink = blend(look.hair, "#140c0c", 0.7)

    def draw(self) -> None:
        self._hair_behind()
        self._body()
        far_side = 1 if self._pose.turn > 0 else -1
        self._ear(far_side)
        self._face()
        for side in (-1, 1):
            self._eye(side)
        self._mouth()
        self._hair_in_front()
        self._ear(-far_side)
        self._nose()
        if self._look.glasses:
            self._glasses()

    def _body(self) -> None:
        shirt = self._look.shirt
        arc = np.linspace(0, np.pi, 60)
        shoulders = _points(-1.75 * np.cos(arc), 2.7 - 1.36 * np.abs(np.sin(arc)) ** 0.7)
        self._fill(np.vstack([shoulders, [[1.85, 4], [-1.85, 4]]]), shirt)
        self._fill(_oval(0, 1.52, 0.53, 0.32), blend(shirt, "#ffffff", 0.45))
        self._fill(_lens(0, 0.38, 0.5, 1.42 + 0.3 * _ARCH**0.6), self._look.skin)
        self._fill(_lens(0, 0.38, 0.5, 1.02 + 0.28 * _ARCH), self._shade)

    def _face(self) -> None:
        skin = self._look.skin
        levels = 1.05 - 1.8 * np.linspace(0, 1, 30)[:, None] ** 2
        for edge, colour in ((np.pi / 2, self._shade), (1.1, skin)):
            longitudes = np.linspace(-np.pi / 2, edge, 32) - np.radians(self._pose.turn)
            self._fill_around(self._seen(_on_skull(longitudes, levels)), colour)
        for side in (-1, 1):
            cheek = self._on_face(_oval(0.43 * side, 0.34, 0.13, 0.08))
            self._fill(cheek, blend(skin, "#e0524d", 0.16))

    def _eye(self, side: int) -> None:
        x, opening = 0.31 * side, self._pose.eyes
        lower = 0.05 * _ARCH
        upper = lower - 0.125 * opening * _ARCH**0.8
        socket = _lens(x, 0.18, -0.125 * _ARCH**0.7, 0.04 * _ARCH)
        self._fill(self._on_face(socket), blend(self._look.skin, self._shade, 0.55))
        self._fill(self._on_face(_lens(x, 0.15, upper, lower)), "#fbf7f2")
        for radius, colour in ((0.068, "#5a3a26"), (0.036, "#120c0c")):
            disc = _oval(x, -0.012, radius, radius)
            lids = (np.interp(disc[:, 0], x + 0.15 * _ACROSS, lid) for lid in (upper, lower))
            disc[:, 1] = np.clip(disc[:, 1], *lids)
            self._fill(self._on_face(disc), colour)
        if opening > 0.8:
            self._fill(self._on_face(_oval(x - 0.024, -0.034, 0.011, 0.011)), "#ffffff")
        self._fill(self._on_face(_lens(x, 0.158, upper - 0.018, upper)), self._ink)
        brow = -0.19 - 0.05 * _ARCH + 0.012 * side * _ACROSS - 0.015 * self._pose.mouth
        self._fill(self._on_face(_lens(x, 0.185, brow - 0.045 * _ARCH**0.4, brow)), self._ink)

    def _nose(self) -> None:
        skin = self._look.skin
        bridge, tip = [0, -0.02, 0.74], [0, 0.33, 0.98]
        left, right, base = [-0.135, 0.38, 0.74], [0.135, 0.38, 0.74], [0, 0.43, 0.8]
        self._fill_around(self._seen([bridge, left, base, right, tip]), self._shade)
        lit_wing = [-0.125, 0.35, 0.75]
        self._fill_around(self._seen([bridge, lit_wing, tip]), blend(skin, "#ffffff", 0.08))
        for x in (-0.065, 0.065):
            nostril = _points(*_oval(x, 0.385, 0.03, 0.012).T, 0.82)
            self._fill(self._seen(nostril), blend(skin, "#2a0f0c", 0.6))

    def _mouth(self) -> None:
        opening = self._pose.mouth
        half_width = 0.245 - 0.03 * opening
        upper = 0.6 + (0.04 - 0.03 * opening) * _ARCH
        lower = upper + 0.13 * opening * _ARCH**0.7
        lips = _lens(0, half_width + 0.01, upper - 0.05 * _ARCH, lower + 0.07 * _ARCH**0.8)
        self._fill(self._on_face(lips), blend(self._shade, "#b8434a", 0.5))
        self._fill(self._on_face(_lens(0, half_width, upper, lower)), "#40161a")
        if opening > 0.25:
            teeth = _lens(0, 0.7 * half_width, upper[8], upper[8] + 0.028 * _ARCH**0.3)
            self._fill(self._on_face(teeth), "#fbf7f2")

    def _ear(self, side: int) -> None:
        if self._look.hairstyle in HANGING_HAIR_ENDS:
            return
        for size, colour in ((1, self._look.skin), (0.5, self._shade)):
            out, y = _oval(0, 0.12, 0.1 * size, 0.18 * size).T
            self._fill(self._seen(_points(side * (0.77 + 0.7 * out), y, -0.1 - out)), colour)

    def _hair_behind(self) -> None:
        style, colour = self._look.hairstyle, blend(self._look.hair, "#000000", 0.2)
        outline = self._seen(_on_skull(_RING, _from_crown(-0.1)[:, None], swell=1.13))
        if style in HANGING_HAIR_ENDS:
            outline = np.vstack([outline, _oval(0, HANGING_HAIR_ENDS[style], 0.98, 0.28)])
        self._fill_around(outline, colour)
        if style == "bun":
            self._ball([0, -1.15, -0.45], 0.33, colour)
        if style == "curls":
            for angle in np.linspace(-1.75, 1.75, 11):
                across, y = 0.74 * np.sin(angle), -0.3 - 0.72 * np.cos(angle)
                self._ball([across, y, -0.1], 0.3, colour)
                self._ball([0.8 * across, y + 0.08, -0.6], 0.3, colour)

    def _hair_in_front(self) -> None:
        """Narrow strips from the crown to the hairline, on the side that the camera sees."""
        covers_ears = self._look.hairstyle in HANGING_HAIR_ENDS
        longitudes = [0, 0.5, 0.95, 1.2, 1.5, 1.8, np.pi]
        depths = [0.85, 0.9, 0.9] if covers_ears else [0.0, 0.42, 0.62]
        hairline = PchipInterpolator(longitudes, [-0.6, -0.52, -0.34, -0.1, *depths])
        visible = np.linspace(-np.pi / 2, np.pi / 2, 40) - np.radians(self._pose.turn)
        for edges in zip(visible, visible[2:], strict=False):
            longitude = np.array(edges)
            parting = 0.09 * np.sin(2.6 * longitude) * (np.abs(longitude) < 1.2)
            levels = _from_crown(hairline(np.abs(longitude)) + parting)
            sides = self._seen(_on_skull(longitude, levels, swell=1.07))
            self._fill(np.vstack([sides[::2], sides[::-2]]), self._look.hair)

    def _glasses(self) -> None:
        for x in (-0.32, 0.32):
            self._stroke(self._seen(_points(*_oval(x, 0, 0.23, 0.18).T, 0.78)), self._ink, 0.02)
        self._stroke(self._seen(_points([-0.09, 0.09], -0.04, 0.78)), self._ink, 0.02)

    def _on_face(self, shape: Points) -> Points:
        x, y = shape.T
        horizon = np.array([-np.pi / 2, np.pi / 2]) - np.radians(self._pose.turn)
        longitude = np.arcsin(np.clip(x / _half_width(y), -1, 1))
        return self._seen(_on_skull(np.clip(longitude, *horizon), y))

    def _seen(self, solid: ArrayLike) -> Points:
        return ((np.asarray(solid) - NECK_PIVOT) @ self._rotation.T + NECK_PIVOT)[:, :2]

    def _ball(self, centre: list[float], radius: float, colour: str) -> None:
        x, y = self._seen([centre])[0]
        self._fill(_oval(x, y, radius, radius), colour)

    def _fill_around(self, points: Points, colour: str) -> None:
        self._fill(cv2.convexHull(points.astype(np.float32))[:, 0].astype(float), colour)

    def _fill(self, outline: Points, colour: str) -> None:
        rgb = ImageColor.getrgb(colour)
        cv2.fillPoly(self._picture, [self._pixels(outline)], rgb, cv2.LINE_AA, SUBPIXEL_BITS)

    def _stroke(self, line: Points, colour: str, width: float) -> None:
        rgb, thickness = ImageColor.getrgb(colour), max(1, round(width * self._unit))
        path = [self._pixels(line)]
        cv2.polylines(self._picture, path, False, rgb, thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def _pixels(self, points: Points) -> NDArray[np.int32]:
        return np.round((self._centre + self._unit * points) * 2**SUBPIXEL_BITS).astype(np.int32)
