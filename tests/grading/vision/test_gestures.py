"""The body is drawn, under a real talking head."""

import math

import cv2
import numpy as np

from tests.grading.vision.scenes import film, paste, talking, watched

WALL, SHIRT, SKIN = (170, 180, 185), (90, 50, 30), (110, 150, 215)


def figure(head, forearm_radians):
    picture = np.full((480, 640, 3), WALL, np.uint8)
    oval = cv2.ellipse(np.zeros((480, 640), np.uint8), (320, 108), (46, 68), 0, 0, 360, 1, -1)
    picture[oval > 0] = paste(picture, head, 226, 34, 180)[oval > 0]
    cv2.fillPoly(picture, [np.array([(245, 175), (395, 175), (385, 400), (255, 400)])], SHIRT)
    cv2.rectangle(picture, (255, 400), (385, 480), (40, 40, 40), -1)
    for shoulder, side, angle in ((245, -1, forearm_radians), (395, 1, 0.7)):
        elbow = (shoulder + side * 45, 290)
        hand = (round(elbow[0] + side * 100 * math.sin(angle)), round(290 - 100 * math.cos(angle)))
        cv2.line(picture, (shoulder, 195), elbow, SHIRT, 40)
        cv2.line(picture, elbow, hand, SKIN, 26)
        cv2.circle(picture, hand, 21, SKIN, -1)
    return picture


def test_a_waving_hand_is_a_gesture_and_a_raised_still_one_is_not(shared, tmp_path):
    speaker = talking(shared, "lbax4n")

    def scene(time):
        return figure(speaker(time), 0.7 + (4 <= time < 8) * 0.6 * math.sin(5 * time))

    gesturing = watched(film(tmp_path, scene, seconds=12))[0].signals["gesturing"]
    assert gesturing[4:8].mean() >= 0.75
    assert not gesturing[:4].any()
    assert not gesturing[9:].any()


def test_something_else_that_moves_nearby_is_no_gesture(shared, tmp_path):
    speaker = talking(shared, "lbax4n")

    def scene(time):
        ball = (60, 240 + round(150 * math.sin(3 * time)))
        return cv2.circle(figure(speaker(time), 0.7), ball, 25, (30, 30, 200), -1)

    assert watched(film(tmp_path, scene))[0].signals["gesturing"].tolist() == [0] * 6
