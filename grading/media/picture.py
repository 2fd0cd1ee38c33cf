"""One decoded picture, of which only the part and the size that are asked for get converted."""

import re
from functools import cached_property

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from grading.media.colour import to_rgb
from grading.media.description import Probe

PLANAR_YUV = re.compile(r"yuv[aj]?4[0-4][0-4]p(1[026]le)?")
# A picture whose shape differs from the first by less than this share is stretched to fit.
SHAPE_TOLERANCE = 0.02


class Picture:
    """Coordinates are upright pixels of the probe's size, whatever size this one is stored at."""

    def __init__(self, decoded: av.VideoFrame, probe: Probe) -> None:
        self._decoded = decoded
        self._probe = probe
        self.width = probe.width or 0
        self.height = probe.height or 0

    def rgb(self, longest_side: int) -> np.ndarray:
        """The whole picture, H x W x 3 uint8, never enlarged."""
        scale = min(1.0, longest_side / max(self.width, self.height))
        return self.resized(max(1, round(self.width * scale)), max(1, round(self.height * scale)))

    def resized(self, width: int, height: int) -> np.ndarray:
        """The whole picture at exactly that size. One that changed its shape gets black bars."""
        return self._render(0, 0, self.width, self.height, width, height, cv2.BORDER_CONSTANT)

    def crop(self, x: float, y: float, w: float, h: float, size: int) -> np.ndarray:
        """A region as size x size x 3 uint8. Outside the picture, its edge is repeated."""
        return self._render(x, y, w, h, size, size, cv2.BORDER_REPLICATE)

    def _render(
        self, x: float, y: float, w: float, h: float, width: int, height: int, border: int
    ) -> np.ndarray:
        if min(w, h, width, height) <= 0:
            raise ValueError("a region and its size must be above zero")
        probe = self._probe
        shown_width, shown_height = self._shown_size
        x -= (self.width - shown_width) / 2
        y -= (self.height - shown_height) / 2
        across, left, right = _inside(x / shown_width, w / shown_width, width)
        down, top, bottom = _inside(y / shown_height, h / shown_height, height)
        size = (width - left - right, height - top - bottom)
        if probe.flipped_x:
            across = (1 - across[1], 1 - across[0])
        if probe.flipped_y:
            down = (1 - down[1], 1 - down[0])
        if probe.transposed:
            across, down, size = down, across, (size[1], size[0])

        parts = [
            _resize(plane[_span(down, plane.shape[0]), _span(across, plane.shape[1])], size)
            for plane in self._planes
        ]
        rgb = to_rgb(cv2.merge(parts), self._planar)
        if probe.transposed:
            rgb = cv2.transpose(rgb)
        if probe.flipped_x:
            rgb = cv2.flip(rgb, 1)
        if probe.flipped_y:
            rgb = cv2.flip(rgb, 0)
        if left or right or top or bottom:
            rgb = cv2.copyMakeBorder(rgb, top, bottom, left, right, border)
        return rgb

    @cached_property
    def _shown_size(self) -> tuple[float, float]:
        width, height = self._decoded.width * self._probe.pixel_aspect, float(self._decoded.height)
        if self._probe.transposed:
            width, height = height, width
        fits = (self.width / width, self.height / height)
        if min(fits) > max(fits) * (1 - SHAPE_TOLERANCE):
            return self.width, self.height
        return width * min(fits), height * min(fits)

    @cached_property
    def _planar(self) -> av.VideoFrame:
        if PLANAR_YUV.fullmatch(self._decoded.format.name):
            return self._decoded
        return self._decoded.reformat(
            format="yuv444p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.JPEG,
            threads=1,
        )

    @cached_property
    def _planes(self) -> list[np.ndarray]:
        sample = np.dtype(np.uint8 if self._planar.format.components[0].bits == 8 else "<u2")
        # One field alone has no combing.
        step = 2 if self._decoded.interlaced_frame else 1
        return [_samples(plane, sample)[::step] for plane in self._planar.planes[:3]]


def _samples(plane: av.video.plane.VideoPlane, sample: np.dtype) -> np.ndarray:
    rows = np.frombuffer(plane, sample).reshape(plane.height, -1)  # type: ignore[call-overload]
    return rows[:, : plane.width]


def _inside(start: float, length: float, pixels: int) -> tuple[tuple[float, float], int, int]:
    """On one axis, where the picture runs from 0 to 1: the part within, and its padding."""
    before = min(max(round(-start / length * pixels), 0), pixels - 1)
    after = min(max(round((start + length - 1) / length * pixels), 0), pixels - 1 - before)
    return (min(max(start, 0), 1), min(max(start + length, 0), 1)), before, after


def _span(shares: tuple[float, float], samples: int) -> slice:
    first = min(round(shares[0] * samples), samples - 1)
    return slice(first, max(round(shares[1] * samples), first + 1))


def _resize(plane: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    width, height = size
    # OpenCV averages areas many times faster when it halves exactly.
    while plane.shape[1] >= 2 * width and plane.shape[0] >= 2 * height:
        rows, columns = plane.shape
        if rows % 2 or columns % 2:
            break
        plane = cv2.resize(plane, (columns // 2, rows // 2), interpolation=cv2.INTER_AREA)
    shrinks = plane.shape[1] > width or plane.shape[0] > height
    return cv2.resize(plane, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)
