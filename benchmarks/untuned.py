"""Composes talks of many lengths, sizes and codecs for benchmarks/speed.py. Needs ffmpeg.

Each is a GRID face that the two standard talks do not show, under sensor noise, over a part of
the lecture that they do not play. A few seconds of picture are encoded and then repeated.
"""

import argparse
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

LOOP_SECONDS, FRAME_RATE = 3, 30
LECTURE_FROM_SECONDS = 120
# Each with B-frames or hidden frames, as cameras and meeting tools write them.
ENCODERS = {
    "h264": ("mp4", "-c:v libx264 -preset veryfast", "aac"),
    "hevc": (
        "mp4",
        "-c:v libx265 -preset ultrafast -x265-params log-level=error:open-gop=0",
        "aac",
    ),
    "vp9": ("webm", "-c:v libvpx-vp9 -deadline realtime -cpu-used 8", "libopus"),
}


@dataclass(frozen=True)
class Talk:
    height: int
    codec: str
    seconds: int
    kilobits: int
    face: str
    on_slides: bool = False

    @property
    def name(self) -> str:
        return f"{self.height}p-{self.codec}-{self.seconds}s.{ENCODERS[self.codec][0]}"


TALKS = (
    Talk(480, "h264", 30, 1000, "bbaf2n"),
    Talk(480, "h264", 1800, 1000, "brbk7n"),
    Talk(720, "h264", 30, 2500, "lbax4n"),
    Talk(720, "h264", 300, 1200, "lbbc2a", on_slides=True),
    Talk(720, "hevc", 60, 1500, "lrwp9a"),
    Talk(720, "vp9", 60, 1500, "pwij3p"),
    Talk(1080, "h264", 60, 8000, "sbia1a"),
    Talk(1080, "hevc", 60, 5000, "sbwe5n"),
    Talk(1080, "vp9", 60, 2500, "swiz3n", on_slides=True),
    Talk(2160, "h264", 30, 35000, "bbaf2n"),
    Talk(2160, "hevc", 30, 20000, "brbk7n"),
)


def compose(talk: Talk, data: Path, target: Path) -> None:
    extension, encoder, sound_codec = ENCODERS[talk.codec]
    height, width = talk.height, round(talk.height * 8 / 9) * 2
    shown = height // 3 if talk.on_slides else height
    place = "ow-iw-20:oh-ih-20:white" if talk.on_slides else "(ow-iw)/2:0:0x1b9ad1"
    graph = f"fps={FRAME_RATE},noise=alls=6:allf=t,scale=-2:{shown},pad={width}:{height}:{place}"
    with tempfile.TemporaryDirectory() as scratch:
        picture, sound = Path(scratch, f"loop.{extension}"), Path(scratch, f"sound.{extension}")
        _ffmpeg(
            *("-i", data / f"faces/{talk.face}.mpg", "-an", "-t", LOOP_SECONDS),
            *("-vf", f"{graph},setsar=1", *encoder.split(), "-b:v", f"{talk.kilobits}k", picture),
        )
        _ffmpeg(
            *("-ss", LECTURE_FROM_SECONDS, "-i", data / "lecture/physics.webm", "-vn"),
            *("-t", talk.seconds, "-c:a", sound_codec, "-ar", 48000, sound),
        )
        _ffmpeg(
            *("-stream_loop", -1, "-i", picture, "-stream_loop", -1, "-i", sound),
            *("-t", talk.seconds, "-c", "copy", target),
        )


def _ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with faces/ and lecture/")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for talk in TALKS:
        compose(talk, arguments.data, arguments.out / talk.name)
        print(arguments.out / talk.name, flush=True)


if __name__ == "__main__":
    main()
