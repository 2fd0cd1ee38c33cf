"""The rectangle that a face is shown in: an inset, a photo on a slide, or the whole picture."""

import itertools

import cv2
import numpy as np

from grading.vision.geometry import Box
from grading.vision.view import View

EDGE_LEVELS = 6
BORDER_SHARE = 0.7  # of a side's length that has to be an edge
BORDERS_TRIED = 4  # on each side of the face, nearest first
BORDER_MARGIN_PIXELS = 2  # of the overview, where the two sides of an edge are blended

FILLING_FACE_HEIGHTS = 0.2
FILLING_PANEL_SHARE = 0.8  # of the picture without its bars
FILLING_PANEL_SPAN = 0.85  # of the picture's width or height
SLIDE_FLAT_SHARE = 0.6
BAR_LEVELS = 12


def find_panel(view: View, face: Box) -> Box:
    """The smallest rectangle of straight edges round the face. The picture's own sides count."""
    scale = view.scale_of(view.overview)
    face = face.scaled(scale)
    upright = _edge_counts(view.overview)
    level = _edge_counts(cv2.transpose(view.overview))
    lefts, rights = _borders(upright, (face.x, face.right), (face.y, face.bottom))
    tops, bottoms = _borders(level, (face.y, face.bottom), (face.x, face.right))
    rectangles = [
        Box(left, top, right - left, bottom - top)
        for left, right, top, bottom in itertools.product(lefts, rights, tops, bottoms)
        if all(_is_border(upright, column, top, bottom) for column in (left, right))
        and all(_is_border(level, row, left, right) for row in (top, bottom))
    ]
    panel = min(rectangles, key=lambda box: box.width * box.height)
    height, width = view.grey.shape
    left, right = _inside_borders(panel.x, panel.right, width)
    top, bottom = _inside_borders(panel.y, panel.bottom, height)
    across, down = view.bounds.width / width, view.bounds.height / height
    return Box(left * across, top * down, (right - left) * across, (bottom - top) * down)


def fills_picture(view: View, face: Box, panel: Box) -> bool:
    """Whether the picture, bars aside, is one camera's close view of this face and no slide."""
    shown, inside = _without_bars(view.grey), view.part(view.grey, panel)
    span = max(panel.width / view.bounds.width, panel.height / view.bounds.height)
    # A wall is lit unevenly, while a slide's ground is one colour to within a level.
    flat = np.convolve(np.bincount(inside.ravel(), minlength=256), np.ones(3)).max()
    return bool(
        face.width * view.scale_of(view.grey) >= FILLING_FACE_HEIGHTS * min(inside.shape)
        and inside.size >= FILLING_PANEL_SHARE * shown.size
        and span >= FILLING_PANEL_SPAN
        and flat < SLIDE_FLAT_SHARE * inside.size
    )


def _edge_counts(rgb: np.ndarray) -> np.ndarray:
    """At [y, x], how many of the first y rows have an edge just left of column x."""
    height, width = rgb.shape[:2]
    red, green, blue = cv2.split(cv2.absdiff(rgb[:, 1:], rgb[:, :-1]))
    steps = cv2.max(cv2.max(red, green), blue)
    # In texture every pixel is a step; only one that stands out of its row is an edge.
    edges = np.ones((height, width + 1), np.uint8)
    edges[:, 1:-1] = (steps >= EDGE_LEVELS) & (steps // 3 * 2 >= cv2.blur(steps, (7, 1)))
    return np.diff(cv2.integral(edges), axis=1)


def _is_border(counts: np.ndarray, column: int | slice, start: int, end: int) -> np.ndarray:
    return counts[end, column] - counts[start, column] >= BORDER_SHARE * (end - start)


def _borders(
    counts: np.ndarray, across: tuple[float, float], along: tuple[float, float]
) -> tuple[list[int], list[int]]:
    """The columns before and after the face where an edge runs past the whole of it."""
    start, end = np.clip(np.round(along).astype(int), 0, len(counts) - 1)
    last = counts.shape[1] - 1
    columns = np.flatnonzero(_is_border(counts, slice(None), start, end))
    before = columns[columns < min(across[0], last)][::-1][:BORDERS_TRIED]
    after = columns[columns > max(across[1], 0)][:BORDERS_TRIED]
    return [*before.tolist(), 0], [*after.tolist(), last]


def _inside_borders(start: float, end: float, length: int) -> tuple[float, float]:
    return start + BORDER_MARGIN_PIXELS * (start > 0), end - BORDER_MARGIN_PIXELS * (end < length)


def _without_bars(grey: np.ndarray) -> np.ndarray:
    """Bars pad a picture in one direction only, and equally on both sides."""
    rows, columns = _bar_width(grey), _bar_width(grey.T)
    height, width = grey.shape
    if rows / height > columns / width:
        return grey[rows : height - rows]
    return grey[:, columns : width - columns]


def _bar_width(grey: np.ndarray) -> int:
    plain = grey.max(axis=1) - grey.min(axis=1) <= BAR_LEVELS
    return int(np.argmin(plain & plain[::-1]))
