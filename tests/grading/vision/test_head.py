import math

import numpy as np
import pytest

from grading.vision.detection.head import Head
from grading.vision.seconds import eyes_on_script
from tests.grading.vision.scenes import film, pose, talking, watched


def test_each_person_who_speaks_to_the_camera_is_facing_it(shared):
    clips = sorted((shared / "data/faces").glob("*.mpg"))
    assert len(clips) == 10
    for clip in clips:
        signals = watched(clip)[0].signals
        assert signals["facing_camera"].tolist() == [1, 1, 1], clip.name
        assert signals["eyes_on_script"].tolist() == [0, 0, 0], clip.name


@pytest.mark.parametrize(
    ("tilt", "pan", "facing", "on_script"),
    [(0, 0, 1, 0), (0, 60, 0, 1), (0, -90, 0, 1), (-60, 0, 0, 1), (60, 0, 0, 0)],
)
def test_a_turned_head_stays_visible_but_is_not_facing(
    shared, tmp_path, tilt, pan, facing, on_script
):
    signals = watched(film(tmp_path, lambda time: pose(shared, 3, tilt, pan), 1))[0].signals
    assert signals["presenter_visible"] == [1]
    assert signals["facing_camera"] == [facing]
    assert signals["eyes_on_script"] == [on_script]


def test_angles_follow_the_head(shared, tmp_path):
    turns = [(0, 30), (0, -30), (30, 0), (-30, 0)]
    path = film(tmp_path, lambda time: pose(shared, 1, *turns[int(time)]), 4)
    signals = watched(path)[0].signals
    assert signals["yaw"] == pytest.approx([-pan for _, pan in turns], abs=15)
    assert signals["pitch"] == pytest.approx([tilt for tilt, _ in turns], abs=15)


def test_lids_that_stay_lowered_count_while_the_head_faces_the_camera(shared, tmp_path):
    speaker = talking(shared, "bbaf2n")
    lowered = 2.12  # a real frame from the end of a blink, held for two seconds
    path = film(tmp_path, lambda time: speaker(lowered if 2 <= time < 4 else time / 6), 8)
    signals = watched(path)[0].signals
    assert signals["facing_camera"].all()
    assert signals["eyes_on_script"].tolist() == [0, 0, 1, 1, 0, 0, 0, 0]


def facing(lid_height=0.22, yaw=0, eye_yaw=0):
    return Head(yaw, pitch=0, eye_yaw=eye_yaw, lid_height=lid_height, facing=True)


def test_blinks_are_not_reading():
    assert eyes_on_script([facing(), facing(0), facing(0), facing(), facing()]) == [0] * 5


def test_narrow_eyes_are_not_reading():
    assert eyes_on_script([facing(0.1)] * 4) == [0] * 4


def test_eyes_add_to_a_turn_of_the_head_or_undo_it():
    assert eyes_on_script([facing(yaw=20, eye_yaw=20)] * 3) == [1] * 3
    assert eyes_on_script([facing(yaw=20, eye_yaw=-20)] * 3) == [0] * 3


def test_a_face_that_cannot_be_read_gets_no_answer():
    np.testing.assert_equal(eyes_on_script([Head()]), [math.nan])
