"""Real faces under synthetic faults of light, focus and movement."""

import cv2
import numpy as np
import pytest

import grading
from grading import spans
from tests.grading.vision.scenes import film, paste, slide, talking, watched


def faults(sightings):
    return {
        code: found.tolist() for code, found in sightings.condition.faults.items() if len(found)
    }


def visible(sightings):
    return np.nanmean(sightings.signals["presenter_visible"])


def scaled(picture, share):
    return (picture * share).clip(0, 255).astype(np.uint8)


def person_mask(picture):
    """The clips have a blue or green wall, and skin is redder than that."""
    return (picture[..., 2].astype(int) > picture[..., 1] - 10)[..., None]


def previewed(path):
    return {problem.code for problem in grading.preview(path)} - {"no_audio", "too_short"}


@pytest.fixture(scope="module")
def face(shared):
    return talking(shared)


def test_a_dark_stretch_is_timed_and_a_dim_one_is_mended(face, tmp_path):
    def scene(time):
        return scaled(face(time), 0.07 if 3 <= time < 6 else 0.4)

    sightings, crops = watched(film(tmp_path, scene, 9))
    assert faults(sightings) == {"dark": [[3, 6]]}
    assert sightings.condition.marred
    assert sightings.signals["presenter_visible"][[0, 1, 2, 7, 8]].tolist() == [1] * 5
    assert crops[1].mean() > 0.8 * face(1).mean()


@pytest.mark.parametrize("wall", [None, 250])
def test_simulated_very_dark_skin_in_good_light_is_no_fault(face, tmp_path, wall):
    """The darkest face in the data, at a third of its brightness before a lit wall."""

    def scene(time):
        picture = face(time)
        behind = picture if wall is None else np.uint8(wall)
        return np.where(person_mask(picture), scaled(picture, 1 / 3), behind)

    path = film(tmp_path, scene)
    sightings, _ = watched(path)
    assert (faults(sightings), visible(sightings), previewed(path)) == ({}, 1, set())


def test_a_face_against_a_window_is_backlit(face, tmp_path):
    def scene(time):
        picture = face(time)
        return np.where(person_mask(picture), scaled(picture, 0.15), np.uint8(252))

    path = film(tmp_path, scene)
    assert faults(watched(path)[0]) == {"backlit": [[0, 6]]}
    assert previewed(path) == {"backlit"}


def test_a_dark_inset_on_a_bright_slide_is_dark_and_not_absent(face, tmp_path):
    path = film(tmp_path, lambda time: paste(slide(), scaled(face(time), 0.1), 940, 444, 320), 8)
    found = watched(path)[0].condition.faults
    assert spans.total(found["dark"]) >= 7
    assert previewed(path) == {"dark"}


def test_a_blurred_face_is_blurred(face, tmp_path):
    path = film(tmp_path, lambda time: cv2.GaussianBlur(face(time), (0, 0), 5))
    assert faults(watched(path)[0]) == {"blurred": [[0, 6]]}
    assert previewed(path) == {"blurred"}


@pytest.mark.parametrize("inset", [False, True])
def test_a_freeze_is_timed(face, tmp_path, inset):
    def scene(time):
        picture = face(4 if 4 <= time < 11 else time)
        return paste(slide(), picture, 940, 444, 320) if inset else picture

    found = faults(watched(film(tmp_path, scene, 13))[0])
    assert list(found) == ["frozen"]
    assert found["frozen"] == [pytest.approx([4, 11], abs=1)]


@pytest.mark.parametrize("theme", [lambda p: p, lambda p: scaled(255 - p, 0.8) + np.uint8(12)])
@pytest.mark.parametrize("inset", [False, True])
def test_still_slides_light_or_dark_are_no_fault(face, tmp_path, theme, inset):
    ground = theme(slide())
    path = film(
        tmp_path, lambda time: paste(ground, face(time), 940, 444, 320) if inset else ground
    )
    assert faults(watched(path)[0]) == {}
    assert previewed(path) == (set() if inset else {"no_presenter"})
