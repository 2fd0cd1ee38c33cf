"""The picture around the presenter: a room, or a slide with the presenter in an inset."""

import textwrap

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scripts.samples.presenter import Picture, Pose, Presenter, blend
from scripts.samples.talks import Talk

WIDTH, HEIGHT = 640, 360
# Everything is drawn at this size and scaled down, which smooths the edges.
CANVAS_WIDTH, CANVAS_HEIGHT = 1280, 720
INSET_LEFT, INSET_TOP, INSET_RIGHT, INSET_BOTTOM = 832, 272, 1248, 688
INK, PAPER = "#232a35", "#fbfaf7"
CAPTION = "Synthetic sample"


class Scene:
    def __init__(self, talk: Talk) -> None:
        self._talk = talk
        shown = range(1, len(talk.points) + 1)
        self._backdrops = [_slide(talk, count) for count in shown] or [_room(talk)]

    def frame(self, pose: Pose, progress: float) -> Picture:
        picture = self._backdrops[int(progress * len(self._backdrops))].copy()
        if self._talk.points:
            inset = picture[INSET_TOP:INSET_BOTTOM, INSET_LEFT:INSET_RIGHT]
            Presenter(inset, self._talk.look, pose, centre=(208, 178), unit=104).draw()
        else:
            Presenter(picture, self._talk.look, pose, centre=(640, 300), unit=165).draw()
        return np.asarray(cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))


def _room(talk: Talk) -> Picture:
    wall = talk.look.wall
    image = Image.new("RGB", (CANVAS_WIDTH, CANVAS_HEIGHT), wall)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((60, 90, 370, 310), 12, "#35524a", "#b98f5e", width=10)
    chalk = textwrap.fill(talk.title, 14)
    draw.text((215, 200), chalk, PAPER, ImageFont.load_default(36), "mm", align="center")
    draw.rounded_rectangle((940, 330, 1230, 346), 6, "#b98f5e")
    for index, height in enumerate((130, 150, 118, 140)):
        spine = blend(talk.look.shirt, wall, 0.25 + 0.16 * (index * 3 % 4))
        draw.rounded_rectangle((960 + 34 * index, 330 - height, 990 + 34 * index, 330), 4, spine)
    for x, y in ((1135, 200), (1162, 168), (1189, 204)):
        draw.line((1162, 280, x, y + 30), "#4f7d5c", width=5)
        draw.ellipse((x - 15, y - 30, x + 15, y + 34), "#6a9c74")
    draw.polygon([(1128, 272), (1196, 272), (1186, 330), (1138, 330)], "#c9785a")
    return _captioned(image)


def _slide(talk: Talk, points_shown: int) -> Picture:
    image = Image.new("RGB", (CANVAS_WIDTH, CANVAS_HEIGHT), PAPER)
    draw = ImageDraw.Draw(image)
    draw.text((72, 120), talk.title, INK, ImageFont.load_default(72), "lm")
    draw.rounded_rectangle((72, 182, 232, 192), 5, talk.look.shirt)
    for index, point in enumerate(talk.points[:points_shown]):
        y = 300 + 96 * index
        draw.ellipse((74, y - 9, 92, y + 9), talk.look.shirt)
        draw.text((118, y), point, INK, ImageFont.load_default(46), "lm")
    draw.rectangle((INSET_LEFT, INSET_TOP, INSET_RIGHT - 1, INSET_BOTTOM - 1), talk.look.wall)
    return _captioned(image)


def _captioned(image: Image.Image) -> Picture:
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((32, 640, 292, 688), 24, INK)
    draw.text((162, 664), CAPTION, PAPER, ImageFont.load_default(28), "mm")
    return np.array(image)
