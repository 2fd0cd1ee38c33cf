from fractions import Fraction

import cv2
import numpy as np
import pytest

from grading.vision.presenter import observe, sum_up
from grading.vision.signals import PICTURE_SIGNALS
from tests.grading.vision.scenes import film, paste, pose, slide, talking, watched
from tests.recordings import ffmpeg


def lies_in(region, x, y, width, height):
    return x <= region.x <= x + width - region.width and y <= region.y <= y + height - region.height


def visible(sightings):
    return sightings.signals["presenter_visible"].tolist()


def test_a_talk_gives_each_signal_and_a_crop_for_each_second(talk):
    sightings, crops = watched(talk)
    assert tuple(sightings.signals) == PICTURE_SIGNALS
    for values in sightings.signals.values():
        assert (values.shape, values.dtype) == ((20,), np.float32)
        assert not np.isnan(values).any()
    assert visible(sightings) == [1] * 20
    assert not sightings.signals["gesturing"].any()
    assert sightings.signals["face_size"] == pytest.approx(0.44, abs=0.05)
    assert list(crops) == list(range(20))
    assert {(crop.shape, crop.dtype.name) for crop in crops.values()} == {((224, 224, 3), "uint8")}


def test_the_reference_sampling_gives_the_same_signals_and_more_crops(talk):
    default, _ = watched(talk)
    reference, crops = watched(talk, per_second=10, crops_per_second=10)
    assert len(crops) == 200
    for name in PICTURE_SIGNALS:
        assert reference.signals[name] == pytest.approx(default.signals[name], abs=0.01)


def test_no_frames_give_no_seconds():
    sightings = sum_up([observe([], 2)], 0)
    assert sightings.region is None
    assert [len(values) for values in sightings.signals.values()] == [0] * len(PICTURE_SIGNALS)


@pytest.mark.parametrize(("x", "y"), [(0, 0), (1100, 20), (20, 572), (1120, 592)])
def test_a_small_inset_in_any_corner_wins_over_a_larger_printed_face(shared, tmp_path, x, y):
    speaker, page = talking(shared), paste(slide(), pose(shared, 3), 280, 110, 720)
    sightings, crops = watched(film(tmp_path, lambda time: paste(page, speaker(time), x, y, 160)))
    assert visible(sightings) == [1] * 6
    assert lies_in(sightings.region, x, y, 160, 128)
    assert len(crops) == 6
    for crop in crops.values():
        is_slide = crop.min(axis=2) > 245
        assert is_slide.mean() < 0.002


def test_an_inset_wins_over_a_portrait_that_fills_the_slide(shared, tmp_path):
    speaker, page = talking(shared), cv2.resize(pose(shared, 3), (960, 720))
    sightings, _ = watched(film(tmp_path, lambda time: paste(page, speaker(time), 10, 500, 240)))
    assert visible(sightings) == [1] * 6
    assert lies_in(sightings.region, 10, 500, 240, 192)


@pytest.mark.parametrize("kind", ["held", "changing", "scrolling", "alone", "full height"])
def test_a_printed_face_is_no_presenter(shared, tmp_path, kind):
    photos = [pose(shared, person) for person in (3, 2, 1, 4)]
    scene = {
        "held": lambda time: paste(slide(), photos[0], 280, 110, 720),
        "changing": lambda time: paste(slide(time // 2), photos[int(time // 2)], 280, 110, 720),
        "scrolling": lambda time: paste(slide(), photos[0], 300, 300 - round(27 * time), 480),
        "alone": lambda time: paste(slide() | 255, photos[0], 320, 120, 640),
        "full height": lambda time: paste(slide(), photos[0], 0, 0, 960),
    }[kind]
    sightings, crops = watched(film(tmp_path, scene, seconds=8))
    assert visible(sightings) == [0] * 8
    assert np.isnan(sightings.signals["facing_camera"]).all()
    assert (sightings.region, crops) == (None, {})


def test_noise_and_keyframes_do_not_bring_a_printed_face_to_life(shared, tmp_path):
    page = paste(slide(), pose(shared, 3), 100, 110, 200)
    path = tmp_path / "noisy.mp4"
    ffmpeg(
        *("-i", film(tmp_path, lambda time: page), "-vf", "fps=10,noise=alls=6:allf=t"),
        *("-g", 20, "-b:v", "300k", "-preset", "veryfast", "-threads", 1, path),
    )
    assert visible(watched(path)[0]) == [0] * 6


def test_a_still_face_between_bars_is_a_presenter(shared, tmp_path):
    picture = paste(np.zeros((360, 640, 3), np.uint8), pose(shared, 1), 80, 0, 480)
    sightings, _ = watched(film(tmp_path, lambda time: picture, seconds=2.5))
    assert visible(sightings) == [1] * 3
    assert lies_in(sightings.region, 80, 0, 480, 360)


@pytest.mark.parametrize("rate", [Fraction(1, 2), 4], ids=["as captured", "with copied frames"])
def test_an_inset_captured_every_two_seconds_is_a_presenter(shared, tmp_path, rate):
    speaker = talking(shared)

    def scene(time):
        return paste(slide(), speaker(time // 2 * 2), 940, 444, 320)

    sightings, _ = watched(film(tmp_path, scene, seconds=10, rate=rate))
    assert visible(sightings) == [1] * 10


def test_a_small_presenter_is_followed_across_a_room(shared, tmp_path):
    speaker = talking(shared, "bbaf2n")
    room = cv2.resize(np.random.default_rng(0).integers(60, 200, (9, 16, 3), np.uint8), (1280, 720))
    path = film(tmp_path, lambda time: paste(room, speaker(time), 200 + round(40 * time), 300, 110))
    sightings, _ = watched(path)
    assert visible(sightings) == [1] * 6
    face_pixels = 720 * sightings.signals["face_size"].mean()
    assert sightings.signals["motion"] == pytest.approx(40 / face_pixels, rel=0.25)


def test_nothing_is_measured_or_cropped_while_the_presenter_is_away(shared, tmp_path):
    speaker, page = talking(shared), paste(slide(), pose(shared, 3), 100, 110, 720)

    def scene(time):
        return page if 4 <= time < 8 else paste(page, speaker(time), 940, 444, 320)

    sightings, crops = watched(film(tmp_path, scene, seconds=12))
    assert visible(sightings) == [1] * 4 + [0] * 4 + [1] * 4
    assert np.isnan(sightings.signals["yaw"][4:8]).all()
    assert list(crops) == [0, 1, 2, 3, 8, 9, 10, 11]


def test_a_slide_that_puts_a_face_where_the_presenter_was_is_no_presenter(shared, tmp_path):
    speaker, page = talking(shared), paste(slide(), pose(shared, 3), 240, 110, 800)
    black = np.zeros_like(page)
    path = film(
        tmp_path, lambda time: page if time >= 4 else paste(black, speaker(time), 190, 0, 900), 8
    )
    assert visible(watched(path)[0]) == [1] * 4 + [0] * 4


def test_a_webcam_that_shows_no_person_has_no_presenter(shared):
    sightings, _ = watched(shared / "media/real/chrome_webcam.webm")
    assert visible(sightings) == [0] * 8
