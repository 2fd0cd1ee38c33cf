"""Rectangles in pixels of the upright picture, and cutting them out."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def square(cls, centre_x: float, centre_y: float, side: float) -> Self:
        return cls(centre_x - side / 2, centre_y - side / 2, side, side)

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def widened(self, factor: float, down: float = 0) -> "Box":
        """A square of `factor` widths, with its centre `down` widths below this one's."""
        x, y = self.centre
        return Box.square(x, y + down * self.width, factor * self.width)

    def scaled(self, factor: float) -> "Box":
        """The same place in a picture `factor` times as large."""
        return Box(self.x * factor, self.y * factor, self.width * factor, self.height * factor)

    def widths_from(self, other: "Box") -> float:
        """The distance between the centres, in widths of the larger box."""
        return math.dist(self.centre, other.centre) / max(self.width, other.width)

    def contains(self, point: tuple[float, float]) -> bool:
        return self.x <= point[0] <= self.right and self.y <= point[1] <= self.bottom

    def within(self, bounds: "Box") -> "Box":
        """The part of this box that lies in the bounds."""
        x, y = max(self.x, bounds.x), max(self.y, bounds.y)
        right, bottom = min(self.right, bounds.right), min(self.bottom, bounds.bottom)
        return Box(x, y, max(0, right - x), max(0, bottom - y))

    def square_inside(self, bounds: "Box") -> "Box":
        """The nearest square within the bounds, shrunk only if it has to be."""
        side = min(self.width, bounds.width, bounds.height)
        wanted = Box.square(*self.centre, side)
        x = min(max(wanted.x, bounds.x), bounds.right - side)
        y = min(max(wanted.y, bounds.y), bounds.bottom - side)
        return Box(x, y, side, side)

    def part_of(self, image: np.ndarray) -> np.ndarray:
        """A view of the pixels that the box covers, empty if there are none."""
        left, top, right, bottom = (
            max(0, round(edge)) for edge in (self.x, self.y, self.right, self.bottom)
        )
        return image[top:bottom, left:right]


def placement(square: Box, side: int, roll: float = 0) -> np.ndarray:
    """The 2x3 map from a cut-out of `side` pixels to the picture; `roll` is radians clockwise."""
    cos, sin = math.cos(roll), math.sin(roll)
    turn = np.array([[cos, -sin], [sin, cos]]) * square.width / side
    return np.column_stack([turn, square.centre - turn @ (side / 2, side / 2)])


def cut(image: np.ndarray, square: Box, side: int, roll: float = 0) -> np.ndarray:
    """The square, levelled and resized. Whatever lies outside the image is black."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, placement(square, side, roll), (side, side), flags=flags)


def resized(square_image: np.ndarray, side: int) -> np.ndarray:
    return cv2.resize(square_image, (side, side), interpolation=cv2.INTER_AREA)
