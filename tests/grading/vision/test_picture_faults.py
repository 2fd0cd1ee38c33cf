"""Real faces under synthetic faults of light, focus and movement."""

import cv2
import numpy as np
import pypdfium2
import pytest

import grading
from grading import spans
from tests.grading.vision.scenes import film, paste, slide, talking, watched

BLACK = np.zeros((720, 1280, 3), np.uint8)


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


def previewed(path, criteria=None):
    codes = {problem.code for problem in grading.preview(path, criteria=criteria)}
    return codes - {"no_audio", "too_short"}


@pytest.fixture(scope="module")
def face(shared):
    return talking(shared)


def test_a_dark_stretch_is_timed_and_a_dim_one_is_mended(face, tmp_path):
    def scene(time):
        return scaled(face(time), 0.07 if 3 <= time < 6 else 0.4)

    sightings, crops = watched(film(tmp_path, scene, 9))
    assert faults(sightings) == {"dark": [[3, 6]]}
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
    assert previewed(path) == previewed(path, grading.Criteria()) == set()
    in_view = grading.Criteria({"presenter_visible": grading.Band(low=0.8)})
    assert previewed(path, in_view) == (set() if inset else {"no_presenter"})


def real_slides(shared, deck):
    """The first pages, each in the middle of a black screen."""
    document = pypdfium2.PdfDocument(shared / f"data/slides/{deck}.pdf")
    for number in range(3):
        width, height = document[number].get_size()
        page = document[number].render(min(1278 / width, 718 / height)).to_numpy()[..., :3]
        yield paste(BLACK, page, (1280 - page.shape[1]) // 2, 0, page.shape[1])


@pytest.mark.parametrize(
    ("deck", "theme"),
    [
        ("ch14-lock", np.copy),
        ("cryptocurrency", np.copy),
        ("ch00-introduction", lambda page: scaled(255 - page, 0.45)),
    ],
)
def test_portraits_and_an_end_screen_in_a_slide_show_are_no_fault(
    shared, face, tmp_path, deck, theme
):
    first, second, third = map(theme, real_slides(shared, deck))
    dim_portrait = paste(second, scaled(face(1), 0.2), 500, 150, 640)
    pages = [first, dim_portrait, paste(BLACK, face(1), 190, 0, 900), third, BLACK]
    path = film(tmp_path, lambda time: pages[int(time // 6)], 30, rate=2)
    sightings, _ = watched(path)
    assert (faults(sightings), visible(sightings), previewed(path)) == ({}, 0, set())


def test_an_end_screen_after_slides_with_an_inset_is_no_fault(face, tmp_path):
    def scene(time):
        return paste(slide(), face(time), 940, 444, 320) if time < 5 else BLACK

    path = film(tmp_path, scene, 10)
    assert (faults(watched(path)[0]), previewed(path)) == ({}, set())


@pytest.mark.parametrize("code", ["dark", "frozen"])
def test_a_camera_that_goes_black_or_never_moves_is_at_fault(face, tmp_path, code):
    scene = {"dark": lambda time: face(time) * (time < 5), "frozen": lambda time: face(1)}[code]
    path = film(tmp_path, scene, 10)
    assert set(faults(watched(path)[0])) == previewed(path) == {code}


def test_in_a_gallery_it_is_unclear_who_speaks(shared, face, tmp_path):
    other = talking(shared, "lwbsza")

    def scene(time):
        return paste(paste(BLACK, face(time), 0, 40, 800), other(time), 860, 200, 400)

    condition = watched(film(tmp_path, scene))[0].condition
    assert condition.faults["several_people"].tolist() == condition.lost.tolist() == [[0, 6]]
