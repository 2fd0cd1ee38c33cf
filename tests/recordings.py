"""Recordings for the tests: the demo's synthetic ones, and real ones from beside the repository."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from cies_app.standalone.demo.manifest import SAMPLES_FOLDER

SHARED = Path(__file__).resolve().parents[2] / "shared"


def require(present, what):
    """Skip where something is absent, except in CI, where nothing may skip."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not here")


def ffmpeg(*arguments):
    require(shutil.which("ffmpeg"), "ffmpeg")
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


@pytest.fixture(scope="session")
def talk(tmp_path_factory):
    """A synthetic talk of 24 seconds, 640 pixels wide: qualified on default criteria."""
    path = tmp_path_factory.mktemp("synthetic") / "talk.mp4"
    return shutil.copy(SAMPLES_FOLDER / "why-the-seasons-change.mp4", path)


@pytest.fixture(scope="session")
def shared():
    require(SHARED.is_dir(), "the folder ../shared")
    return SHARED


@pytest.fixture(scope="session")
def real_talk(shared, tmp_path_factory):
    """Twenty seconds of a real talking face over a real lecture: qualified on default criteria."""
    path = tmp_path_factory.mktemp("talk") / "talk.mp4"
    ffmpeg(
        *("-stream_loop", -1, "-i", shared / "data/faces/lwbsza.mpg"),
        *("-i", shared / "data/lecture/physics.webm"),
        *("-map", "0:v", "-map", "1:a", "-t", 20),
        *("-vf", "fps=30,scale=450:360,pad=640:360:95:0:0x1b9ad1,setsar=1"),
        *("-c:v", "libx264", "-preset", "veryfast", "-pix_fmt", "yuv420p"),
        *("-c:a", "aac", "-ar", 48000, "-movflags", "+faststart", path),
    )
    return path


@pytest.fixture(scope="session")
def halting_talk(real_talk):
    """The real talk with 4 seconds of every 6 replaced by quiet room tone."""
    path = real_talk.with_name("halting.mp4")
    graph = (
        "[0:a]volume=0:enable='gte(mod(t,6),2)':eval=frame[speech];"
        "anoisesrc=color=pink:amplitude=0.003:seed=1[room];[speech][room]amix=duration=first[a]"
    )
    streams = ("-map", "0:v", "-map", "[a]", "-c:v", "copy")
    ffmpeg("-i", real_talk, "-filter_complex", graph, *streams, path)
    return path
