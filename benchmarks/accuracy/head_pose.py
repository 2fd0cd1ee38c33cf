"""How often facing the camera is told from turned away, on the Head Pose Image Database.

    python -m benchmarks.accuracy.head_pose FOLDER

The pictures are those of Gourier, Hall and Crowley (Pointing 2004), under their own names.
Each is watched alone, as a video of one frame, so the figure includes finding the presenter.
A picture without an answer counts as a wrong one.
"""

import argparse
import math
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from grading.media.frames import Frame, read_frames
from grading.media.probe import probe
from grading.vision.presenter import observe, sum_up

NAME = re.compile(r"person(\d\d)\d{3}([+-]\d+)([+-]\d+)")
TUNING_PERSONS = range(1, 5)
FACING_DEGREES = 15
AWAY_DEGREES = 45


@dataclass(frozen=True)
class Pose:
    path: Path
    person: int
    tilt: int
    pan: int

    @property
    def is_facing(self) -> bool:
        return max(abs(self.tilt), abs(self.pan)) <= FACING_DEGREES

    @property
    def is_away(self) -> bool:
        return max(-self.tilt, abs(self.pan)) >= AWAY_DEGREES


def read_poses(folder: Path) -> list[Pose]:
    names = {path: NAME.fullmatch(path.stem) for path in sorted(folder.glob("*.jpg"))}
    return [Pose(path, *map(int, name.groups())) for path, name in names.items() if name]


def as_frames(poses: Sequence[Pose]) -> Iterator[Frame]:
    with tempfile.TemporaryDirectory() as scratch:
        video = Path(scratch, "poses.mp4")
        with av.open(video, "w") as container:
            stream = container.add_stream("libx264", 1, {"preset": "veryfast"})
            stream.width, stream.height = 384, 288
            for pose in poses:
                picture = np.asarray(cv2.imread(str(pose.path)), np.uint8)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
            container.mux(stream.encode())
        yield from read_frames(video, probe(video), per_second=1)


def measure(poses: Sequence[Pose]) -> list[dict[str, float]]:
    seen = (sum_up([observe([frame], 1)], int(frame.time) + 1) for frame in as_frames(poses))
    return [{name: float(values[-1]) for name, values in each.signals.items()} for each in seen]


def report(title: str, poses: Sequence[Pose]) -> None:
    results = list(zip(poses, measure(poses), strict=True))
    facing = [signals["facing_camera"] == 1 for pose, signals in results if pose.is_facing]
    away = [signals["facing_camera"] == 0 for pose, signals in results if pose.is_away]
    unseen = sum(not signals["presenter_visible"] for _, signals in results)
    unanswered = sum(math.isnan(signals["facing_camera"]) for _, signals in results)
    print(f"{title}: {len(poses)} pictures of {len({pose.person for pose in poses})} people")
    print(f"  facing, rightly       {sum(facing)} of {len(facing)}")
    print(f"  turned away, rightly  {sum(away)} of {len(away)}")
    print(f"  no answer             {unanswered}, with no presenter found in {unseen}")
    print(f"  accuracy              {np.mean(facing + away):.1%}")
    print(f"  balanced accuracy     {(np.mean(facing) + np.mean(away)) / 2:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    poses = [pose for pose in read_poses(folder) if pose.is_facing or pose.is_away]
    if not poses:
        parser.error(f"{folder}: no picture is named like person01120-30+0.jpg")
    for title, tuning in (("Thresholds chosen on", True), ("Held out", False)):
        if group := [pose for pose in poses if (pose.person in TUNING_PERSONS) == tuning]:
            report(title, group)


if __name__ == "__main__":
    main()
