"""Synthetic slides and rooms, with real faces where a presenter is needed."""

import cv2
import numpy as np
import pytest

from grading.vision.geometry import Box
from grading.vision.slides import Slides
from grading.vision.view import OVERVIEW_PIXELS
from tests.grading.vision.scenes import film, paste, pose, slide, talking, watched

PICTURE = Box(0, 0, 1280, 720)


def page(number):
    picture = slide(number)
    line = ("Work is force times distance", "A pendulum trades height for speed")[number % 2]
    return cv2.putText(picture, line, (120, 260), cv2.FONT_HERSHEY_SIMPLEX, 1.2, 0, 2)


def changes(scene, seconds=8):
    """With sensor noise, and nobody known to be in view."""
    slides, random = Slides(), np.random.default_rng(0)
    for time in np.arange(0, seconds, 0.5):
        grey = cv2.cvtColor(scene(time), cv2.COLOR_BGR2GRAY)
        overview = cv2.resize(grey, (OVERVIEW_PIXELS, 360), interpolation=cv2.INTER_AREA)
        noisy = cv2.pyrDown(overview) + random.normal(0, 1, (180, 320))
        slides.look(time, noisy.clip(0, 255).astype(np.uint8), PICTURE, None)
    return slides.changes


def knocked(picture, x, y, degrees):
    warp = cv2.getRotationMatrix2D((640, 360), degrees, 1) + np.array([[0, 0, x], [0, 0, y]])
    return cv2.warpAffine(picture, warp, (1280, 720), borderMode=cv2.BORDER_REFLECT)


@pytest.fixture(params=["slide", "room"])
def still(request):
    if request.param == "slide":
        return page(1)
    return cv2.resize(pose(request.getfixturevalue("shared"), 3), (1280, 720))


@pytest.mark.parametrize("after", [page(2), np.full_like(page(1), 255), 255 - page(2)])
def test_a_cut_counts_once_when_the_new_slide_first_shows(after):
    assert changes(lambda time: page(1) if time < 3.2 else after) == [3.5]


def test_a_fade_counts_once_when_it_ends():
    def fading(time):
        share = np.clip(time - 3, 0, 1)
        return cv2.addWeighted(page(1), 1 - share, page(2), share, 0)

    assert changes(fading) == [4]


@pytest.mark.parametrize("gain", [0.4, 0.75, 1.5])
def test_a_change_of_exposure_is_none(still, gain):
    assert changes(lambda time: cv2.convertScaleAbs(still, alpha=0.7 * gain ** (time > 3))) == []


@pytest.mark.parametrize("knock", [(3, 2, 0), (40, -25, 0), (-12, 8, 1.5)])
def test_a_camera_that_is_knocked_or_shakes_is_none(still, knock):
    assert changes(lambda time: knocked(still, *knock) if time > 3 else still) == []
    assert changes(lambda time: knocked(still, *np.sin(2.3 * time) * np.array(knock))) == []


def test_a_pointer_that_jumps_is_none():
    def pointing(time):
        arrow = np.array([(0, 0), (0, 19), (13, 13)]) + ((300, 500) if time < 3 else (700, 400))
        return cv2.fillPoly(page(1), [arrow], 0)

    assert changes(pointing) == []


def test_slides_count_and_a_presenter_who_moves_and_holds_still_does_not(shared, tmp_path):
    speaker = talking(shared)

    def scene(time):
        inset = speaker(time if time < 4 else 1)
        inset = inset if time < 7 else cv2.flip(inset, 1)
        return paste(page(int(time >= 3) + int(time >= 10)), inset, 940, 444, 320)[::2, ::2]

    sightings, _ = watched(film(tmp_path, scene, seconds=13, rate=2))
    assert sightings.signals["slide_change"].tolist() == [t in (3, 10) for t in range(13)]
