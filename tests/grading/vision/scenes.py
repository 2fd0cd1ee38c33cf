"""Synthetic scenes, composed from real faces, and watched as the engine would."""

from math import ceil

import av
import cv2
import numpy as np

from grading.media.frames import read_frames
from grading.media.probe import probe
from grading.vision.presenter import observe, sum_up

RATE = 4


def talking(shared, name="swiz3n"):
    """A function from time to a picture of that speaker, 360 x 288."""
    with av.open(shared / f"data/faces/{name}.mpg") as clip:
        pictures = [frame.to_ndarray(format="bgr24") for frame in clip.decode(video=0)]
    return lambda time: pictures[round(time * 25) % len(pictures)]


def pose(shared, person, tilt=0, pan=0):
    (path,) = (shared / "data/poses").glob(f"person{person:02}1??{tilt:+}{pan:+}.jpg")
    return cv2.imread(str(path))


def slide(number=1):
    picture = np.full((720, 1280, 3), 255, np.uint8)
    cv2.putText(picture, f"Energy, part {number}", (340, 70), cv2.FONT_HERSHEY_SIMPLEX, 2, 0, 3)
    return picture


def paste(picture, part, x, y, width):
    height = round(width * part.shape[0] / part.shape[1])
    picture = picture.copy()
    picture[y : y + height, x : x + width] = cv2.resize(
        part, (width, height), interpolation=cv2.INTER_AREA
    )
    return picture


def film(folder, scene, seconds=6, rate=RATE):
    path = folder / "scene.mp4"
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate, {"preset": "veryfast"})
        stream.height, stream.width = scene(0).shape[:2]
        for index in range(round(seconds * rate)):
            picture = av.VideoFrame.from_ndarray(scene(float(index / rate)), "bgr24")
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path


def watched(path, per_second=2, crops_per_second=1):
    """The sightings, and the crops by their time."""
    crops = {}
    recording = probe(path)
    frames = read_frames(path, recording, per_second)
    observed = observe(frames, per_second, crops.__setitem__, crops_per_second)
    return sum_up([observed], ceil(recording.picture_end - 0.01)), crops
