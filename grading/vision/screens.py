"""Tells a screen's picture from a camera's, since only a camera's can be dark, blurred or frozen.

One look can't tell a black slide from an unlit room, or a portrait from a frozen presenter. What
the recording showed just before can.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from grading import spans
from grading.vision.geometry import Box
from grading.vision.panel import FILLING_PANEL_SHARE

Source = Literal["camera", "screen", "unknown"]

CONTEXT_LOOKS = 20


def source_of(panel: Box, picture: Box, fills_picture: bool) -> Source:
    """For a picture that shows a live presenter in that panel."""
    share = panel.width * panel.height / (picture.width * picture.height)
    return "camera" if fills_picture or share >= FILLING_PANEL_SHARE else "screen"


def find_slides(sources: Sequence[Source], face_moves: Sequence[bool]) -> np.ndarray:
    """Flags the looks of unknown source that go on from a screen, or open a recording of one."""
    kinds = np.array(sources, str)
    known = np.flatnonzero(kinds != "unknown")
    slides = np.zeros(len(kinds), bool)
    for first, stop in spans.runs(kinds == "unknown").astype(int):
        before = known[known < first]
        context = kinds[before[-CONTEXT_LOOKS:] if len(before) else known[:CONTEXT_LOOKS]]
        on_screen = 2 * np.count_nonzero(context == "screen") > len(context)
        slides[first:stop] = on_screen and 2 * sum(face_moves[first:stop]) < stop - first
    return slides
